// Turns the evidence on a join into the questions that the replay asks.
import {
  bySide,
  canBroadcast,
  isBroadcast,
  isShuffleJoin,
  opposite,
  type BySide,
  type Choice,
  type JoinShape,
  type JoinType,
  type Side,
  type UserHint,
} from "../../../../shared/src/joins";
import { planJoin } from "../../../../shared/src/planner";
import { canPreferHash } from "../../../../shared/src/selection";
import type { Settings } from "../../../../shared/src/settings";
import { CONVERSION_SINCE } from "../../../../shared/src/version";
import { isBounded, UNBOUNDED, type Bounds } from "../../read/plan/statistics";
import type { JoinEvidence, SideEvidence } from "../evidence/joins";
import {
  awayFromCertain,
  chanceAllSmall,
  chanceFits,
  chanceHashedBySize,
  chanceLeftIsSmaller,
  chanceMostlyEmpty,
  EVEN,
  type Chance,
} from "./chances";

export interface SideQuestions {
  readonly userHint: UserHint | undefined;
  readonly isStage: Chance;
  readonly mostlyEmpty: Chance;
  /** Given that it is not mostly empty, and given that it is. */
  readonly allSmall: { readonly ifFull: Chance; readonly ifEmpty: Chance };
  readonly fitsBefore: Chance;
  /** Undefined where nothing can change its estimate. */
  readonly fitsAfter: Chance | undefined;
  readonly hashBySize: Chance;
  readonly isSmallBelow: Chance;
}

export interface Questions extends BySide<SideQuestions> {
  /** Several where the text does not show the join's type. */
  readonly shapes: readonly JoinShape[];
  readonly leftIsSmaller: Chance;
  /** Undefined before the version in which it matters. */
  readonly leftShuffleIsSmaller: Chance | undefined;
}

const DISTINCT_TYPES: readonly JoinType[] = ["Inner", "LeftOuter", "RightOuter", "FullOuter", "LeftSemi"];

export function shapesOf({ type, keys, environment }: JoinEvidence): JoinShape[] {
  return (type ? [type] : DISTINCT_TYPES).map((known) => ({ type: known, keys, version: environment.version }));
}

/** What the planner chose before any stage ran. */
export function staticChoiceOf(join: JoinEvidence): Choice {
  const { initial, choice, left, right, phase } = join;
  if (initial) return initial.choice;
  const wasShuffled =
    phase !== "static" &&
    choice.strategy === "broadcast-hash" &&
    [left, right].some(({ stage }) => stage?.exchange?.origin === "planner");
  return wasShuffled ? { strategy: "sort-merge", buildSide: null } : choice;
}

/** The estimate is rarely printed, but the first plan shows on which side of the threshold it lay. */
function estimateOf(join: JoinEvidence, side: Side, shape: JoinShape, first: Choice): Bounds {
  const { bytes } = join[side].estimate;
  if (isBounded(bytes)) return bytes;
  const { staticThreshold } = join.environment.settings;
  const hinted = bySide((each) => ({ hint: join[each].userHint ?? ("NONE" as const), fits: true, hashBySize: false }));
  if (planJoin(shape, hinted.left, hinted.right, "right").step.endsWith("-hint")) return UNBOUNDED;
  if (isBroadcast(first.strategy)) {
    const hasNoAlternative = shape.keys !== "equality" || shape.type === "LeftSingle";
    const staysBroadcast = isBroadcast(join.choice.strategy) && join.choice.buildSide === first.buildSide;
    return first.buildSide === side && staysBroadcast && !hasNoAlternative && staticThreshold >= 0
      ? { min: 0, max: staticThreshold }
      : UNBOUNDED;
  }
  return shape.keys === "none" || canBroadcast(shape.type, side)
    ? { min: staticThreshold + 1, max: UNBOUNDED.max }
    : UNBOUNDED;
}

function chanceIsStage({ kind, isHidden }: SideEvidence): Chance {
  if (kind === "unmatched" || isHidden === "maybe") return EVEN;
  return (kind === "stage" || kind === "exchange") && !isHidden ? 1 : 0;
}

function chanceFitsAfter(
  { kind, size, isReestimated }: SideEvidence,
  { adaptiveThreshold, staticThreshold }: Settings,
): Chance | undefined {
  if (kind !== "derived" && kind !== "unmatched") return chanceFits(size.bytes, adaptiveThreshold);
  return isReestimated ? chanceFits(UNBOUNDED, Math.max(adaptiveThreshold, staticThreshold)) : undefined;
}

/** Compression differs from side to side, so the printed sizes only hint at this. */
function chanceLeftShuffleIsSmaller({ left, right }: JoinEvidence): Chance {
  const [leftBytes, rightBytes] = [left, right].map(({ stage }) =>
    stage?.runs?.reduce((sum, run) => sum + run.bytes * run.count, 0),
  );
  if (leftBytes !== undefined && rightBytes !== undefined) return Number(leftBytes < rightBytes);
  return awayFromCertain(chanceLeftIsSmaller(left.size.bytes, right.size.bytes));
}

/** `settings` differ from the run's in a what-if. */
export function questionsOf(join: JoinEvidence, settings: Settings, isAdaptive = join.phase !== "static"): Questions {
  const shapes = shapesOf(join);
  const first = staticChoiceOf(join);
  const converts = join.environment.version >= CONVERSION_SINCE;
  const isReplanned = isAdaptive && join.phase !== "unrun";
  const sizeOf = (side: Side): Bounds =>
    isReplanned && isShuffleJoin(first.strategy) ? join[side].size.bytes : join[side].estimate.bytes;
  const { left, right } = bySide((side): SideQuestions => {
    const evidence = join[side];
    const { stage } = evidence;
    // The conversion leaves a shuffle that the query asked for alone.
    const isPassedOver = converts && (stage?.exchange?.origin ?? "planner") !== "planner";
    const small = (mostlyEmpty: boolean): Chance =>
      isPassedOver ? 0 : stage ? chanceAllSmall(stage, mostlyEmpty, settings) : canPreferHash(settings) ? EVEN : 0;
    const canDemote = settings.ratio > 0 && !settings.ruleExcluded;
    const looksBelow = isAdaptive && settings.lookThrough && canPreferHash(settings) && evidence.isReestimated;
    return {
      userHint: evidence.userHint,
      isStage: isAdaptive && (converts || !settings.ruleExcluded) ? chanceIsStage(evidence) : 0,
      isSmallBelow: looksBelow && !stage ? EVEN : 0,
      mostlyEmpty: !canDemote ? 0 : stage ? chanceMostlyEmpty(stage, settings) : EVEN,
      allSmall: { ifFull: small(false), ifEmpty: small(true) },
      fitsBefore: chanceFits(estimateOf(join, side, shapes[0] as JoinShape, first), settings.staticThreshold),
      fitsAfter: isAdaptive ? chanceFitsAfter(evidence, settings) : undefined,
      hashBySize: chanceHashedBySize(sizeOf(side), sizeOf(opposite(side)), settings),
    };
  });
  const leftShuffleIsSmaller = converts ? chanceLeftShuffleIsSmaller(join) : undefined;
  return {
    shapes,
    left,
    right,
    leftShuffleIsSmaller,
    leftIsSmaller: chanceLeftIsSmaller(sizeOf("left"), sizeOf("right")),
  };
}
