// A side's size in two runs, like with like: a hash table's size is not a shuffle's.

import { isBroadcast, type Side } from "../../../../shared/src/joins";
import type { Size } from "../../infer/sizes";
import { middle } from "../../read/plan/statistics";
import type { JoinReport } from "../model";
import { earlierSide, type Change, type SizeChange } from "./model";
import { isPlannedBroadcast } from "./strategy";

/** A side that one run broadcast, and the other did not, or only later. */
export interface Broadcast {
  readonly sender: JoinReport;
  readonly side: Side;
  readonly other: JoinReport;
  readonly otherSide: Side;
  readonly sides: Change<Side>;
  readonly isPlanned: boolean;
}

export function broadcastsIn({ before, after }: Change<JoinReport>, isSwapped: boolean): Broadcast[] {
  return [before, after].flatMap((sender) => {
    const other = sender === before ? after : before;
    const { strategy, buildSide: side } = sender.choice;
    const isPlanned = isPlannedBroadcast(sender);
    // What is planned as a broadcast never comes before AQE.
    if (!side || !isBroadcast(strategy) || (!isPlanned && isPlannedBroadcast(other))) return [];
    const otherSide = earlierSide(isSwapped, side);
    const sides = sender === before ? { before: side, after: otherSide } : { before: otherSide, after: side };
    return { sender, side, other, otherSide, sides, isPlanned };
  });
}

export function sizesOf(join: JoinReport, side: Side): Record<SizeChange["basis"], number | undefined> {
  const { basis, bytes } = join[side].size;
  const sizeIf = (wanted: Size["basis"]): number | undefined => (basis === wanted ? middle(bytes) : undefined);
  return {
    shuffle: sizeIf("measured"),
    estimate: sizeIf("estimate"),
    // A side that is itself a join holds more or less than its files.
    files: join[side].tables.length === 1 ? join.measured[`${side}FileBytes`] : undefined,
    "hash-table": sizeIf("hash-table"),
  };
}

/** By the first of `bases` that both runs have. */
export function sizeChange(
  { before, after }: Change<JoinReport>,
  sides: Change<Side>,
  bases: readonly SizeChange["basis"][] = ["shuffle", "estimate", "files", "hash-table"],
): SizeChange | undefined {
  const [earlier, later] = [sizesOf(before, sides.before), sizesOf(after, sides.after)];
  return bases.flatMap((basis) => {
    const sizes = { before: earlier[basis], after: later[basis] };
    return sizes.before !== undefined && sizes.after !== undefined
      ? [{ basis, before: sizes.before, after: sizes.after }]
      : [];
  })[0];
}
