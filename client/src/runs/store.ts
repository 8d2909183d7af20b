// The logs that were read, kept in the editor's storage: each one's listing, and its queries as `.plan` text.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join, parse } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { EventEmitter, Uri, workspace } from "vscode";
import type { LoggedQuery, LogListing } from "../../../shared/src/protocol";

export interface KeptLog {
  readonly path: string;
  /** The name of its folder too. */
  readonly stamp: string;
  readonly listing: LogListing;
}

export interface KeptQuery {
  readonly log: KeptLog;
  readonly index: number;
}

const LISTING = "listing.json";

export const queryOf = ({ log, index }: KeptQuery): LoggedQuery => log.listing.queries[index] as LoggedQuery;

export const queriesIn = (log: KeptLog): KeptQuery[] => log.listing.queries.map((_, index) => ({ log, index }));

export class LogStore {
  private readonly changes = new EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  logs: readonly KeptLog[];

  constructor(private readonly root: string) {
    const listings = (existsSync(root) ? readdirSync(root) : []).map((stamp) => join(root, stamp, LISTING));
    this.logs = listings.filter(existsSync).map((path) => JSON.parse(readFileSync(path, "utf8")) as KeptLog);
  }

  /** It takes the place of an earlier state of the same log, unless the user edited a plan of that. */
  async add(log: KeptLog, textOf: (index: number) => Promise<string>): Promise<KeptLog> {
    const folder = join(this.root, log.stamp);
    try {
      await mkdir(folder, { recursive: true });
      for (const query of queriesIn(log)) await writeFile(this.packedPath(query), gzipSync(await textOf(query.index)));
      // The listing comes last and whole, so that a log is either kept or not.
      await writeFile(join(folder, `${LISTING}.new`), JSON.stringify(log));
      await rename(join(folder, `${LISTING}.new`), join(folder, LISTING));
    } catch (error) {
      await rm(folder, { recursive: true, force: true });
      throw error;
    }
    const outdated = this.logs.filter(({ path, stamp }) => path === log.path && stamp !== log.stamp);
    this.logs = [...this.logs.filter(({ stamp }) => stamp !== log.stamp), log];
    for (const earlier of outdated) if ((await this.editedIn(earlier)).length === 0) await this.remove(earlier);
    this.changes.fire();
    return log;
  }

  async remove(log: KeptLog): Promise<void> {
    await rm(join(this.root, log.stamp), { recursive: true, force: true });
    this.logs = this.logs.filter((each) => each !== log);
    this.changes.fire();
  }

  /** The file is made on first use, and is the user's from then on. */
  async planOf(query: KeptQuery): Promise<Uri> {
    const path = this.planPath(query);
    if (!existsSync(path)) {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, await this.textOf(query));
    }
    return Uri.file(path);
  }

  uriOf(query: KeptQuery): Uri {
    return Uri.file(this.planPath(query));
  }

  queryAt(uri: Uri): LoggedQuery | undefined {
    const kept = this.logs.flatMap(queriesIn).find((each) => this.uriOf(each).toString() === uri.toString());
    return kept && queryOf(kept);
  }

  holds(uri: Uri): boolean {
    return uri.path.startsWith(`${Uri.file(this.root).path}/`);
  }

  /** The names of the plans that differ from what the log gave, saved or not. */
  async editedIn(log: KeptLog): Promise<string[]> {
    const edited: string[] = [];
    for (const query of queriesIn(log).filter((each) => existsSync(this.planPath(each)))) {
      const path = this.planPath(query);
      const isDirty = workspace.textDocuments.some(
        ({ uri, isDirty }) => isDirty && uri.fsPath === this.uriOf(query).fsPath,
      );
      if (isDirty || (await readFile(path, "utf8")) !== (await this.textOf(query))) edited.push(basename(path));
    }
    return edited;
  }

  private async textOf(query: KeptQuery): Promise<string> {
    return gunzipSync(await readFile(this.packedPath(query))).toString();
  }

  private packedPath({ log, index }: KeptQuery): string {
    return join(this.root, log.stamp, `${index}.gz`);
  }

  /** The editor tells two tabs of one name apart by their folders, so that has the log's name. */
  private planPath(kept: KeptQuery): string {
    const { id, application } = queryOf(kept);
    const { path, stamp, listing } = kept.log;
    const number = application && ` ${listing.applications.findIndex(({ title }) => title === application) + 1}`;
    return join(this.root, stamp, parse(path).name + (number ?? ""), `query-${id}.plan`);
  }
}
