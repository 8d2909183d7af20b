// What the commands that take an event log have in common.
import { setFlagsFromString } from "node:v8";
import type { LoggedQuery } from "../../../../shared/src/protocol";
import type { ImportedLog } from "../../api";
import { importLog } from "../io/import-log";
import { complain } from "./exit";

/** `query-24`, after the application where there are several. */
export function nameOf({ id, application = "" }: LoggedQuery): string {
  return [...(application.match(/\w+/g) ?? []), "query", id].join("-");
}

function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r${text.padEnd(20)}\r`);
}

/** A long log makes much garbage and keeps little, and V8 would let the heap grow fourfold between collections. */
const FRUGAL_HEAP = "--heap-growing-percent=15";

export function importWithProgress(path: string): Promise<ImportedLog> {
  setFlagsFromString(FRUGAL_HEAP);
  const onProgress = (share: number): void => showProgress(`Reading: ${Math.floor(share * 100)}%`);
  return importLog(path, onProgress).finally(() => showProgress(""));
}

export function tellNotices(path: string, { notices, queries }: ImportedLog): void {
  for (const notice of notices) complain(`${path}: ${notice}`);
  if (queries.length === 0) complain(`${path}: No query in this log has a join.`);
}
