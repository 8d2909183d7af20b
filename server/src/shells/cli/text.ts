import type { ReportedJoin } from "../../report/analysis";
import { explainJoin } from "../../present/explain/join";
import type { Explanation } from "../../present/explain/model";
import { withoutMarkup } from "../../present/explain/render";
import { hintFixes } from "../../edit/hint-fixes";
import { printable } from "../../text/quote";
import { apartFromJoins, type ExplainedFile, type UnreadFile } from "./files";

const WIDTH = 98;

const wrapped = (message: string): string[] =>
  (withoutMarkup(message).match(new RegExp(`\\S.{0,${WIDTH - 1}}(?= |$)|\\S+`, "g")) ?? []).map((line) => `  ${line}`);

function aligned(table: Explanation["table"]): string[] {
  const rows = table.map((row) => row.map(withoutMarkup));
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) => `    ${row.map((cell, column) => cell.padEnd(widthOf(column))).join("   ")}`.trimEnd());
}

function joinText({ path, analysis, lineOf }: ExplainedFile, join: ReportedJoin): string {
  const { heading, paragraphs, table, closing } = explainJoin(join);
  const codes = [...new Set(join.findings.map(({ code }) => code))].join(", ");
  const fixes = hintFixes(analysis, join).map(({ title }) => `    - ${title}`);
  const blocks = [
    [`${printable(path)}:${lineOf(join.node)}: ${withoutMarkup(heading)} [${codes}]`],
    paragraphs.flatMap(wrapped),
    aligned(table),
    closing.flatMap(wrapped),
    fixes.length ? ["  Hints that work here:", ...fixes] : [],
  ];
  return blocks
    .filter((lines) => lines.length)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function fileText(file: ExplainedFile | UnreadFile): string {
  if ("error" in file || file.analysis.failure) return "";
  const path = printable(file.path);
  const joins = file.analysis.plans.flatMap((plan) => plan.joins).map((join) => joinText(file, join));
  const others = apartFromJoins(file).map(({ span, severity, code, message }) =>
    [`${path}:${file.lineAt(span.start)}: ${severity} [${code}]`, ...wrapped(message)].join("\n"),
  );
  return (
    [
      ...(joins.length + file.analysis.loggedJoins.length ? joins : [`${path}: no join ran or will run in this plan.`]),
      ...others,
    ].join("\n\n") + "\n"
  );
}

export const textFormat = {
  file: fileText,
  all: (files: readonly string[]): string => files.filter(Boolean).join("\n"),
};
