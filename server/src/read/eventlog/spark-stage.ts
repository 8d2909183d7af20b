// The tasks that computed one RDD. Spark may spread them over several attempts and stage ids.
import { asInteger, asList, asObjects, asText, type JsonObject } from "./json";
import { KEPT_PER_TASK } from "./metric-names";
import type { TaskEnd } from "./task-end";

/** By partition. Sparse, since Spark leaves out a zero. */
export type PerTask = readonly number[];

const NANOS_A_MS = 1e6;

export const sumOf = (values: PerTask): number => values.reduce((sum, value) => sum + value, 0);
export const largestOf = (values: PerTask): number => values.reduce((a, b) => Math.max(a, b), 0);

/** How often a cartesian product runs its left and its right input: once for each partition of the other. */
function cartesianRunsIn(rdds: readonly JsonObject[]): (number | undefined)[][] {
  const partitionsOf = (id: unknown): number | undefined =>
    asInteger(rdds.find((rdd) => rdd["RDD ID"] === id)?.["Number of Partitions"]);
  return rdds
    .filter(({ Name }) => asText(Name)?.endsWith("CartesianRDD"))
    .map((rdd) => asList(rdd["Parent IDs"]).map(partitionsOf).reverse());
}

export class SparkStage {
  readonly id: number | undefined;
  readonly partitions: number | undefined;
  /** One entry for each cartesian product in it. */
  readonly cartesianRuns: readonly (readonly (number | undefined)[])[];
  /** Of each partition's last successful task, like the updates. */
  readonly runMs: number[] = [];
  readonly cpuMs: number[] = [];
  readonly spillBytes: number[] = [];
  /** The name of every SQL accumulator that its tasks updated. */
  readonly updated = new Map<number, string>();
  tasksDone = 0;
  tasksSubmitted = 0;

  private readonly updates = new Map<number | undefined, number[]>();
  private returnsResult = false;

  /** `info` is the `Stage Info` of its first submission. */
  constructor(info: JsonObject) {
    const rdds = asObjects(info["RDD Info"]);
    this.id = asInteger(info["Stage ID"]);
    this.partitions = asInteger(rdds[0]?.["Number of Partitions"]);
    this.cartesianRuns = cartesianRunsIn(rdds);
  }

  /** `show` and `take` ask for only as many partitions as they need. */
  get isFinished(): boolean {
    return this.tasksDone === this.partitions || (this.returnsResult && this.tasksDone === this.tasksSubmitted);
  }

  updatesOf(accumulator: number | undefined): PerTask {
    return this.updates.get(accumulator) ?? [];
  }

  /** `info` is the `Stage Info` of an attempt that has ended. */
  endAttempt(info: JsonObject): void {
    if (this.tasksDone === 0) return;
    for (const { ID, Name } of asObjects(info.Accumulables)) this.noteUpdate(asInteger(ID), asText(Name));
  }

  addTask(partition: number, task: TaskEnd): void {
    this.returnsResult = task.returnsResult;
    if (this.runMs[partition] === undefined) this.tasksDone++;
    this.runMs[partition] = task.runMs;
    this.cpuMs[partition] = Math.round(task.cpuNanos / NANOS_A_MS);
    this.spillBytes[partition] = task.spillBytes;
    for (const { id, name, value } of task.updates) {
      if (!this.updated.has(id)) this.noteUpdate(id, name);
      if (value === undefined || value <= 0 || !KEPT_PER_TASK.has(name)) continue;
      let updates = this.updates.get(id);
      if (!updates) this.updates.set(id, (updates = []));
      updates[partition] = value;
    }
  }

  private noteUpdate(id: number | undefined, name: string | undefined): void {
    if (id !== undefined && name !== undefined && !name.startsWith("internal.")) this.updated.set(id, name);
  }
}
