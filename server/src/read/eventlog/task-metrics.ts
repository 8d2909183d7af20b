// What the tasks of one execution measured. Spark's own totals count a partition each time that it runs.
import { asInteger, asObject, asObjects, asText, type JsonObject } from "./json";

interface Updates {
  /** The last successful one of each. Sparse, since Spark leaves out a zero. */
  readonly byPartition: number[];
  /** With the repeats, as Spark counts. */
  sumOfAll: number;
}

const attemptOf = (stageOrTask: JsonObject): string =>
  [stageOrTask["Stage ID"], stageOrTask["Stage Attempt ID"]].map(asInteger).join(".");

export class TaskMetrics {
  private readonly accumulators = new Map<number, Updates>();
  /** The stage attempts that run every partition. */
  private readonly wholeAttempts = new Set<string>();

  /** `names` are those of the metrics to keep. An id cannot tell, since a task may end before its plan is logged. */
  constructor(private readonly names: readonly string[]) {}

  /** `stage` is the `Stage Info` of a stage that is submitted. */
  startStage(stage: JsonObject): void {
    const partitions = asObjects(stage["RDD Info"])[0]?.["Number of Partitions"];
    if (partitions === stage["Number of Tasks"]) this.wholeAttempts.add(attemptOf(stage));
  }

  endTask(event: JsonObject): void {
    if (asObject(event["Task End Reason"]).Reason !== "Success") return;
    const task = asObject(event["Task Info"]);
    // Before 3.3 a task has only its place in the attempt, which is its partition if none was left out.
    const partition = asInteger(task["Partition ID"] ?? (this.wholeAttempts.has(attemptOf(event)) && task.Index));
    if (partition === undefined || partition < 0) return;
    for (const { ID, Name, Update } of asObjects(task.Accumulables)) {
      if (!this.names.includes(asText(Name) ?? "")) continue;
      const [id, value] = [asInteger(ID), asInteger(Update)];
      if (id === undefined || value === undefined) continue;
      const updates = this.accumulators.get(id) ?? { byPartition: [], sumOfAll: 0 };
      this.accumulators.set(id, updates);
      updates.byPartition[partition] = value;
      updates.sumOfAll += value;
    }
  }

  /** Counts each partition once. Undefined unless the tasks that were read account for all of Spark's total. */
  total(accumulator: number, sparkTotal: number): number | undefined {
    const updates = this.accumulators.get(accumulator);
    if (updates?.sumOfAll !== sparkTotal) return undefined;
    return Object.values(updates.byPartition).reduce((sum, value) => sum + value, 0);
  }
}
