// Turns a join in a flat FROM into a subquery with a name. It adds no line and moves no text.
import type { Wrapping } from "../read/sql/wrapping";
import type { TextEdit } from "../text/span";

export function wrapEdits(text: string, { start, end, select, alias, references }: Wrapping): TextEdit[] {
  const keyword = (word: string): string => (text.startsWith("select", select.start) ? word.toLowerCase() : word);
  const copies = new Map(references.map((each) => [each.copy, text.slice(each.start, each.end)]));
  const columns = ["*", ...[...copies].map(([copy, written]) => `${written} ${keyword("AS")} ${copy}`)].join(", ");
  // An insertion at the start of a line would land before a paste's prompt, so the first character is rewritten.
  const first = String.fromCodePoint(text.codePointAt(start) ?? 0);
  return [
    { start, end: start + first.length, text: `(${keyword("SELECT")} ${columns} ${keyword("FROM")} ${first}` },
    { start: end, end, text: `) ${alias}${/\w/.test(text.charAt(end)) ? " " : ""}` },
    ...references.map(({ start, end, copy, output }) => ({
      start,
      end,
      text: output === undefined ? copy : `${copy} ${keyword("AS")} ${output}`,
    })),
  ];
}
