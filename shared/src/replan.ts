// AQE plans again each time stages finish, so the outcome depends on their order.
import { convert } from "./conversion";
import {
  bySide,
  isBroadcast,
  opposite,
  sameChoice,
  type JoinShape,
  type RuleHint,
  type Side,
  type UserHint,
} from "./joins";
import { planJoin, type Decision, type PlannerSide } from "./planner";
import { selectHint, type StageFacts } from "./selection";

export interface SideFacts {
  readonly userHint: UserHint | undefined;
  /** It has Spark's own NO_BROADCAST_AND_REPLICATION, as the target of a MERGE does. */
  readonly isBarred?: boolean;
  /** Undefined for a side that the rule does not see as a shuffle stage. */
  readonly stage: StageFacts | undefined;
  /** Its estimate is within the static threshold. */
  readonly fitsBefore: boolean;
  /** It is within the threshold once it has finished. */
  readonly fitsAfter: boolean;
  readonly hashBySize: boolean;
  /** It is no stage, but the conversion looks through it to a shuffle whose partitions are small. */
  readonly isSmallBelow?: boolean;
}

export interface JoinFacts {
  readonly shape: JoinShape;
  readonly left: SideFacts;
  readonly right: SideFacts;
  readonly smaller: Side;
  /** By the compressed bytes of its partitions, where that matters and may differ. */
  readonly smallerShuffle?: Side;
}

/** The sides that have finished at each new plan that AQE considers. */
export type Timeline = readonly (Side | "both")[];

export const LEFT_FIRST: Timeline = ["left", "both"];
export const RIGHT_FIRST: Timeline = ["right", "both"];
export const TOGETHER: Timeline = ["both"];
/** No new plan is adopted: AQE is off, or each new plan has more shuffles than the one in hand. */
export const NEVER: Timeline = [];
/** Runs in which AQE turned down some or all of its new plans. */
export const CUT_SHORT: readonly Timeline[] = [NEVER, ["left"], ["right"]];

export interface Outcome {
  readonly decision: Decision;
  /** The rule's hints that the planner saw when it last decided. */
  readonly left: RuleHint;
  readonly right: RuleHint;
}

/** What the rule adds to `side` given the stages that have finished. It leaves a side with a user's hint alone. */
export function ruleHint({ shape, left, right }: JoinFacts, side: Side, finished: Side | "both" = "both"): RuleHint {
  const own = side === "left" ? left : right;
  if (own.userHint || own.isBarred || (finished !== "both" && finished !== side)) return "NONE";
  const other = side === "left" ? right : left;
  return selectHint(shape, side, own.stage, finished === "both" ? other.stage : undefined);
}

function asPlannerSees(facts: SideFacts, hint: RuleHint, finished: boolean): PlannerSide {
  return {
    hint: facts.userHint ?? hint,
    fits: !facts.isBarred && (finished ? facts.fitsAfter : facts.fitsBefore),
    hashBySize: facts.hashBySize,
  };
}

export function replay(facts: JoinFacts, timeline: Timeline): Outcome {
  const { shape, smaller } = facts;
  let decision = planJoin(
    shape,
    asPlannerSees(facts.left, "NONE", false),
    asPlannerSees(facts.right, "NONE", false),
    smaller,
  );
  let left: RuleHint = "NONE";
  let right: RuleHint = "NONE";
  for (const finished of timeline) {
    // A broadcast starts at once and is never taken back.
    if (isBroadcast(decision.strategy)) break;
    const nextLeft: RuleHint = left === "NONE" ? ruleHint(facts, "left", finished) : left;
    const nextRight: RuleHint = right === "NONE" ? ruleHint(facts, "right", finished) : right;
    const planned = planJoin(
      shape,
      asPlannerSees(facts.left, nextLeft, finished !== "right"),
      asPlannerSees(facts.right, nextRight, finished !== "left"),
      smaller,
    );
    const isSmall = bySide(
      (side) => finished !== opposite(side) && (facts[side].stage?.allSmall ?? facts[side].isSmallBelow ?? false),
    );
    const next = convert(planned, shape, isSmall, facts.smallerShuffle ?? smaller);
    // A hint that changed the plan stays. One that did not is worked out again next time.
    if (finished === "both" || !sameChoice(next, decision)) {
      decision = next;
      left = nextLeft;
      right = nextRight;
    }
  }
  return { decision, left, right };
}
