// Why a join has another strategy than it had.

import { isBroadcast, sameChoice, SIDES } from "../../../../shared/src/joins";
import { isDemoting } from "../../infer/verdict/model";
import { isBounded, middle } from "../../read/plan/statistics";
import { given } from "../../text/lists";
import type { JoinReport, SideReport } from "../model";
import { type Cause, type Change, earlierSide } from "./model";
import { changedSettings, decidingSettings } from "./settings";
import { type Broadcast, broadcastsIn, sizeChange } from "./sizes";
import { firstStrategyOf, haveSameFirstPlan, obeyedHintOf } from "./strategy";

type Joins = Change<JoinReport>;

export interface Surroundings {
  readonly isSwapped: boolean;
  /** Other joins' stages can finish sooner or later, and AQE takes or leaves a new plan as a whole. */
  readonly isAmongJoins: boolean;
  /** Of the joins below it that changed or are new. */
  readonly causesBelow: readonly Cause[];
}

/** Sizes within this share of each other are the same data, written again. */
const SAME_SIZE = 0.05;

const assumes = ({ before, after }: Joins, what: "default-settings" | "version"): boolean =>
  [before, after].some(({ assumptions }) => assumptions.some(({ kind }) => kind === what));

/** Undefined where no side was measured in both runs. */
function hasSameData(joins: Joins, isSwapped: boolean): boolean | undefined {
  const amounts = SIDES.flatMap((side): Change<number>[] => {
    const sides = { before: earlierSide(isSwapped, side), after: side };
    const [was, is] = [joins.before[sides.before].rows, joins.after[side].rows];
    const rows = isBounded(was) && isBounded(is) && { before: middle(was), after: middle(is) };
    return given(sizeChange(joins, sides) ?? rows);
  });
  if (amounts.length === 0) return undefined;
  return amounts.every(({ before, after }) => Math.abs(after - before) <= SAME_SIZE * before);
}

function byHint({ before, after }: Joins): Cause | undefined {
  const hints = { before: obeyedHintOf(before), after: obeyedHintOf(after) };
  // A hint that both runs have was not added, though only one follows it.
  const lacks = (join: JoinReport, hint: typeof hints.before): boolean =>
    hint !== undefined &&
    (join.areHintsShown || obeyedHintOf(join) !== undefined) &&
    SIDES.every((side) => join[side].userHint !== hint);
  return lacks(before, hints.after) || lacks(after, hints.before) ? { kind: "hint", hints } : undefined;
}

/** Both runs are read with today's code. A hint in it that only one of them follows was not in the other. */
function byHintInCode({ before, after }: Joins): Cause | undefined {
  const hints = [before, after].map(obeyedHintOf);
  return hints[0] !== hints[1] && (before.source ?? after.source) ? { kind: "unseen-hint" } : undefined;
}

/** A size that moved the right way, where the run with the broadcast would still have it under the other's threshold. */
function bySize(joins: Joins, { sender, other, sides, isPlanned }: Broadcast): Cause | undefined {
  const size = sizeChange(joins, sides, isPlanned ? ["estimate", "files"] : ["shuffle"]);
  if (!size || obeyedHintOf(sender)) return undefined;
  const setting = isPlanned ? "staticThreshold" : "adaptiveThreshold";
  const threshold = other.settings[setting];
  const [small, large] = sender === joins.before ? [size.before, size.after] : [size.after, size.before];
  const isCrossed = small <= threshold && threshold < large;
  // An estimate is only near the size of the files, so it may have crossed where they have not.
  const mayHaveCrossed =
    size.basis === "files" &&
    threshold >= sender.settings[setting] &&
    large > threshold &&
    large > small * (1 + SAME_SIZE);
  return isCrossed || mayHaveCrossed ? { kind: "size", side: sides.after, size, threshold, isCrossed } : undefined;
}

function isMostlyEmpty({ stage }: SideReport): boolean | undefined {
  if (stage?.fullFrom === undefined) return undefined;
  return stage.nonEmpty.max < stage.fullFrom || (stage.nonEmpty.min >= stage.fullFrom ? false : undefined);
}

/** Whether the run without the broadcast has that side demoted. Undefined where it is not known. */
function isDemoted({ other, otherSide, isPlanned }: Broadcast): boolean | undefined {
  const { hint } = other.verdict[otherSide];
  return !isPlanned && (hint === null ? undefined : isDemoting(hint));
}

/** A side that is as empty in both runs escapes demotion in one only by finishing first. */
function byDemotion(joins: Joins, broadcast: Broadcast, isSwapped: boolean): Cause | undefined {
  const { sender, other, otherSide, sides } = broadcast;
  if (!isDemoted(broadcast)) return undefined;
  const emptySide = other[otherSide].demotedBy ?? otherSide;
  const wasEmptyToo = isMostlyEmpty(sender[earlierSide(isSwapped, emptySide)]);
  return (wasEmptyToo ?? hasSameData(joins, isSwapped) !== false)
    ? undefined
    : { kind: "demotion", side: sides.after, isDemotedNow: other === joins.after };
}

function byOrder(joins: Joins, { isSwapped, isAmongJoins, causesBelow }: Surroundings): Cause | undefined {
  const { before, after } = joins;
  const isHashJoinFromStart = firstStrategyOf(after) === "broadcast-hash";
  if (!haveSameFirstPlan(joins) || isHashJoinFromStart) return undefined;
  const couldGive = (one: JoinReport, { choice: { strategy, buildSide } }: JoinReport): boolean =>
    one.otherOutcomes.some((outcome) =>
      sameChoice(outcome, { strategy, buildSide: buildSide && earlierSide(isSwapped, buildSide) }),
    );
  const isSameData = hasSameData(joins, isSwapped);
  if (couldGive(after, before) || (couldGive(before, after) && isSameData !== false))
    return { kind: "order", isReplayed: true };

  // With all else alike, what is left is timing, or a hint that neither file shows.
  const isAllAlike =
    !assumes(joins, "default-settings") &&
    changedSettings(joins).length === 0 &&
    before.version === after.version &&
    (isSameData ?? causesBelow.length > 0) &&
    causesBelow.every(({ kind }) => kind === "order");
  const canTimingTell = isAmongJoins || [before, after].every(({ choice }) => isBroadcast(choice.strategy));
  return isAllAlike && canTimingTell ? { kind: "order", isReplayed: false } : undefined;
}

export function causeOf(joins: Joins, surroundings: Surroundings): Cause {
  const { before, after } = joins;
  const { isSwapped, isAmongJoins, causesBelow } = surroundings;
  const broadcasts = broadcastsIn(joins, isSwapped);
  const mayDemotionDiffer = broadcasts.some((broadcast) => isDemoted(broadcast) !== false);
  const changes = decidingSettings(joins, broadcasts, mayDemotionDiffer);
  const areStated = !assumes(joins, "default-settings");
  const hasSameStart = haveSameFirstPlan(joins);
  const isVersionOther = before.version !== after.version && !assumes(joins, "version");
  const showTheirOwnHints = [before, after].every(({ areHintsShown, source }) => areHintsShown && !source);
  const isHintLeft = areStated && hasSameData(joins, isSwapped) && !showTheirOwnHints;
  const [cause] = given<(Cause | false | undefined)[]>(
    before.keyKind !== after.keyKind && { kind: "condition" },
    byHint(joins),
    ...broadcasts.map((broadcast) => bySize(joins, broadcast)),
    changes.length > 0 && { kind: "settings", changes, areStated, isIndirect: false },
    byHintInCode(joins),
    ...broadcasts.map((broadcast) => byDemotion(joins, broadcast, isSwapped)),
    byOrder(joins, surroundings),
    isVersionOther && { kind: "version", versions: { before: before.version, after: after.version } },
    isHintLeft && !(hasSameStart && isAmongJoins) && { kind: "unseen-hint" },
    causesBelow.length > 0 && { kind: "join-below" },
  );
  return cause ?? { kind: "unknown" };
}
