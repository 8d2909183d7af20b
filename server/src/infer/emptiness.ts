// When a side counts as mostly empty, in partitions.
import { opposite, type Side } from "../../../shared/src/joins";
import { demotingSide, isMostlyEmpty } from "../../../shared/src/selection";
import type { Settings } from "../../../shared/src/settings";
import type { JoinEvidence } from "./evidence/joins";
import { shapesOf } from "./verdict/questions";

/** The side whose emptiness demotes `side`. */
export function emptySideFor(join: JoinEvidence, side: Side): Side | undefined {
  const [shape] = shapesOf(join);
  const by = shape && demotingSide(shape, side);
  return by && (by === "own" ? side : opposite(side));
}

/** The fewest partitions with data that are not "mostly empty". */
export function fewestThatIsFull(partitions: number, settings: Settings): number {
  const estimate = Math.ceil(partitions * settings.ratio);
  return (
    [estimate - 1, estimate].find((count) => count > 0 && !isMostlyEmpty(count, partitions, settings)) ?? estimate + 1
  );
}
