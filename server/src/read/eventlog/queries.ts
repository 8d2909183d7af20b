// Puts together each query from what was recorded, once the log has been read to its end.
import { SETTINGS } from "../../../../shared/src/settings";
import type { StageLine } from "../annotations/stage-line";
import type { Execution } from "./execution";
import type { Query, SettingTexts } from "./model";
import type { Recorder } from "./recorder";
import { measuredStage, type Metrics } from "./stage-metrics";

const DEFAULT_SETTINGS: SettingTexts = Object.fromEntries(
  Object.entries(SETTINGS).flatMap(([name, { byDefault }]) => (byDefault === undefined ? [] : [[name, byDefault]])),
);

/** The advisory size has its default only where its older key is not set either. */
function withDefaults(settings: SettingTexts): SettingTexts {
  const defaults = Object.entries(DEFAULT_SETTINGS).filter(
    ([name]) => name !== "advisorySize" || settings.olderAdvisorySize === undefined,
  );
  return { ...Object.fromEntries(defaults), ...settings };
}

function stagesOf({ plan, stages, startTime }: Execution, metrics: Metrics): StageLine[] {
  const measured = stages
    .flatMap((stage) => measuredStage(stage, metrics, startTime) ?? [])
    .filter(({ planId }) => plan.includes(`[plan_id=${planId}]`) || plan.includes(`[id=#${planId}]`));
  // A stage is listed once for each operator that reads it.
  return [...new Map(measured.map((stage) => [JSON.stringify(stage), stage])).values()];
}

export function queriesOf({ version, vendor, settings, executions, metrics }: Recorder): Query[] {
  return [...executions.values()].map((execution) => ({
    id: execution.id,
    description: execution.description,
    durationMs: execution.endTime === undefined ? null : execution.endTime - execution.startTime,
    failure: execution.failure ?? null,
    version: version ? [version, vendor].filter(Boolean).join("-") : null,
    // A whole log lists every setting that was changed, so the others are known to have their defaults.
    settings: settings ? withDefaults(execution.settings) : execution.settings,
    stages: stagesOf(execution, metrics),
    plan: execution.plan,
    planText: execution.planText ?? null,
  }));
}
