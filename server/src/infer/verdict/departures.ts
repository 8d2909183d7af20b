// The ways in which a run can differ from what we assume where the file is silent. A set of them is a bit mask.
import { isBroadcast, isInnerLike } from "../../../../shared/src/joins";
import type { JoinEvidence } from "../evidence/joins";
import { staticChoiceOf } from "./questions";

export const THRESHOLD = 1;
export const HIDDEN_HINT = 2;
export const VERSION = 4;
export const SORT_NOT_PREFERRED = 8;
export const PLAN_REJECTED = 16;
export const LOCAL_MAP = 32;
export const RATIO = 64;
export const RULE_EXCLUDED = 128;

export type Departures = number;

/** These can explain a plan while the rule's hints stay as they are, so they always keep a world alive. */
export const EXCUSES = THRESHOLD | HIDDEN_HINT | VERSION | SORT_NOT_PREFERRED | PLAN_REJECTED;

/** How often each is met, against a run with none. Only their order of magnitude matters. */
const ODDS: readonly (readonly [Departures, number])[] = [
  [THRESHOLD, 0.05],
  [HIDDEN_HINT, 0.03],
  [VERSION, 0.3],
  [SORT_NOT_PREFERRED, 0.01],
  [PLAN_REJECTED, 0.02],
  [LOCAL_MAP, 0.05],
  [RATIO, 0.005],
  [RULE_EXCLUDED, 0.001],
];

export function oddsOf(departures: Departures): number {
  let odds = 1;
  if (departures) for (const [departure, factor] of ODDS) if (departures & departure) odds *= factor;
  return odds;
}

export const singly = (departures: Departures): Departures[] =>
  ODDS.map(([departure]) => departure).filter((departure) => departures & departure);

/** Those that the file does not rule out, and that could have a bearing on this join. */
export function openDepartures(join: JoinEvidence): Departures {
  const { environment, intent, reliedOnBy, hasNeighbours, phase, type } = join;
  const { stated, version, rivalVersions } = environment;
  const [first, last] = [staticChoiceOf(join).strategy, join.choice.strategy];
  const mayHaveLocalMap =
    stated.localMapThreshold === undefined || (stated.localMapThreshold > 0 && stated.advisorySize === undefined);
  return (
    (stated.staticThreshold === undefined && stated.adaptiveThreshold === undefined ? THRESHOLD : 0) |
    (intent.hintsAre === "assumed" && first === last ? HIDDEN_HINT : 0) |
    (rivalVersions.length && !(type && isInnerLike(type)) ? VERSION : 0) |
    (stated.preferSortMerge === undefined && (first === "shuffled-hash" || last === "shuffled-hash")
      ? SORT_NOT_PREFERRED
      : 0) |
    (phase === "settled" && (reliedOnBy || hasNeighbours) && !isBroadcast(last) ? PLAN_REJECTED : 0) |
    (version >= 302 && mayHaveLocalMap ? LOCAL_MAP : 0) |
    (stated.ratio === undefined ? RATIO : 0) |
    (stated.ruleExcluded === undefined ? RULE_EXCLUDED : 0)
  );
}
