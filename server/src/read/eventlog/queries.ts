// An application's queries as `.plan` text, so that a log is analysed like any paste.
import type { LoggedQuery } from "../../../../shared/src/protocol";
import { SETTINGS } from "../../../../shared/src/settings";
import { analyze } from "../../report/analysis";
import { printable, shortened } from "../../text/quote";
import { findingsSummary, planSummary } from "../../present/words/summary";
import type { Application, Execution } from "./application";
import { stageLine } from "./stage-metrics";

export interface ImportedQuery extends LoggedQuery {
  readonly text: string;
}

const UNFINISHED = "This query had not finished where the log ends.";

/** A whole log lists every setting that was changed, so the others are known to have their defaults. */
function settingLines({ listsSettings }: Application, { settings }: Execution): string[] {
  return Object.values(SETTINGS).flatMap(({ key, byDefault }) => {
    const value = settings[key] ?? (listsSettings ? byDefault : undefined);
    return value === undefined ? [] : [`SET ${key}=${printable(String(value).replace(/\s+/g, ""))};`];
  });
}

function planText(
  application: Application,
  execution: Execution,
  description: string,
  notices: readonly string[],
): string {
  const { version, vendor, metrics } = application;
  const isPrinted = (planId: number | undefined): boolean =>
    execution.plan.includes(`[plan_id=${planId}]`) || execution.plan.includes(`[id=#${planId}]`);
  const stages = execution.stages
    .filter(({ exchange }) => isPrinted(exchange.planId))
    .map((stage) => stageLine(stage, metrics, execution.startTime));
  return [
    `-- Query ${execution.id}: ${description}`,
    ...[...notices, ...(execution.endTime === undefined ? [UNFINISHED] : [])].map(
      (notice) => `-- Note: ${printable(notice)}`,
    ),
    ...(version ? [`-- spark ${printable(version)}${vendor ? `-${vendor}` : ""}`] : []),
    ...settingLines(application, execution),
    "",
    ...[...new Set(stages.filter((line) => line !== undefined))].sort(
      new Intl.Collator("en", { numeric: true }).compare,
    ),
    execution.plan.trimEnd(),
    "",
  ].join("\n");
}

export function queriesOf(application: Application, notices: readonly string[]): ImportedQuery[] {
  return [...application.executions.values()].flatMap((execution) => {
    const description = shortened(String(execution.description).replace(/\s+/g, " ").trim(), 200);
    const text = planText(application, execution, description, notices);
    const { plans, failure } = analyze(text);
    const hasJoins = plans.some(({ evidence }) => evidence.plan.nodes.some(({ operator }) => operator.kind === "join"));
    if (!hasJoins && failure?.code !== "limit-exceeded") return [];
    const { id, startTime, endTime } = execution;
    const [report] = plans;
    const findings = report
      ? [planSummary(report), findingsSummary(report)].filter(Boolean).join(": ")
      : (failure?.text ?? "");
    return [
      { id: Number(id), description, durationMs: endTime === undefined ? null : endTime - startTime, findings, text },
    ];
  });
}

/** One that never finished may be the slowest of all. */
export const slowestFirst = (a: LoggedQuery, b: LoggedQuery): number =>
  (b.durationMs ?? Number.MAX_VALUE) - (a.durationMs ?? Number.MAX_VALUE);
