// A slow PySpark job that ships with the extension: its code, the log of its run, and the log of a run with the fix.
import { constants } from "node:fs";
import { copyFile, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { Uri, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { ComparisonView } from "./compare/view";
import { link } from "./link-source";
import type { Runs } from "./runs/commands";

export class Example {
  constructor(
    private readonly client: LanguageClient,
    private readonly runs: Runs,
    private readonly folders: { readonly extension: string; readonly storage: string },
  ) {}

  /** Shows the slow run's plan, and its worst join in the code. Returns the plan. */
  async open(): Promise<Uri | undefined> {
    const log = await this.runs.read(Uri.file(this.shipped("before.gz")));
    if (!log) return undefined;
    const plan = await this.runs.openQuery({ log, index: 0 });
    const [document, job] = [await workspace.openTextDocument(plan), await this.editableJob()];
    await this.runs.keepingSaved(plan, () => link(this.client, document, [job]));
    return plan;
  }

  async compare(view: ComparisonView): Promise<void> {
    const before = await this.open();
    const log = await this.runs.read(Uri.file(this.shipped("after.gz")));
    if (before && log) await view.show(before, await this.runs.store.planOf({ log, index: 0 }));
  }

  private shipped(name: string): string {
    return join(this.folders.extension, "examples", "slow-job", name);
  }

  /** A copy that is there already may hold the user's edits. */
  private async editableJob(): Promise<string> {
    const folder = join(this.folders.storage, "example");
    await mkdir(folder, { recursive: true });
    await copyFile(this.shipped("job.py"), join(folder, "job.py"), constants.COPYFILE_EXCL).catch(
      (error: NodeJS.ErrnoException) => error.code === "EEXIST" || Promise.reject(error),
    );
    return join(folder, "job.py");
  }
}
