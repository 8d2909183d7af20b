import type { Settings } from "../../../shared/src/settings";
import { skewLimit } from "../../../shared/src/skew";
import { fewestThatIsFull } from "../infer/emptiness";
import { medianOf, type Stage } from "../infer/evidence/stages";
import type { StageReport } from "./model";
import type { Placing } from "./placing";

export function reportStage(stage: Stage, settings: Settings, placing: Placing): StageReport {
  const { id, node, partitions, nonEmpty, largest, runs, stated } = stage;
  return {
    id,
    operator: node.index,
    at: placing.place(node),
    partitions,
    isPlanners: stage.exchange?.origin === "planner",
    nonEmpty,
    fullFrom: partitions && fewestThatIsFull(partitions, settings),
    isNonEmptyStated: (runs ?? stated.nonEmptyPartitions) !== undefined,
    largest,
    isLargestStated: (runs ?? stated.maxPartitionBytes) !== undefined,
    sizes: runs && partitions ? { runs, skewedAbove: skewLimit(medianOf(runs, partitions), settings) } : undefined,
  };
}
