import { MiB } from "../../../shared/src/setting-values";
import { testAt } from "../text/lines";

/** VS Code stops sending a document to extensions at 50 MiB. */
export const MAX_FILE_SIZE = 32 * MiB;
const MAX_LINES = 1_000_000;
export const MAX_DEPTH = 2_000;
/** A side with more tables than this is known only by its first ones. */
export const MAX_TABLES = 64;
export const MAX_SOURCE_FILES = 5_000;
export const MAX_JOINS = 20_000;
export const MAX_ANNOTATIONS = 50_000;
export const MAX_QUERY_SIZE = 4 * MiB;
/** Pairing a plan's joins with a query's is quadratic, so there may be this many of each, or as many pairs. */
export const MAX_MATCHED_JOINS = 500;
/** The characters of `fixes[].sql` in the JSON of one file. Each repeats a statement, so they grow with joins × its size. */
export const MAX_REPEATED_SQL = 2_000_000;
/** The picture of a larger plan gives way to its table of joins. */
export const MAX_CARDS = 10_000;

export interface Limit {
  readonly most: number;
  readonly of: "bytes" | "lines" | "levels of nesting" | "joins" | "annotations" | "characters of SQL for one plan";
}

/** Input past a stated limit. */
export class LimitExceeded extends Error {
  constructor(readonly limit: Limit) {
    super(`more than ${limit.most} ${limit.of}`);
  }
}

export function checkCount(count: number, most: number, of: Limit["of"]): void {
  if (count > most) throw new LimitExceeded({ most, of });
}

export function checkLines(text: string): void {
  if (text.length <= MAX_LINES) return;
  for (const lineEnd of ["\n", "\r"]) {
    for (let at = -1, count = 1; (at = text.indexOf(lineEnd, at + 1)) >= 0;) checkCount(count++, MAX_LINES, "lines");
  }
}

const JOIN_IN_TREE = /Join\b(?<=[:+]- [*^ (\d)]{0,12}[A-Za-z]{4,44})/y;

/** The parser counts joins too, but unwrapping a huge paste first would hold the refusal up. */
export function checkJoins(source: string): void {
  if (source.length < MiB) return;
  for (let at = -1, count = 0; (at = source.indexOf("Join", at + 1)) >= 0;)
    if (testAt(JOIN_IN_TREE, source, at)) checkCount(++count, MAX_JOINS, "joins");
}
