// Whether a side is the larger one, by the best evidence that the two sides have in common.

import { bySide, opposite, SIDES, type Side } from "../../../shared/src/joins";
import { isBounded } from "../read/plan/statistics";
import type { JoinEvidence } from "./evidence/joins";
import { rowsInto } from "./flow";
import { sizeOf, type Size } from "./sizes";

/** A row in memory takes at least a word for its null flags and one for a column. */
const LEAST_ROW_BYTES = 16;

const hasOwnSize = ({ basis }: Size): boolean => basis === "measured" || basis === "estimate";

export function leastBytesOf(join: JoinEvidence, side: Side): number {
  const size = sizeOf(join[side]);
  return isBounded(size.bytes) ? size.bytes.min : rowsInto(join, side).min * LEAST_ROW_BYTES;
}

/** True also where the side may well be the larger. False where nothing at all tells the sides apart. */
export function mayBeLarger(join: JoinEvidence, side: Side): boolean {
  const other = opposite(side);
  const sizes = bySide((each) => sizeOf(join[each]));
  if (SIDES.every((each) => hasOwnSize(sizes[each]))) return sizes[side].bytes.min > sizes[other].bytes.max;

  const rows = bySide((each) => rowsInto(join, each));
  if (SIDES.every((each) => isBounded(rows[each]))) return rows[side].min > rows[other].max;

  // Spark, or the query's author, found the side that is built to be the small one.
  if (join.choice.buildSide) return join.choice.buildSide === other;

  const [ownFiles, otherFiles] = [join.measured[`${side}FileBytes`], join.measured[`${other}FileBytes`]];
  const isJoined = (each: Side): boolean => join[each].sources.length > 1;
  if (ownFiles !== undefined && otherFiles !== undefined) return ownFiles > otherFiles || isJoined(side);

  // A table that is joined with itself is seldom unique on the key, so its inputs bound nothing.
  const names = join[side].sources.flatMap((source) => source?.name ?? []);
  if (!hasOwnSize(sizes[side]) && new Set(names).size < names.length) return true;

  // A side without a size is taken to be as large as the largest shuffle that feeds it.
  const likely = bySide((each) => (hasOwnSize(sizes[each]) ? sizes[each].bytes.max : join[each].largestInput));
  if (likely[side] !== undefined && likely[other] !== undefined) return likely[side] > likely[other];
  if (likely[side] === undefined && likely[other] !== undefined) return true;
  return likely[side] === undefined && isJoined(side) && !isJoined(other);
}
