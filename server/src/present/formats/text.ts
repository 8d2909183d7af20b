import { isHint } from "../../advise/remedy";
import type { JoinReport } from "../../report/model";
import { printable } from "../../text/quote";
import { generalDiagnostics } from "../diagnostics";
import { explainJoin } from "../explain/join";
import type { Explanation } from "../explain/model";
import { withoutMarkup } from "../explain/render";
import { fixTitle } from "../fixes";
import type { ExplainedFile, Format, UnreadFile } from "./model";

const WIDTH = 98;

const wrapped = (message: string): string[] =>
  (withoutMarkup(message).match(new RegExp(`\\S.{0,${WIDTH - 1}}(?= |$)|\\S+`, "g")) ?? []).map((line) => `  ${line}`);

function aligned(table: Explanation["table"]): string[] {
  const rows = table.map((row) => row.map(withoutMarkup));
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) => `    ${row.map((cell, column) => cell.padEnd(widthOf(column))).join("   ")}`.trimEnd());
}

function joinText(path: string, join: JoinReport): string {
  const { heading, paragraphs, table, closing } = explainJoin(join);
  const codes = [...new Set(join.findings.map(({ code }) => code))].join(", ");
  const fixes = join.remedies.filter(isHint).map((remedy) => `    - ${fixTitle(join, remedy)}`);
  const blocks = [
    [`${path}:${join.at.line}: ${withoutMarkup(heading)} [${codes}]`],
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
  if ("error" in file || file.analysis.report.failure) return "";
  const { report } = file.analysis;
  const path = printable(file.path);
  const joins = report.plans.flatMap((plan) => plan.joins).map((join) => joinText(path, join));
  const others = generalDiagnostics(report).map(({ at, severity, code, message }) =>
    [`${path}:${at.line}: ${severity} [${code}]`, ...wrapped(message)].join("\n"),
  );
  const hasJoins = joins.length + report.loggedJoins.length > 0;
  return [...(hasJoins ? joins : [`${path}: no join ran or will run in this plan.`]), ...others].join("\n\n") + "\n";
}

export const textFormat: Format = { file: fileText, all: (files) => files.filter(Boolean).join("\n") };
