// What is left of a fence, a table or a cell once the plan is out of it.
import { lineEndAt, lineStartAt } from "../text/lines";
import type { Span, TextEdit } from "../text/span";

const FENCE = /^(?:(?:```|~~~)\w*|\{(?:code|noformat)[^}]*\}|""")$/;
const FENCE_MARK = /^[ \t]*(?:```|~~~|\{(?:code|noformat))|"""/gm;
const BORDER = /^\+[-+]{3,}\+$/;
const COLUMN_TITLE = /^(?:\|\s*)?plan(?:\s*\|)?$/;
const END_OF_CELL = /^["'|]$/;
/** A table's head has the most: a title between two borders. */
const MOST_LINES = 3;

interface Line extends Span {
  /** Trimmed. */
  readonly content: string;
}

/** The nearest lines that are not blank, on the side that `step` walks to. */
function linesBeside(text: string, edge: number, step: (line: number) => number): Line[] {
  const lines: Line[] = [];
  for (let start = step(edge); start >= 0 && start < text.length && lines.length < MOST_LINES; start = step(start)) {
    const end = lineEndAt(text, start);
    const content = text.slice(start, end).trim();
    if (content) lines.push({ start, end: end + 1, content });
  }
  return lines;
}

/** The ends of the lines on which a fence or a long string opens. */
function openingLines(text: string): Set<number> {
  const open = new Set<string>();
  const ends = new Set<number>();
  let end = 0;
  for (const { index, 0: found } of text.matchAll(FENCE_MARK)) {
    const mark = found.trim();
    if (index >= end) end = lineEndAt(text, index) + 1;
    if (open.delete(mark)) continue;
    open.add(mark);
    ends.add(end);
  }
  return ends;
}

/** A frame goes only as a whole: half of one belongs to something else, such as the query above. */
function frameOf(text: string, plan: Span, openings: ReadonlySet<number>): Line[] {
  const above = linesBeside(text, plan.start, (line) => (line === 0 ? -1 : lineStartAt(text, line - 1)));
  const below = linesBeside(text, plan.end, (line) => lineEndAt(text, line) + 1);
  const frame: Line[] = [];
  const isNext = (lines: readonly Line[], pattern: RegExp): boolean => pattern.test(lines[0]?.content ?? "");
  const take = (lines: Line[], pattern: RegExp): boolean =>
    isNext(lines, pattern) && frame.push(...lines.splice(0, 1)) > 0;

  const isFenced = (): boolean => isNext(above, FENCE) && isNext(below, FENCE) && openings.has(above[0]?.end ?? -1);
  if (take(below, END_OF_CELL)) {
    if (above[0]?.content === frame[0]?.content) take(above, END_OF_CELL);
    take(above, COLUMN_TITLE);
  }
  if (isNext(above, BORDER) && take(below, BORDER)) {
    take(above, BORDER);
    if (take(above, COLUMN_TITLE)) take(above, BORDER);
  }
  if (isFenced()) for (const side of [above, below]) take(side, FENCE);
  return frame;
}

export function framesOf(text: string, plans: readonly Span[]): TextEdit[] {
  const openings = openingLines(text);
  const lines = new Map(plans.flatMap((plan) => frameOf(text, plan, openings)).map(({ start, end }) => [start, end]));
  return [...lines].map(([start, end]) => ({ start, end, text: "" }));
}
