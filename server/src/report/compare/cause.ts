// Why a join has another strategy than it had.

import { isBroadcast, sameChoice, type Side, SIDES, type Strategy, type UserHint } from "../../../../shared/src/joins";
import type { SettingName } from "../../../../shared/src/settings";
import { isDemoting } from "../../infer/verdict/model";
import { given } from "../../text/lists";
import type { JoinReport } from "../model";
import { type Cause, type Change, earlierSide } from "./model";
import { sizeChange } from "./sizes";

type Joins = Change<JoinReport>;
type SettingChange = Extract<Cause, { kind: "settings" }>["changes"][number];

/** Sizes within this share of each other are the same data, written again. */
const SAME_SIZE = 0.05;

const THRESHOLDS: readonly SettingName[] = ["staticThreshold", "adaptiveThreshold"];

/** The settings that bear on a strategy. */
function settingsOf({ settings, phase }: JoinReport): Partial<Record<SettingName, number>> {
  const { staticThreshold, adaptiveThreshold, ratio, localMapThreshold, advisorySize, hashFactor, partitions } =
    settings;
  return {
    staticThreshold,
    adaptiveThreshold,
    adaptive: Number(phase !== "static"),
    ratio,
    localMapThreshold,
    ...(localMapThreshold > 0 && { advisorySize }),
    preferSortMerge: Number(settings.preferSortMerge),
    hashFactor,
    shufflePartitions: partitions,
    ruleExcluded: Number(settings.ruleExcluded),
    hintsDisabled: Number(settings.hintsDisabled),
  };
}

function changedSettings({ before, after }: Joins): SettingChange[] {
  const [earlier, later] = [settingsOf(before), settingsOf(after)];
  // Unless it is set, the adaptive threshold only follows the static one.
  const follows = [before, after].every(({ settings }) => settings.adaptiveThreshold === settings.staticThreshold);
  return (Object.keys(later) as SettingName[])
    .map((name) => ({ name, before: earlier[name] ?? NaN, after: later[name] ?? NaN }))
    .filter(({ name, ...values }) => values.before - values.after && !(follows && name === "adaptiveThreshold"));
}

const statesSettings = ({ assumptions }: JoinReport): boolean =>
  !assumptions.some(({ kind }) => kind === "default-settings");

/** AQE can turn a shuffle join into a broadcast, but the shuffles have then been paid for. */
export const isPlannedBroadcast = ({ choice, initial, left, right }: JoinReport): boolean =>
  isBroadcast(choice.strategy) &&
  (initial ? isBroadcast(initial.choice.strategy) : ![left, right].some(({ stage }) => stage?.isPlanners));

const firstStrategyOf = (join: JoinReport): Strategy =>
  join.initial?.choice.strategy ??
  (isBroadcast(join.choice.strategy) && !isPlannedBroadcast(join) ? "sort-merge" : join.choice.strategy);

function byHint({ before, after }: Joins): Cause | undefined {
  const hintOf = ({ left, right }: JoinReport): UserHint | undefined => left.userHint ?? right.userHint;
  const hints = { before: hintOf(before), after: hintOf(after) };
  const isKnown = [before, after].every((join) => hintOf(join) ?? join.areHintsShown);
  return hints.before !== hints.after && isKnown ? { kind: "hint", hints } : undefined;
}

/** The side that one of the runs broadcast, as each run names it, and whether it was planned so. */
function broadcastSide(
  { before, after }: Joins,
  isSwapped: boolean,
): { sides: Change<Side>; isPlanned: boolean; wasBefore: boolean } | undefined {
  const sender =
    [before, after].find(isPlannedBroadcast) ?? [before, after].find(({ choice }) => isBroadcast(choice.strategy));
  const built = sender?.choice.buildSide;
  if (!sender || !built) return undefined;
  const other = earlierSide(isSwapped, built);
  const sides = sender === before ? { before: built, after: other } : { before: other, after: built };
  return { sides, isPlanned: isPlannedBroadcast(sender), wasBefore: sender === before };
}

/** A size that moved the right way, where the run with the broadcast would still have it under the other's threshold. */
function bySize(joins: Joins, isSwapped: boolean): Cause | undefined {
  const broadcast = broadcastSide(joins, isSwapped);
  if (!broadcast) return undefined;
  const { sides, isPlanned, wasBefore } = broadcast;
  const size = sizeChange(joins, sides, isPlanned ? ["estimate", "files"] : ["shuffle"]);
  const { settings } = wasBefore ? joins.after : joins.before;
  const threshold = isPlanned ? settings.staticThreshold : settings.adaptiveThreshold;
  if (!size) return undefined;
  const [small, large] = wasBefore ? [size.before, size.after] : [size.after, size.before];
  const isCrossed = small <= threshold && threshold < large;
  const isThresholdSame = !changedSettings(joins).some(({ name }) => THRESHOLDS.includes(name));
  // An estimate is only near the size of the files, so it may have crossed where they have not.
  const mayHaveCrossed =
    size.basis === "files" && isThresholdSame && large > threshold && large > small * (1 + SAME_SIZE);
  return isCrossed || mayHaveCrossed ? { kind: "size", side: sides.after, size, threshold, isCrossed } : undefined;
}

function byDemotion(joins: Joins, isSwapped: boolean): Cause | undefined {
  const { sides, wasBefore } = broadcastSide(joins, isSwapped) ?? {};
  if (!sides) return undefined;
  const [was, is] = [joins.before.verdict[sides.before].hint, joins.after.verdict[sides.after].hint];
  const isChanged = was !== null && is !== null && isDemoting(was) !== isDemoting(is) && isDemoting(is) === wasBefore;
  return isChanged && !hasSameData(joins, isSwapped)
    ? { kind: "demotion", side: sides.after, isDemotedNow: isDemoting(is) }
    : undefined;
}

/** False also where no side was measured in both. */
function hasSameData(joins: Joins, isSwapped: boolean): boolean {
  const sizes = given(...SIDES.map((side) => sizeChange(joins, { before: earlierSide(isSwapped, side), after: side })));
  return sizes.length > 0 && sizes.every(({ before, after }) => Math.abs(after - before) <= SAME_SIZE * before);
}

/** With the same first plan, settings and data, only timing is left to tell two runs apart. */
function byOrder(joins: Joins, isSwapped: boolean): Cause | undefined {
  const { before, after } = joins;
  if (firstStrategyOf(before) !== firstStrategyOf(after) || isBroadcast(firstStrategyOf(after))) return undefined;
  const couldGive = (one: JoinReport, other: JoinReport): boolean =>
    one.otherOutcomes.some((outcome) => sameChoice(outcome, other.choice));
  const isAllAlike =
    statesSettings(before) &&
    statesSettings(after) &&
    before.version === after.version &&
    hasSameData(joins, isSwapped);
  return isAllAlike || couldGive(before, after) || couldGive(after, before) ? { kind: "order" } : undefined;
}

export function causeOf(joins: Joins, isSwapped: boolean, hasChangeBelow: boolean): Cause {
  const { before, after } = joins;
  const changes = changedSettings(joins);
  const areStated = statesSettings(before) && statesSettings(after);
  const isFirstPlanOther = firstStrategyOf(before) !== firstStrategyOf(after);
  const isHintLeft =
    isFirstPlanOther && areStated && hasSameData(joins, isSwapped) && !(before.areHintsShown && after.areHintsShown);
  const [cause] = given<(Cause | false | undefined)[]>(
    before.keyKind !== after.keyKind && { kind: "condition" },
    byHint(joins),
    bySize(joins, isSwapped),
    changes.length > 0 && { kind: "settings", changes, areStated },
    byDemotion(joins, isSwapped),
    byOrder(joins, isSwapped),
    before.version !== after.version && { kind: "version", versions: { before: before.version, after: after.version } },
    isHintLeft && { kind: "unseen-hint" },
    hasChangeBelow && { kind: "join-below" },
  );
  return cause ?? { kind: "unknown" };
}
