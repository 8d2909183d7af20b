// The ways in which a run can differ from what we assume where the file is silent.
import { isBroadcast, isInnerLike } from "../../../../shared/src/joins";
import type { SettingName } from "../../../../shared/src/settings";
import { CONVERSION_SINCE } from "../../../../shared/src/version";
import type { JoinEvidence } from "../evidence/joins";
import { staticChoiceOf } from "./questions";

/** How often each is met, against a run with none. Only their order of magnitude matters. */
const ODDS = {
  threshold: 0.05,
  "local-map": 0.05,
  "hidden-hint": 0.03,
  "plan-rejected": 0.02,
  version: 0.3,
  "sort-not-preferred": 0.01,
  ratio: 0.005,
  "rule-excluded": 0.001,
};

export type Departure = keyof typeof ODDS;
export type Departures = ReadonlySet<Departure>;

const DEPARTURES = Object.keys(ODDS) as Departure[];
export const NO_DEPARTURES: Departures = new Set();

/** These can explain a plan while the rule's hints stay as they are, so they always keep a world alive. */
export const EXCUSES: Departures = new Set([
  "threshold",
  "hidden-hint",
  "version",
  "sort-not-preferred",
  "plan-rejected",
]);

/** The settings that rule a departure out once one of them is stated. The first is the one to ask for. */
export const SETTLED_BY: Readonly<Partial<Record<Departure, readonly SettingName[]>>> = {
  threshold: ["staticThreshold", "adaptiveThreshold"],
  "local-map": ["localMapThreshold"],
  "sort-not-preferred": ["preferSortMerge"],
  ratio: ["ratio"],
  "rule-excluded": ["ruleExcluded"],
};

export const only = (...departures: Departure[]): Departures => new Set(departures);
export const union = (a: Departures, b: Departures): Departures =>
  b.size === 0 ? a : a.size === 0 ? b : new Set([...a, ...b]);
export const inOrder = (departures: Departures): Departure[] => DEPARTURES.filter((each) => departures.has(each));

/** A local map threshold costs nothing here: once it is allowed, `chanceAllSmallIfSet` weighs it. */
export function oddsOf(departures: Departures): number {
  let odds = 1;
  for (const departure of departures) if (departure !== "local-map") odds *= ODDS[departure];
  return odds;
}

/** Those that the file does not rule out, and that could have a bearing on this join. */
export function openDepartures(join: JoinEvidence): Departure[] {
  const { environment, intent, reliedOnBy, isAmongJoins, phase, type } = join;
  const { stated, version, otherVersions } = environment;
  const [first, last] = [staticChoiceOf(join).strategy, join.choice.strategy];
  const hasAdvisorySize = (stated.advisorySize ?? stated.olderAdvisorySize) !== undefined;
  const mayHaveLocalMap = stated.localMapThreshold === undefined || (stated.localMapThreshold > 0 && !hasAdvisorySize);
  const isOpen: Record<Departure, boolean> = {
    threshold: stated.staticThreshold === undefined && stated.adaptiveThreshold === undefined,
    "local-map": version >= 302 && mayHaveLocalMap,
    "hidden-hint": intent.hintsAre === "assumed" && first === last,
    "plan-rejected": phase === "settled" && (reliedOnBy !== undefined || isAmongJoins) && !isBroadcast(last),
    version: otherVersions.some((other) =>
      other >= CONVERSION_SINCE !== version >= CONVERSION_SINCE
        ? (stated.localMapThreshold ?? 0) > 0
        : !(type && isInnerLike(type)),
    ),
    "sort-not-preferred":
      stated.preferSortMerge === undefined && (first === "shuffled-hash" || last === "shuffled-hash"),
    ratio: stated.ratio === undefined,
    "rule-excluded": stated.ruleExcluded === undefined,
  };
  return DEPARTURES.filter((departure) => isOpen[departure]);
}
