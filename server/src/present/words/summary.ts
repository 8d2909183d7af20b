import { sameChoice } from "../../../../shared/src/joins";
import type { PlanReport } from "../../report/analysis";
import type { Finding } from "../../advise/model";
import { counted } from "../../text/quantities";
import type { Join } from "../../infer/verdict/model";

export function isChangedByAqe({ initial, choice }: Join): boolean {
  return (
    initial !== undefined &&
    (initial.choice.strategy !== choice.strategy ||
      (initial.choice.buildSide !== null && !sameChoice(initial.choice, choice)))
  );
}

function enabledFindings({ joins, findings, options }: PlanReport): Finding[] {
  return [...findings, ...joins.flatMap((join) => join.findings)].filter(
    ({ code }) => !options.disabledFindings.has(code),
  );
}

/** "10 joins, 2 changed by AQE, 1 warning" */
export function planSummary(report: PlanReport): string {
  const changed = report.joins.filter(isChangedByAqe).length;
  const findings = enabledFindings(report);
  const removed = findings.filter(({ code }) => code === "join-removed").length;
  const warnings = findings.filter(({ severity }) => severity === "warning").length;
  return [
    counted(report.joins.length, "join"),
    changed && `${changed} changed by AQE`,
    removed && `${removed} removed by AQE`,
    warnings && counted(warnings, "warning"),
  ]
    .filter(Boolean)
    .join(", ");
}

/** The codes worth a look, warnings first. */
export function findingsSummary(report: PlanReport): string {
  const notable = enabledFindings(report).filter(({ code }) => code !== "join-choice");
  return [
    ...new Set(
      notable
        .sort((a, b) => Number(b.severity === "warning") - Number(a.severity === "warning"))
        .map(({ code }) => code),
    ),
  ].join(", ");
}
