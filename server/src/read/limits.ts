import { MiB } from "../../../shared/src/setting-values";
import { testAt } from "../text/lines";
import { formatCount } from "../text/quantities";

/** VS Code stops sending a document to extensions at 50 MiB. */
export const MAX_FILE_SIZE = 32 * MiB;
const MAX_LINES = 1_000_000;
export const MAX_DEPTH = 2_000;
export const MAX_JOINS = 20_000;
export const MAX_ANNOTATIONS = 50_000;
export const MAX_QUERY_SIZE = 4 * MiB;
/** The picture of a larger plan gives way to its table of joins. */
export const MAX_CARDS = 10_000;

/** Input past a stated limit. Its message is for the user. */
export class LimitExceeded extends Error {}

export const FILE_TOO_LARGE = `This file is larger than ${MAX_FILE_SIZE / MiB} MiB, the most that Joinsight reads. Keep only the plans that you need.`;

export function checkCount(count: number, limit: number, what: string): void {
  if (count > limit)
    throw new LimitExceeded(`This file has more than ${formatCount(limit)} ${what}, the most that Joinsight reads.`);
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
