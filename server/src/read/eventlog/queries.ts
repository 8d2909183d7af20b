// Puts together each query from what was recorded, once the log has been read to its end.
import { partitioningDefaults, SETTINGS } from "../../../../shared/src/settings";
import { parseVersion } from "../../../../shared/src/version";
import type { Execution } from "./execution";
import type { Query, SettingTexts } from "./model";
import { unpack } from "./packed-text";
import type { Recorder } from "./recorder";

const DEFAULT_SETTINGS: SettingTexts = Object.fromEntries(
  Object.entries(SETTINGS).flatMap(([name, { byDefault }]) => (byDefault === undefined ? [] : [[name, byDefault]])),
);

function icebergDefaults(release: string | undefined): SettingTexts {
  const version = parseVersion(release ?? "");
  const defaults = version === undefined ? [] : Object.entries(partitioningDefaults(version));
  return Object.fromEntries(defaults.map(([name, isOn]) => [name, String(isOn)]));
}

/** The advisory size has its default only where its older key is not set either. */
function withDefaults({ settings, readsIceberg }: Execution, release: string | undefined): SettingTexts {
  const defaults = Object.entries(DEFAULT_SETTINGS).filter(
    ([name]) => name !== "advisorySize" || settings.olderAdvisorySize === undefined,
  );
  return { ...Object.fromEntries(defaults), ...(readsIceberg && icebergDefaults(release)), ...settings };
}

export function queriesOf({ version, vendor, settings, executions }: Recorder): Query[] {
  return [...executions.values()].map((execution) => ({
    id: execution.id,
    description: execution.description,
    durationMs: execution.endTime === undefined ? null : execution.endTime - execution.startTime,
    failure: execution.failure ?? null,
    version: version ? [version, vendor].filter(Boolean).join("-") : null,
    // A whole log lists every setting that was changed, so the others are known to have their defaults.
    settings: settings ? withDefaults(execution, version) : execution.settings,
    stages: execution.stages,
    joins: execution.joins,
    get plan() {
      return execution.packedPlan ? unpack(execution.packedPlan) : "";
    },
    planText: execution.planText ?? null,
  }));
}
