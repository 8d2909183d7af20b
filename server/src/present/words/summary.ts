import type { Code } from "../../advise/collect";
import type { Severity } from "../../advise/finding";
import type { PlanReport } from "../../report/model";
import { counted } from "../../text/quantities";
import { headlineOf } from "../findings/headlines";
import { joinName } from "./names";

function heard({ joins, findings }: PlanReport): { code: Code; severity?: Severity }[] {
  return [...findings, ...joins.flatMap((join) => join.findings)].filter(({ isMuted }) => !isMuted);
}

export const warningCount = (plan: PlanReport): number =>
  heard(plan).filter(({ severity }) => severity === "warning").length;

/** "10 joins, 2 changed by AQE, 1 warning" */
export function planSummary(plan: PlanReport): string {
  const changed = plan.joins.filter(({ initial }) => initial?.isChanged).length;
  const findings = heard(plan);
  const removed = findings.filter(({ code }) => code === "join-removed").length;
  const warnings = warningCount(plan);
  return [
    counted(plan.joins.length, "join"),
    changed && `${changed} changed by AQE`,
    removed && `${removed} removed by AQE`,
    warnings && counted(warnings, "warning"),
  ]
    .filter(Boolean)
    .join(", ");
}

/** "orders ⋈ customers: multiplies rows", for the join to look at first. Undefined where no join has a warning. */
export function worstJoinSummary(plan: PlanReport): string | undefined {
  const join = plan.joins.find(({ rank }) => rank === 1);
  const warning = join?.findings.find(({ severity, isMuted }) => severity === "warning" && !isMuted);
  return join && warning && `${joinName(join)}: ${headlineOf(join, warning)}`;
}

/** The codes worth a look, warnings first. */
export function findingsSummary(plan: PlanReport): string {
  const notable = heard(plan)
    .filter(({ code }) => code !== "join-choice")
    .sort((a, b) => Number(b.severity === "warning") - Number(a.severity === "warning"));
  return [...new Set(notable.map(({ code }) => code))].join(", ");
}
