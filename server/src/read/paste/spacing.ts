// White space that editors and web pages add to a plan.
import { lineEndAt, lineStartAt, testAt } from "../../text/lines";
import { isOnGrid, type Repair } from "./branches";

/** A blank line may keep a few spaces. Branches this many characters apart have more than that between them. */
const WIDE_GAP = 10;
/** The most common first, since the first wins a tie. */
const TAB_SIZES: readonly number[] = [4, 8, 2, 3];

export const undoDoubleSpacing: Repair = (text, replace, branches) => {
  let spaced = 0;
  let tight = 0;
  branches.forEach(({ start }, index) => {
    const gap = start - (branches[index - 1]?.end ?? -Infinity);
    if (gap === 1) tight++;
    else if (gap < WIDE_GAP && !text.slice(start - gap, start).trim()) spaced++;
  });
  if (spaced > tight)
    for (const { index, 0: blank } of text.matchAll(/\n[ \t]*\n/g)) replace(index + 1, index + blank.length);
};

/** A note or an annotation may stand in a plan at any column. */
const COMMENT = /[ \t]*--/y;

/** The start of the nearest line above that is no comment. */
function lineAbove(text: string, lineStart: number): number {
  let start = lineStartAt(text, lineStart - 1);
  while (start > 0 && testAt(COMMENT, text, start)) start = lineStartAt(text, start - 1);
  return start;
}

export const removeIndentation: Repair = (text, replace, branches) => {
  let done = 0;
  branches.forEach(({ start, mark, isBare }, index) => {
    if (!isBare || mark === start || start <= done || start - (branches[index - 1]?.end ?? -Infinity) === 1) return;
    // A tree's first branch stands right under its root. So does one under a Final Plan, whose header is a branch.
    const indent = text.slice(start, mark);
    const root = lineAbove(text, start);
    if (
      indent.trim() ||
      !text.startsWith(indent, root) ||
      !/[A-Z*^!']/.test(text.charAt(root + indent.length)) ||
      branches[index - 1]?.start === lineAbove(text, root)
    )
      return;
    // A plan change log keeps its first column for a `!`.
    if (text.endsWith("===\n", root)) return;
    const isPart = (at: number): boolean =>
      text.startsWith(indent, at) || testAt(COMMENT, text, at) || !text.slice(at, lineEndAt(text, at)).trim();
    let at = root;
    while (at > done && isPart(lineStartAt(text, at - 1))) at = lineStartAt(text, at - 1);
    if ((branches[index - 1]?.start ?? -1) >= at) return;
    for (; at < text.length && isPart(at); at = lineEndAt(text, at) + 1)
      if (text.startsWith(indent, at)) replace(at, at + indent.length);
    done = at;
  });
};

const expanded = (drawing: string, tabSize: number): string =>
  drawing.split("\t").reduce((line, next) => line + " ".repeat(tabSize - (line.length % tabSize)) + next);

/** The tab size that was meant is the one that puts the branches back on Spark's grid of three columns. */
export const expandTabs: Repair = (text, replace, branches) => {
  if (!text.includes("\t")) return;
  const tabbed = branches.filter(({ isBare, start, mark }) => isBare && text.slice(start, mark).includes("\t"));
  const onGrid = (tabSize: number): number =>
    tabbed.filter(({ start, mark }) => isOnGrid(expanded(text.slice(start, mark), tabSize).length)).length;
  const tabSize = TAB_SIZES.reduce((best, size) => (onGrid(size) > onGrid(best) ? size : best));
  if (tabbed.length)
    for (const { index, 0: drawing } of text.matchAll(/^[ :]*\t[ :\t]*/gm))
      replace(index, index + drawing.length, expanded(drawing, tabSize));
};
