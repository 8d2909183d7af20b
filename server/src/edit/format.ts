import type { Analysis } from "../report/analysis";
import { literalsAsTyped } from "../read/paste/literals";
import { findQueries } from "../read/sql/find-queries";
import { lineEndAt, lineEndOf, lineStartAt } from "../text/lines";
import { applyEdits, type Span, type TextEdit } from "../text/span";

/** What is left of a fence, a table or a cell once the plan is out of it. */
const WRAPPER = /^\s*(?:(?:```|~~~)\w*|\{(?:code|noformat)[^}]*\}|\+[-+]{3,}\+|\|?\s*plan\s*\|?|"{3}|["'|])?\s*$/;

/** The wrapper lines that touch a plan, on the side that `step` walks to. */
function wrappersBeside(text: string, edge: number, step: (line: number) => number): TextEdit[] {
  const edits: TextEdit[] = [];
  for (let start = step(edge); start >= 0 && start < text.length; start = step(start)) {
    const end = lineEndAt(text, start);
    const line = text.slice(start, end);
    if (line.length > 100_000 ? !/^\+-+\+$/.test(line) : !WRAPPER.test(line.replace(/\s+/g, " "))) break;
    if (line.trim()) edits.push({ start, end: end + 1, text: "" });
  }
  return edits;
}

/** A fence or a string that also holds something else keeps both its ends. */
function wrappersOf(text: string, { start, end }: Span): TextEdit[] {
  const before = wrappersBeside(text, start, (line) => (line === 0 ? -1 : lineStartAt(text, line - 1)));
  const after = wrappersBeside(text, end, (line) => lineEndAt(text, line) + 1);
  const isLine = (pattern: RegExp) => (edit: TextEdit) => pattern.test(text.slice(edit.start, edit.end));
  const unpaired = [/^\s*[`~{]/, /^\s*"""/].map(isLine).filter((isEnd) => before.some(isEnd) !== after.some(isEnd));
  return [...before, ...after].filter((edit) => !unpaired.some((isEnd) => isEnd(edit)));
}

/** The file with each paste as Spark printed it. Prose, queries, notes and annotations stay. */
export function cleanText({ cleaned, plans: evidence, source }: Analysis): string {
  const { text } = cleaned;
  const plans = evidence.map(({ plan }) => plan);
  const literals = findQueries(text, plans)
    .flat()
    .flatMap((query) => literalsAsTyped(source, cleaned, query));
  const wrappers = new Map(plans.flatMap((plan) => wrappersOf(text, plan)).map((edit) => [edit.start, edit]));
  return applyEdits(text, [...wrappers.values(), ...literals]).replace(/\r?\n/g, lineEndOf(source));
}
