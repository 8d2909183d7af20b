// A summary for a ticket or a pull request: every join in a table, and the reasons for those that need a look.
import type { PlanReport } from "../../report/analysis";
import { explainJoin } from "../../present/explain/join";
import { OVERVIEW_COLUMNS, overviewOf } from "../../present/explain/overview";
import { markdownTable, toMarkdown } from "../../present/explain/render";
import { code } from "../../text/quote";
import { assumptionsSentence } from "../../present/words/assumptions";
import { planSummary } from "../../present/words/summary";
import { apartFromJoins, type ExplainedFile, type UnreadFile } from "./files";
import { textFormat } from "./text";

const MOST_EXPLAINED = 5;

function planBlocks({ path, analysis, lineOf }: ExplainedFile, report: PlanReport, index: number): string[] {
  const rows = overviewOf(report, lineOf);
  const explained = rows.filter(({ concern }, rank) => rank === 0 || concern > 0).slice(0, MOST_EXPLAINED);
  const hasTable = rows.length > 1;
  return [
    `## ${code(path)}${analysis.plans.length > 1 ? `, plan ${index + 1}` : ""}: ${planSummary(report)}`,
    hasTable ? markdownTable([OVERVIEW_COLUMNS, ...rows.map(({ cells }) => cells.map(({ text }) => text))]) : "",
    hasTable ? assumptionsSentence(...report.joins) : "",
    ...explained.map(({ join }) => {
      const explanation = explainJoin(join);
      return toMarkdown({ ...explanation, heading: `### Line ${lineOf(join.node)}: ${explanation.heading}` });
    }),
  ];
}

function fileMarkdown(file: ExplainedFile | UnreadFile): string {
  if ("error" in file || file.analysis.failure) return "";
  const plans = file.analysis.plans.flatMap((report, index) => planBlocks(file, report, index));
  const others = apartFromJoins(file).map(
    ({ span, severity, message }) => `- Line ${file.lineAt(span.start)}, ${severity}: ${message}`,
  );
  const heading = plans.length ? "### Other findings" : `## ${code(file.path)}`;
  return [...plans, ...(others.length ? [heading, others.join("\n")] : [])].filter(Boolean).join("\n\n") + "\n";
}

export const markdownFormat = { ...textFormat, file: fileMarkdown };
