// A join's strategy as it was first planned and as it ended, and what each costs.

import { isBroadcast, type Strategy, type UserHint } from "../../../../shared/src/joins";
import type { JoinReport } from "../model";
import type { Change } from "./model";

/** The higher, the more it moves and compares. */
export const COST = { plannedBroadcast: 0, lateBroadcast: 1, shuffle: 2, nestedLoop: 3, cartesian: 4 } as const;

/** AQE can turn a shuffle join into a broadcast, but the shuffles have then been paid for. */
export const isPlannedBroadcast = ({ choice, initial, left, right }: JoinReport): boolean =>
  isBroadcast(choice.strategy) &&
  (initial ? isBroadcast(initial.choice.strategy) : ![left, right].some(({ stage }) => stage?.isPlanners));

export const firstStrategyOf = (join: JoinReport): Strategy =>
  join.initial?.choice.strategy ??
  (join.choice.strategy === "broadcast-hash" && !isPlannedBroadcast(join) ? "sort-merge" : join.choice.strategy);

export const haveSameFirstPlan = ({ before, after }: Change<JoinReport>): boolean =>
  firstStrategyOf(before) === firstStrategyOf(after);

/** AQE can no longer change it. */
export const isFinal = ({ phase }: JoinReport): boolean => phase === "settled" || phase === "static";

function costOf(strategy: Strategy): number {
  if (strategy === "cartesian") return COST.cartesian;
  if (strategy === "broadcast-nested-loop") return COST.nestedLoop;
  return strategy === "broadcast-hash" ? COST.plannedBroadcast : COST.shuffle;
}

export const costClassOf = (join: JoinReport): number =>
  join.choice.strategy === "broadcast-hash" && !isPlannedBroadcast(join)
    ? COST.lateBroadcast
    : costOf(join.choice.strategy);

/** A plan that has yet to finish is compared with the other run's first plan. */
export function isSlower(one: JoinReport, other: JoinReport): boolean {
  if ([one, other].some(({ choice }) => choice.strategy === "unknown")) return false;
  return isFinal(one) && isFinal(other)
    ? costClassOf(one) > costClassOf(other)
    : costOf(firstStrategyOf(one)) > costOf(firstStrategyOf(other));
}

/** Whether a join is what the hint asks for. */
export const OBEYS: Readonly<Record<UserHint, (join: JoinReport) => boolean>> = {
  BROADCAST: isPlannedBroadcast,
  MERGE: ({ choice }) => choice.strategy === "sort-merge",
  SHUFFLE_HASH: ({ choice }) => choice.strategy === "shuffled-hash",
  SHUFFLE_REPLICATE_NL: ({ choice }) => choice.strategy === "cartesian",
};

/** The user's hint that it follows. One that Spark ignored explains nothing. */
export const obeyedHintOf = (join: JoinReport): UserHint | undefined =>
  [join.left.userHint, join.right.userHint].find((hint) => hint && OBEYS[hint](join));
