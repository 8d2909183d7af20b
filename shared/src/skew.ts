import { isInnerLike, type JoinType, type Side } from "./joins";
import type { Settings } from "./settings";

/** With more partitions than this, Spark records the average size for every block that is not huge. */
export const MOST_EXACT_PARTITIONS = 2000;

const HASH_SEED = 42;

/** A NULL hashes to the seed, so this is where the NULLs of a one-column key land. */
export const partitionOfNulls = (partitions: number): number => HASH_SEED % partitions;

/** A partition larger than this is skewed. */
export function skewLimit(medianPartition: number, { skewThreshold, skewFactor }: Settings): number {
  return Math.max(skewThreshold, Math.max(1, medianPartition) * skewFactor);
}

/** Splitting one side repeats the other, which must not repeat rows that the join preserves. */
export function canSplit(type: JoinType, side: Side): boolean {
  if (isInnerLike(type)) return true;
  return side === "right" ? type === "RightOuter" : type === "LeftOuter" || type === "LeftSemi" || type === "LeftAnti";
}
