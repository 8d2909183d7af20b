import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { LoggedQuery } from "../../../../shared/src/protocol";
import { queryDetails, queryOutcome } from "../../../../shared/src/wording";
import { importLog } from "../io/import-log";
import { printable } from "../../api";
import { complain, messageOf, OK, UsageError } from "./exit";

/** Takes the first free name, so nothing is overwritten, and leaves no half of a file. */
function writeNew(folder: string, name: string, text: string): string {
  for (let copy = 1; ; copy++) {
    const path = join(folder, `${name}${copy > 1 ? `-${copy}` : ""}.plan`);
    try {
      writeFileSync(path, text, { flag: "wx" });
      return path;
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      if (code === "EEXIST") continue;
      // Past the opening, the file is ours.
      if (syscall !== "open") rmSync(path, { force: true });
      throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
    }
  }
}

function fileNameOf({ id, application = "" }: LoggedQuery): string {
  return [...(application.match(/\w+/g) ?? []), "query", id].join("-");
}

function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r${text.padEnd(20)}\r`);
}

export async function importCommand(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: { out: { type: "string" } } });
  const [log, ...extra] = positionals;
  if (!log || extra.length > 0 || !values.out) throw new UsageError("import needs one event log and --out DIR.");
  const { queries, notices } = await importLog(log, (share) => showProgress(`Reading: ${Math.floor(share * 100)}%`))
    .catch((error: unknown) => Promise.reject(new Error(`${log}: ${messageOf(error)}`)))
    .finally(() => showProgress(""));
  for (const notice of notices) complain(`${log}: ${notice}`);
  if (queries.length === 0) complain(`${log}: No query in this log has a join.`);
  else mkdirSync(values.out, { recursive: true });
  for (const query of queries) {
    const path = writeNew(values.out, fileNameOf(query), query.text);
    const heading = `${printable(path)}  ${queryOutcome(query)}  ${query.description}`;
    process.stdout.write(`${[heading, ...queryDetails(query)].join("\n  ")}\n`);
  }
  return OK;
}
