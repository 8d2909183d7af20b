// Something before every line: quotes, comment markers, timestamps, container names, line numbers, table borders.
import { lineEndAt, lineStartAt, matchAt, testAt } from "../../text/lines";
import type { Replace } from "../../text/mapped-text";
import type { Span } from "../../text/span";
import { isOnGrid, type Branch, type Repair } from "./branches";
import { isCommentMarker, planAmong } from "./commented";
import { prefixPattern, type PrefixPattern } from "./prefix-pattern";

/** More than a logger's prefix needs. A pattern is compiled from it, so it must stay small. */
const LONGEST_PREFIX = 500;
/** It marks the changed lines of a plan change log. */
const CHANGE_MARK = "!";
/** Other output can land in the middle of a logged plan. A longer run of it ends the paste. */
const STRAY_LINES_ALLOWED = 5;
/** One line alone cannot show that its start is a prefix. */
const SHORTEST_BLOCK = 2;
/** Each attempt may read the whole file, and no real file holds this many different pastes. */
const MAX_ATTEMPTS = 200;
/** A blank line, or an annotation that the user or a quick fix added to the paste. */
const NOT_PREFIXED = /[ \t]*(?:$|-- ?(?:spark \d|stage \d|what if |proposed:|set spark\.)|set spark\.)/imy;
const DRAWING = /[ :\t]*?(?=[:+]- )|[ :\t]*/y;

interface PrefixedLine extends Span {
  /** After the prefix, before the spaces and colons that may be part of it or of the tree. */
  readonly core: number;
  readonly drawing: string;
  readonly isBranch: boolean;
}

function readLine(text: string, start: number, { regExp }: PrefixPattern): PrefixedLine | undefined {
  if (!testAt(regExp, text, start)) return undefined;
  const core = regExp.lastIndex;
  const drawing = matchAt(DRAWING, text, core)?.[0] ?? "";
  return {
    start,
    end: lineEndAt(text, core),
    core,
    drawing,
    isBranch: text.startsWith("- ", core + drawing.length + 1),
  };
}

/** The lines around `anchor` that share its prefix, none before `floor`. */
function blockAround(text: string, anchor: number, floor: number, pattern: PrefixPattern): PrefixedLine[] {
  const walk = (from: number, next: (start: number) => number): PrefixedLine[] => {
    const lines: PrefixedLine[] = [];
    for (let start = from, strays = 0; start >= floor && start < text.length; start = next(start)) {
      if (testAt(NOT_PREFIXED, text, start)) continue;
      const line = readLine(text, start, pattern);
      const belongs = line && (strays === 0 || line.isBranch || pattern.isDistinctive);
      if (belongs) lines.push(line);
      strays = belongs ? 0 : strays + 1;
      if (strays > STRAY_LINES_ALLOWED) break;
    }
    return lines;
  };
  const previous = (start: number): number => (start === 0 ? -1 : lineStartAt(text, start - 1));
  return [...walk(previous(anchor), previous).reverse(), ...walk(anchor, (start) => lineEndAt(text, start) + 1)];
}

/** Nothing but blank lines and annotations. */
function isIdle(text: string, from: number, to: number): boolean {
  for (let start = from; start < to; start = lineEndAt(text, start) + 1)
    if (!testAt(NOT_PREFIXED, text, start)) return false;
  return true;
}

/** In a file that was commented out as a whole, the query above the plan was too. */
function withoutComments(text: string, block: PrefixedLine[]): PrefixedLine[] {
  const [first, last] = [block[0], block.at(-1)];
  if (!first || !last || (isIdle(text, 0, first.start) && isIdle(text, last.end + 1, text.length))) return block;
  const lines = block.map(({ core, end }) => text.slice(core, end));
  return block.slice(
    ...planAmong(
      lines,
      block.findIndex(({ isBranch }) => isBranch),
    ),
  );
}

function sharedStart(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a.slice(0, length);
}

/** Where each line's content starts: after a fixed separator or, if prefixes are padded to one width, at a column. */
function contentStarts(block: readonly PrefixedLine[]): (line: PrefixedLine) => number {
  const drawn = block.filter(
    (line, index) => line.isBranch || (block[index + 1]?.isBranch && line.core + line.drawing.length < line.end),
  );
  const separator = drawn.map(({ drawing }) => drawing).reduce(sharedStart);
  const columnOf = ({ start, core, drawing }: PrefixedLine): number => core + drawing.length - start;
  const width = drawn.reduce((least, line) => Math.min(least, columnOf(line)), Infinity);
  const onGrid = (indentOf: (line: PrefixedLine) => number): number =>
    drawn.filter((line) => isOnGrid(indentOf(line))).length;
  if (onGrid((line) => columnOf(line) - width) > onGrid(({ drawing }) => drawing.length - separator.length)) {
    return (line) => Math.max(line.core, line.start + Math.min(width, columnOf(line)));
  }
  return ({ core, drawing }) => core + sharedStart(separator, drawing).length;
}

/** What closes a line that the prefix opened: a table's border, or the rest of a JSON record. */
function suffixOf(sample: string): ((content: string) => number) | undefined {
  if (sample.trimStart().startsWith("|"))
    return (content) => (content.trimEnd().endsWith("|") ? content.trimEnd().slice(0, -1).trimEnd().length : -1);
  return sample.endsWith('"') ? (content) => content.search(/(?:\\n)?(?<!\\)"/) : undefined;
}

function strip(text: string, block: readonly PrefixedLine[], sample: string, replace: Replace): void {
  const contentStart = contentStarts(block);
  const suffixAt = suffixOf(sample);
  for (const line of block) {
    const start = contentStart(line);
    replace(line.start, start);
    const suffix = suffixAt?.(text.slice(start, line.end)) ?? -1;
    if (suffix >= 0) replace(start + suffix, line.end);
  }
}

function sampleOf(text: string, { start, mark }: Branch): string | undefined {
  let end = mark;
  while (end > start && " :\t".includes(text.charAt(end - 1))) end--;
  return end - start <= LONGEST_PREFIX ? text.slice(start, end) : undefined;
}

export const stripPrefixes: Repair = (text, replace, branches) => {
  let floor = 0;
  let attempts = 0;
  const tried = new Map<string, PrefixPattern>();
  for (let index = 0; index < branches.length && attempts < MAX_ATTEMPTS; index++) {
    const branch = branches[index] as Branch;
    const sample = branch.isBare || branch.start < floor ? undefined : sampleOf(text, branch);
    if (!sample || sample === CHANGE_MARK) continue;
    const pattern = tried.get(sample) ?? prefixPattern(sample);
    tried.set(sample, pattern);
    const around = blockAround(text, branch.start, floor, pattern);
    const block = isCommentMarker(sample) ? withoutComments(text, around) : around;
    const [first, last] = [block[0], block.at(-1)];
    const count = block.filter(({ isBranch }) => isBranch).length;
    // Lines that were commented out of a tree stay comments.
    const [above, below] = [branches[index - 1], branches[index + count]];
    const isInTree =
      (above?.isBare && above.end + 1 === first?.start) || (below?.isBare && below.start - 1 === last?.end);
    if (!last || count === 0 || block.length < SHORTEST_BLOCK || isInTree) attempts++;
    else {
      strip(text, block, sample, replace);
      floor = last.end + 1;
    }
  }
};
