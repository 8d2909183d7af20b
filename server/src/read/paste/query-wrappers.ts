// A query as a shell echoed it or a program holds it. These passes serve reading alone: the file keeps its wrappers.
import { lineEndAt, lineStartAt, testAt } from "../../text/lines";
import type { Pass } from "../../text/mapped-text";
import { OPENING_WORD } from "../sql/find-queries";
import { unescape } from "./escapes";

/** Each shell's prompt, and what it prints before the further lines of one input. A `sign` is quick to look for. */
const SHELLS: readonly { readonly sign: string; readonly prompt: RegExp; readonly continuation: RegExp }[] = [
  { sign: ">>> ", prompt: /^ *>>> .*\n/gm, continuation: / *\.\.\.(?: |$)/my },
  { sign: "...:", prompt: /^ *In \[\d+\]: .*\n/gm, continuation: / +\.\.\.:(?: |$)/my },
  { sign: "|", prompt: /^ *scala> .*\n/gm, continuation: / {5,}\|(?: |$)/my },
  { sign: "-sql", prompt: /^ *spark-sql(?: \(\w*\))?> .*\n/gm, continuation: / {9,}>(?: |$)/my },
];

const stripContinuations = SHELLS.map(({ sign, prompt, continuation }): Pass => (text, replace) => {
  if (!text.includes(sign)) return;
  for (const { index, 0: line } of text.matchAll(prompt))
    for (let at = index + line.length; testAt(continuation, text, at); at = lineEndAt(text, at) + 1)
      replace(at, continuation.lastIndex);
});

const MARGIN_CALL = '""".stripMargin';

const stripMargins: Pass = (text, replace) => {
  for (let end = text.indexOf(MARGIN_CALL); end > 0; end = text.indexOf(MARGIN_CALL, end + 1)) {
    const start = text.lastIndexOf('"""', end - 1);
    if (start < 0) continue;
    for (const { index, 0: margin } of text.slice(start, end).matchAll(/(?<=\n)[ \t]*\|/g))
      replace(start + index, start + index + margin.length);
  }
};

/** The opening quote of an argument to `sql`, of a JSON field or of a Python variable, where a query follows. */
const QUERY_LITERAL = new RegExp(
  `(?<quote>["'])(?<=(?<call>sql\\([fs]?).|(?<field>"\\w{1,80}" ?: ?)"|^(?:>>> )?\\w{1,80} = f?.)` +
    `(?=(?: |\\\\[nrt]){0,200}(?:--|/\\*|${OPENING_WORD.source}))`,
  "gim",
);
/** A comment, or a line of a plan. */
const NOT_CODE = /[ \t]*(?:--|#|\/\/|Arguments: )|[ :|]*[:+]- /y;
const JSON_LINE = /[ \t]*[{[",]/y;
const ENDS_VALUE = / *(?:[,)}]|$)/my;

function closingQuote(text: string, open: number): number | undefined {
  for (let at = open + 1; at < text.length && text[at] !== "\n"; at += text[at] === "\\" ? 2 : 1)
    if (text[at] === text[open]) return at;
  return undefined;
}

/** Sets a one-line literal out as a statement on lines of its own. */
const openLiterals: Pass = (text, replace) => {
  if (!text.includes("'") && !text.includes('"')) return;
  let line = { start: 0, end: -1 };
  for (const { index, groups = {} } of text.matchAll(QUERY_LITERAL)) {
    if (index > line.end) line = { start: lineStartAt(text, index), end: lineEndAt(text, index) };
    if (testAt(NOT_CODE, text, line.start) || (groups.field && !testAt(JSON_LINE, text, line.start))) continue;
    const end = closingQuote(text, index);
    if (end === undefined || !testAt(ENDS_VALUE, text, end + 1)) continue;
    // Elsewhere than in a call, the string may be a value in a query, or prose that starts with "select".
    if (!groups.call && !/(?:\b|\\[nt])join\b/i.test(text.slice(index, end))) continue;
    replace(index, index + 1, "\n");
    unescape(text, { start: index + 1, end }, replace);
    replace(end, end + 1, "\n;\n");
  }
};

export const QUERY_PASSES: readonly Pass[] = [...stripContinuations, stripMargins, openLiterals];
