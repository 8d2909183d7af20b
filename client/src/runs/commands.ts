// What the user can do with a log, and with a row of the Runs view.
import { window, workspace, type Uri } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { inert } from "../../../shared/src/wording";
import { linkToSource } from "../link-source";
import { showBeside, showText } from "../show-text";
import { readLog } from "./read-log";
import type { Row } from "./rows";
import type { KeptLog, KeptQuery, LogStore } from "./store";
import type { RunsView } from "./view";

export class Runs {
  constructor(
    private readonly client: LanguageClient,
    readonly store: LogStore,
    private readonly view: RunsView,
  ) {}

  read(log: Uri): Thenable<KeptLog | undefined> {
    return readLog(this.client, this.store, log.fsPath);
  }

  /** Lists the log, and opens its worst query. */
  async openLog(uri: Uri | undefined): Promise<void> {
    const log = uri && (await this.read(uri));
    if (log) await this.openQuery({ log, index: 0 });
  }

  async openQuery(query: KeptQuery): Promise<Uri> {
    const plan = await this.store.planOf(query);
    await this.view.reveal(query);
    await showText(plan, { preview: false });
    return plan;
  }

  async openRow(row: Row): Promise<void> {
    if (!("index" in row)) return;
    const plan = await this.store.planOf(row);
    const converter = this.client.protocol2CodeConverter;
    if (row.kind === "query") return void (await showText(plan, { preserveFocus: true }));
    const join = row.kind === "join" ? row.join : undefined;
    // The code shows its joins only while the plan is open, so that must not be a preview which the code replaces.
    await showText(plan, { preview: false, selection: converter.asRange(join?.range) });
    if (join?.code) await showBeside(converter.asUri(join.code.uri), { selection: converter.asRange(join.code.range) });
    if (!join)
      await this.keepingSaved(plan, () => linkToSource(this.client, { uri: plan.toString(), alwaysAsks: false }));
  }

  /** A link is saved at once, unless that would save edits of the user's with it. */
  async keepingSaved(plan: Uri, link: () => Promise<void>): Promise<void> {
    const document = await workspace.openTextDocument(plan);
    const wasSaved = !document.isDirty;
    await link();
    if (wasSaved && document.isDirty) await document.save();
  }

  async remove({ log }: Row): Promise<void> {
    const edited = await this.store.editedIn(log);
    const question = `You edited or linked ${inert(edited.join(", "))}. Remove that too?`;
    const detail = "To keep a plan, use Save As first. The log itself is not deleted.";
    if (edited.length === 0 || (await window.showWarningMessage(question, { modal: true, detail }, "Remove")))
      await this.store.remove(log);
  }
}
