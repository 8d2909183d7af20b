import { analyze, diagnosticsOf } from "../../server/src/api";
import { judgeJoins } from "../../server/src/infer/verdict/judge";
import { messageOf, messageOn } from "../../server/src/present/findings/messages";
import { assumptionText } from "../../server/src/present/words/assumptions";

/** The evidence and the verdict on each join, before a report is made of them. */
export const joinsIn = (text, ...rest) => analyze(text, ...rest).plans.flatMap(({ joins }) => judgeJoins(joins));
export const reportedIn = (text, ...rest) => analyze(text, ...rest).report.plans.flatMap(({ joins }) => joins);
export const diagnosticsIn = (text, ...rest) => diagnosticsOf(analyze(text, ...rest).report);
export const codesIn = (text, ...rest) => diagnosticsIn(text, ...rest).map(({ code }) => code);
export const assumptionsOf = (join) => join.assumptions.map(assumptionText);
export const messagesOn = (join) => join.findings.map((finding) => messageOn(join, finding));

/** Each with its sentence as `text`. */
export const findingsIn = (text, ...rest) =>
  analyze(text, ...rest).report.plans.flatMap(({ joins, findings }) => [
    ...findings.map((finding) => ({ ...finding, text: messageOf(finding) })),
    ...joins.flatMap((join) => join.findings.map((finding) => ({ ...finding, text: messageOn(join, finding) }))),
  ]);

/** What must not change when the same plan is pasted another way. */
export const gist = (text) =>
  joinsIn(text).map(({ node, type, choice, left, right, verdict }) => ({
    section: node.section,
    type,
    choice,
    stages: [left.stage?.id, right.stage?.id],
    possible: [verdict.left.possible, verdict.right.possible],
  }));

export const joinLine = (label, fields) =>
  `-- join ${label}: ${Object.entries(fields)
    .map((field) => field.join("="))
    .join(" ")}\n`;

/** `twoTablePlan`, with a `join` line of these fields. */
export const measuredPlan = (fields, plan = {}) =>
  joinLine(`${/^\w+/.exec(plan.join ?? "SortMergeJoin")} #1 #2`, fields) + twoTablePlan(plan);

/** A finished two-table join in simple mode, with statistics on the stage lines as Databricks and formatted plans have. */
export function twoTablePlan({
  join = "SortMergeJoin [id#1], [id#2], Inner",
  left = "15.3 MiB, rowCount=3.00E+4",
  right = "10.5 KiB, rowCount=20",
  tables = ["orders", "customers"],
} = {}) {
  return `== Physical Plan ==
AdaptiveSparkPlan isFinalPlan=true
+- == Final Plan ==
   ${join}
   :- ShuffleQueryStage 0, Statistics(sizeInBytes=${left})
   :  +- Exchange hashpartitioning(id#1, 200), ENSURE_REQUIREMENTS, [plan_id=11]
   :     +- FileScan parquet spark_catalog.default.${tables[0]}[id#1] Batched: true
   +- ShuffleQueryStage 1, Statistics(sizeInBytes=${right})
      +- Exchange hashpartitioning(id#2, 200), ENSURE_REQUIREMENTS, [plan_id=12]
         +- FileScan parquet spark_catalog.default.${tables[1]}[id#2] Batched: true
`;
}
