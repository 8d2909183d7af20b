import type { TextRun } from "../../../../shared/src/picture";
import { codeUpTo } from "../../text/quote";
import type { Explanation } from "./model";

/** Splits one of our messages. A code span is read first, so nothing inside it is markup. */
export function runsOf(message: string): TextRun[] {
  return [...message.matchAll(/(``+) (.*?) \1(?!`)|`([^`]+)`|\*\*([^*]+)\*\*|[^`*]+|./gs)].map(
    ([whole, , fenced, quoted, strong]) => {
      const code = fenced ?? quoted;
      return code === undefined
        ? { style: strong ? "strong" : "plain", text: strong ?? whole }
        : { style: "code", text: code };
    },
  );
}

export const withoutMarkup = (message: string): string =>
  runsOf(message)
    .map(({ text }) => text)
    .join("");

/** Leaves the code spans. */
export const withoutStrong = (message: string): string =>
  runsOf(message)
    .map(({ style, text }) => (style === "code" ? codeUpTo(Infinity, text) : text))
    .join("");

export function markdownTable([header, ...rows]: Explanation["table"]): string {
  // In a table a bar ends the cell even inside a code span, and a backslash before it would undo its escape.
  const row = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replace(/\\(?=\|)/g, "\\ ").replaceAll("|", "\\|")).join(" | ")} |`;
  return header ? [row(header), row(header.map(() => ":--")), ...rows.map(row)].join("\n") : "";
}

export function toMarkdown({ heading, paragraphs, table, closing }: Explanation): string {
  return [heading, ...paragraphs, markdownTable(table), ...closing].filter(Boolean).join("\n\n");
}
