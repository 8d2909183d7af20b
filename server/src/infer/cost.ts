// What a join's stage cost. Spark times stages, so the joins of one stage share its time and we do not divide it.

import { groupBy } from "../text/group-by";
import type { JoinEvidence } from "./evidence/joins";

export interface Cost {
  readonly taskMs: number;
  /** Of the query's task time, from 0 to 1. */
  readonly share: number;
  /** How many other joins ran in the same stage. */
  readonly sharedWith: number;
}

/** In the order of `joins`. */
export function costsOf(joins: readonly JoinEvidence[]): (Cost | undefined)[] {
  const byStage = groupBy(joins, ({ measured }) => measured.sparkStage);
  return joins.map(({ measured: { taskMs, queryTaskMs, sparkStage } }) => {
    if (taskMs === undefined || !queryTaskMs) return undefined;
    const sharedWith = sparkStage === undefined ? 0 : (byStage.get(sparkStage)?.length ?? 1) - 1;
    return { taskMs, share: Math.min(1, taskMs / queryTaskMs), sharedWith };
  });
}
