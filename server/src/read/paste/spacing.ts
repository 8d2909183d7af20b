// White space that editors and web pages add to a plan.
import { lineEndAt, lineStartAt } from "../../text/lines";
import type { Pass } from "../../text/mapped-text";
import { branchesIn } from "./branches";

export const undoDoubleSpacing: Pass = (text, replace) => {
  let spaced = 0;
  let tight = 0;
  branchesIn(text).forEach(({ start }, index, branches) => {
    const gap = start - (branches[index - 1]?.end ?? -Infinity);
    if (gap === 1) tight++;
    else if (gap < 10 && !text.slice(start - gap, start).trim()) spaced++;
  });
  if (spaced > tight)
    for (const { index, 0: blank } of text.matchAll(/\n[ \t]*\n/g)) replace(index + 1, index + blank.length);
};

export const removeIndentation: Pass = (text, replace) => {
  let done = 0;
  branchesIn(text).forEach(({ start, mark, isBare }, index, branches) => {
    if (!isBare || mark === start || start <= done || start - (branches[index - 1]?.end ?? -Infinity) === 1) return;
    // A tree's first branch stands right under its root. So does one under a Final Plan, whose header is a branch.
    const indent = text.slice(start, mark);
    const root = lineStartAt(text, start - 1);
    if (
      indent.trim() ||
      !text.startsWith(indent, root) ||
      !/[A-Z*^!']/.test(text.charAt(root + indent.length)) ||
      branches[index - 1]?.end === root - 1
    )
      return;
    // A plan change log keeps its first column for a `!`.
    if (text.endsWith("===\n", root)) return;
    const isPart = (at: number): boolean => text.startsWith(indent, at) || !text.slice(at, lineEndAt(text, at)).trim();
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
export const expandTabs: Pass = (text, replace) => {
  if (!text.includes("\t")) return;
  const tabbed = branchesIn(text).filter(({ isBare, start, mark }) => isBare && text.slice(start, mark).includes("\t"));
  const onGrid = (tabSize: number): number =>
    tabbed.filter(({ start, mark }) => expanded(text.slice(start, mark), tabSize).length % 3 === 0).length;
  const tabSize = [4, 8, 2, 3].reduce((best, size) => (onGrid(size) > onGrid(best) ? size : best));
  if (tabbed.length)
    for (const { index, 0: drawing } of text.matchAll(/^[ :]*\t[ :\t]*/gm))
      replace(index, index + drawing.length, expanded(drawing, tabSize));
};
