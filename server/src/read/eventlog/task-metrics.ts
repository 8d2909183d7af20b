// What the tasks of one execution measured. Spark's own totals count a partition each time that it runs.
import { asInteger, asObjects, type JsonObject } from "./json";
import { SparkStage, sumOf } from "./spark-stage";
import type { TaskEnd } from "./task-end";

interface Updates {
  /** The last successful one of each. Sparse, since Spark leaves out a zero. */
  readonly byPartition: number[];
  /** With the repeats, as Spark counts. */
  sumOfAll: number;
}

/** Far beyond any real stage. A larger number is damage, and each sum would count up to it. */
const MOST_PARTITIONS = 2 ** 22;

const attemptKey = (stageId: number | undefined, attemptId: number | undefined): string => `${stageId}.${attemptId}`;
const attemptOf = (stage: JsonObject): string =>
  attemptKey(asInteger(stage["Stage ID"]), asInteger(stage["Stage Attempt ID"]));

interface Attempt {
  readonly stage: SparkStage;
  /** It runs every partition. */
  readonly isWhole: boolean;
  /** The tasks that were submitted for the same RDD before it. Undefined for a retry. */
  readonly tasksBefore: number | undefined;
}

/** Before 3.3 a task has only its place in the attempt. `take` works through the partitions in order. */
function partitionByIndex({ index, returnsResult }: TaskEnd, { isWhole, tasksBefore }: Attempt): number | undefined {
  if (isWhole || index === undefined) return index;
  return returnsResult && tasksBefore !== undefined ? tasksBefore + index : undefined;
}

export class TaskMetrics {
  private readonly accumulators = new Map<number | undefined, Updates>();
  private readonly attempts = new Map<string, Attempt>();
  private readonly byRdd = new Map<number | string, SparkStage>();

  /** `names` are those of the metrics to keep. An id cannot tell, since a task may end before its plan is logged. */
  constructor(private readonly names: readonly string[]) {}

  /** In the order in which they were submitted. */
  get stages(): SparkStage[] {
    return [...this.byRdd.values()];
  }

  /** `info` is the `Stage Info` of a stage that is submitted. */
  startStage(info: JsonObject): void {
    const rdd = asInteger(asObjects(info["RDD Info"])[0]?.["RDD ID"]) ?? `stage ${asInteger(info["Stage ID"])}`;
    const stage = this.byRdd.get(rdd) ?? new SparkStage(info);
    const tasks = asInteger(info["Number of Tasks"]);
    const tasksBefore = info["Stage Attempt ID"] ? undefined : stage.tasksSubmitted;
    this.byRdd.set(rdd, stage);
    this.attempts.set(attemptOf(info), { stage, isWhole: tasks === stage.partitions, tasksBefore });
    if (tasksBefore !== undefined) stage.tasksSubmitted += tasks ?? 0;
  }

  endStage(info: JsonObject): void {
    this.attempts.get(attemptOf(info))?.stage.endAttempt(info);
  }

  endTask(task: TaskEnd): void {
    const attempt = this.attempts.get(attemptKey(task.stageId, task.attemptId));
    if (!attempt) return;
    const partition = task.partition ?? partitionByIndex(task, attempt);
    if (partition === undefined || partition < 0 || partition >= MOST_PARTITIONS) return;
    attempt.stage.addTask(partition, task);
    for (const { id, name, value } of task.updates) {
      if (value === undefined || !this.names.includes(name)) continue;
      let updates = this.accumulators.get(id);
      if (!updates) this.accumulators.set(id, (updates = { byPartition: [], sumOfAll: 0 }));
      updates.byPartition[partition] = value;
      updates.sumOfAll += value;
    }
  }

  /** Counts each partition once. Undefined unless the tasks that were read account for all of Spark's total. */
  total(accumulator: number | undefined, sparkTotal: unknown): number | undefined {
    const updates = this.accumulators.get(accumulator);
    return updates && updates.sumOfAll === asInteger(sparkTotal) ? sumOf(updates.byPartition) : undefined;
  }
}
