// Plans inside string literals: JSON, Python's repr, CSV, and the cell that `show()` prints.
import { lineEndAt, lineStartAt, testAt } from "../../text/lines";
import type { Pass, Replace } from "../../text/mapped-text";
import type { Span } from "../../text/span";
import type { Branch, Repair } from "./branches";

const ESCAPE = /\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|([nrt\\"'/]))|""/g;
const LINE_ESCAPE = /\\()()([nrt])/g;
const CONTROLS: Readonly<Record<string, string>> = { n: "\n", r: "", t: "\t" };

export function unescape(text: string, { start, end }: Span, replace: Replace, pattern = ESCAPE): void {
  for (const { index, 0: found, 1: long, 2: short, 3: char = '"' } of text.slice(start, end).matchAll(pattern)) {
    const hex = long || short;
    replace(
      start + index,
      start + index + found.length,
      hex ? String.fromCharCode(parseInt(hex, 16)) : (CONTROLS[char] ?? char),
    );
  }
}

/** The quotes of the literal in `line` that holds `inside`, looking from `from` on. */
function literalAround(line: string, from: number, inside: number): Span | undefined {
  const next = /\\.|["']/g;
  let open = -1;
  next.lastIndex = from;
  for (let found; (found = next.exec(line));) {
    const { index, 0: char } = found;
    if (open < 0 && (index > inside || char === "\\n")) return undefined;
    // An apostrophe inside a word opens nothing.
    if (open < 0) open = char === '"' || (char === "'" && !/[ac-tv-z]/i.test(line.charAt(index - 1))) ? index : -1;
    else if (char === '"' && line[open] === '"' && line[index + 1] === '"' && index > inside) next.lastIndex++;
    else if (char === line[open]) {
      if (index > inside) return { start: open, end: index };
      open = -1;
    }
  }
  return open < 0 ? undefined : { start: open, end: line.length };
}

/** A line end, perhaps a log prefix, then drawing. Both are bounded, since the search starts again at each `\n`. */
const ESCAPED_BRANCH = /\\n(?:[^\\\n"]{0,200}?[ \t>|])?(?:[ :]|\\xa0|\\u00[aA]0){0,400}?(?:[:+]|\\u002[bB])- /g;

export const holdsEscapedTree = (text: string): boolean => testAt(ESCAPED_BRANCH, text, 0);

/** A whole plan on one line, with `\n` for its line ends. */
export const unescapeLines: Pass = (text, replace) => {
  if (!text.includes("\\n")) return;
  for (let from = 0; testAt(ESCAPED_BRANCH, text, from);) {
    const start = lineStartAt(text, ESCAPED_BRANCH.lastIndex);
    const line = text.slice(start, lineEndAt(text, start));
    let done = 0;
    while (testAt(ESCAPED_BRANCH, line, done)) {
      const quotes = literalAround(line, done, ESCAPED_BRANCH.lastIndex - 1);
      const bar = quotes ? -1 : line.lastIndexOf("|", line.indexOf("\\n", done));
      const isCell = bar >= done && line.trimEnd().endsWith("|");
      const fences = quotes ?? (isCell ? { start: bar, end: line.lastIndexOf("|") } : undefined);
      const content = fences
        ? { start: start + fences.start + 1, end: start + fences.end }
        : { start: start + done, end: start + line.length };
      if (fences) replace(content.start - 1, content.start, fences.start > 0 ? "\n" : "");
      unescape(text, content, replace, quotes ? ESCAPE : LINE_ESCAPE);
      done = (fences?.end ?? line.length) + 1;
      if (done <= line.length) replace(content.end, content.end + 1, done < line.length ? "\n" : "");
    }
    from = start + line.length + 1;
  }
};

const QUOTED_LINE = /^([ \t]*[([]?(["']))(.*)(\2[,)\]]{0,3} ?\+?)$/gm;
/** Drawing for some 650 levels. A branch further into its line stands in other text, which is not worth a search. */
const LONGEST_QUOTED_DRAWING = 2000;

/** One literal for each line: a notebook's JSON, Python's pprint, the rows of a CSV file. */
export const unquoteLines: Repair = (text, replace, branches) => {
  const isQuoted = ({ isBare, start, mark }: Branch): boolean =>
    !isBare && mark - start < LONGEST_QUOTED_DRAWING && /^\s*["'][ :]*$/.test(text.slice(start, mark));
  if (!branches.some(isQuoted)) return;
  const lines = [...text.matchAll(QUOTED_LINE)].filter(({ 3: content = "" }) => !/^\w+": /.test(content));
  const endOf = (line: RegExpExecArray | undefined): number => (line ? line.index + line[0].length : -1);
  for (let first = 0, last = 0; first < lines.length; first = ++last) {
    while (lines[last + 1]?.index === endOf(lines[last]) + 1) last++;
    const run = lines.slice(first, last + 1);
    const isConcatenated = run.some(({ 3: content }) => content?.endsWith("\\n"));
    // A lone literal may be part of the query.
    if (
      !isConcatenated &&
      !run.some(({ 1: opening, 3: content = "" }) => opening === '"' || /^[ :]*[:+]- /.test(content))
    )
      continue;
    for (const line of run) {
      const { index, 1: opening = "", 4: closing = "" } = line;
      const content = { start: index + opening.length, end: endOf(line) - closing.length };
      replace(index, content.start);
      unescape(text, content, replace);
      replace(content.end, endOf(line) + Number(isConcatenated && line !== run.at(-1)));
    }
  }
};
