// A verdict holds given its assumptions, and is never shown without them.
import { SETTINGS, type SettingName } from "../../../../shared/src/settings";
import { formatVersion, NEWEST_VERIFIED_VERSION } from "../../../../shared/src/version";
import { code, listed } from "../../text/quote";
import {
  HIDDEN_HINT,
  LOCAL_MAP,
  PLAN_REJECTED,
  RATIO,
  RULE_EXCLUDED,
  SORT_NOT_PREFERRED,
  THRESHOLD,
  VERSION,
  type Departures,
} from "../../infer/verdict/departures";
import type { Join } from "../../infer/verdict/model";

const READ_BY_VERDICTS: readonly SettingName[] = [
  "ratio",
  "localMapThreshold",
  "advisorySize",
  "staticThreshold",
  "preferSortMerge",
  "ruleExcluded",
];

interface Cause {
  readonly departure: Departures;
  readonly name: string;
  readonly setting?: SettingName;
}

const CAUSES: readonly Cause[] = [
  { departure: THRESHOLD, name: "another broadcast threshold (such as -1)", setting: "staticThreshold" },
  { departure: LOCAL_MAP, name: "a local map threshold", setting: "localMapThreshold" },
  { departure: HIDDEN_HINT, name: "a hint in the query" },
  { departure: PLAN_REJECTED, name: "AQE refusing a plan with one more shuffle" },
  { departure: VERSION, name: "an older Spark" },
  { departure: SORT_NOT_PREFERRED, name: "`preferSortMergeJoin=false`", setting: "preferSortMerge" },
  { departure: RATIO, name: "another non-empty ratio", setting: "ratio" },
  { departure: RULE_EXCLUDED, name: "the rule being excluded", setting: "ruleExcluded" },
];

const causesIn = (departures: Departures): Cause[] => CAUSES.filter(({ departure }) => departures & departure);

export function causesText(departures: Departures): string {
  return listed(
    causesIn(departures).map(({ name }) => name),
    "or",
  );
}

/** What to add to the file to tell these causes apart. */
export function whatToState({ owner }: Join, departures: Departures): string {
  const setting = causesIn(departures).find((cause) => cause.setting)?.setting;
  const lines = [
    ...(setting ? [code(`SET ${SETTINGS[setting].key}=…;`)] : []),
    ...(departures & HIDDEN_HINT && !owner.script ? ["the query"] : []),
    ...(departures & VERSION ? ["`-- spark VERSION`"] : []),
  ];
  return lines.length ? `Put ${listed(lines)} above the plan to settle it.` : "";
}

function settingsAssumption({ environment: { stated }, verdict }: Join): string | undefined {
  const doubted = verdict.dropped ? causesIn(verdict.dropped).flatMap(({ setting }) => setting ?? []) : [];
  if (doubted.length)
    return `default settings, except ${listed(
      doubted.map((name) => SETTINGS[name].key.slice(SETTINGS[name].key.lastIndexOf(".") + 1)),
      "or",
    )}`;
  const count = READ_BY_VERDICTS.filter((name) => stated[name] !== undefined).length;
  if (count === READ_BY_VERDICTS.length) return undefined;
  return count === 0 && stated.adaptiveThreshold === undefined
    ? "default settings"
    : "defaults for the settings not stated";
}

export function assumptionsOf(join: Join): string[] {
  const { environment, intent, verdict } = join;
  const assumptions: string[] = [];
  if (!environment.isVersionStated)
    assumptions.push(environment.version < 300 ? "Spark 2" : `Spark ${formatVersion(environment.version)}`);
  if (environment.version > NEWEST_VERIFIED_VERSION)
    assumptions.push(
      `the rule of Spark ${formatVersion(NEWEST_VERIFIED_VERSION)} (verdicts are unverified on later versions)`,
    );
  const settings = settingsAssumption(join);
  if (settings) assumptions.push(settings);
  if (intent.hintsAre === "assumed" && !(verdict.dropped & HIDDEN_HINT))
    assumptions.push(intent.inQuery ? "no hints inside views" : "no hints in the query");
  if (environment.engine) assumptions.push(`Apache Spark's rules (${environment.engine} may differ)`);
  return assumptions;
}

export function assumptionsSentence(...joins: readonly Join[]): string {
  const assumptions = new Set<string>();
  for (const join of joins) for (const assumption of assumptionsOf(join)) assumptions.add(assumption);
  return assumptions.size ? `Assumes ${listed([...assumptions])}.` : "";
}
