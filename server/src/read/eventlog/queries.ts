// Puts together each query from what was recorded, once the log has been read to its end.
import { SETTINGS } from "../../../../shared/src/settings";
import type { Query, SettingTexts } from "./model";
import { unpack } from "./packed-text";
import type { Recorder } from "./recorder";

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

export function queriesOf({ version, vendor, settings, executions }: Recorder): Query[] {
  return [...executions.values()].map((execution) => ({
    id: execution.id,
    description: execution.description,
    durationMs: execution.endTime === undefined ? null : execution.endTime - execution.startTime,
    failure: execution.failure ?? null,
    version: version ? [version, vendor].filter(Boolean).join("-") : null,
    // A whole log lists every setting that was changed, so the others are known to have their defaults.
    settings: settings ? withDefaults(execution.settings) : execution.settings,
    stages: execution.stages,
    joins: execution.joins,
    get plan() {
      return execution.packedPlan ? unpack(execution.packedPlan) : "";
    },
    planText: execution.planText ?? null,
  }));
}
