// Spark 4.3 hashes a side with small partitions after the planner has chosen, so every broadcast comes first.

import { type BySide, type JoinShape, type Side, SIDES, canHash } from "./joins";
import type { Decision } from "./planner";
import { CONVERSION_SINCE } from "./version";

/** `isSmall` is true of a finished shuffle whose partitions are all small. `smaller` goes by the partitions' bytes. */
export function convert(decision: Decision, shape: JoinShape, isSmall: BySide<boolean>, smaller: Side): Decision {
  if (shape.version < CONVERSION_SINCE || decision.step !== "sort-merge" || shape.keys !== "equality") return decision;
  const [only, other] = SIDES.filter((side) => isSmall[side] && canHash(shape, side));
  return only ? { step: "hash-preferred", strategy: "shuffled-hash", buildSide: other ? smaller : only } : decision;
}
