// What each task read of a shuffle, and which of its partitions that was.
import { groupBy } from "../../text/group-by";
import { readPartitioning } from "../plan/exchange";
import { exactly, type Bounds } from "../plan/statistics";
import type { MeasuredPlan } from "./measured-plan";
import { BYTES_READ, ROWS_READ } from "./metric-names";
import { firstAbove, type LoggedOperator } from "./plan-tree";
import { largestOf, sumOf, type PerTask, type SparkStage } from "./spark-stage";

export interface ShuffleRead {
  readonly rows: PerTask;
  readonly bytes: PerTask;
  readonly partitions: number;
  readonly tasks: number;
  /**
   * `one`: task n read partition n. `run`: each read a run of partitions, in order. `whole`: each read whole partitions.
   * `split`: several may have read the same one.
   */
  readonly share: "one" | "run" | "whole" | "split";
}

/** These number a stage's tasks otherwise than their input does. */
const renumbers = ({ kind, name }: LoggedOperator): boolean =>
  kind === "union" || /^(Coalesce|BroadcastNestedLoopJoin)$/.test(name);

function readerOf(exchange: LoggedOperator): string {
  const above = firstAbove(exchange, ({ kind }) => kind === "reused-exchange" || kind === "shuffle-stage");
  return above?.kind === "shuffle-read" ? above.line : "";
}

const isRenumbered = (exchange: LoggedOperator, plan: MeasuredPlan): boolean => {
  const isInStage = (operator: LoggedOperator): boolean => plan.stageOf(operator) === plan.stageOf(exchange);
  const found = firstAbove(exchange, (operator) => isInStage(operator) && !renumbers(operator));
  return found !== undefined && isInStage(found);
};

/** `readers` are the places where `stage` reads one exchange. They share its accumulators. */
function readBy(stage: SparkStage, readers: readonly LoggedOperator[], plan: MeasuredPlan): ShuffleRead | undefined {
  const [exchange] = readers as [LoggedOperator];
  const { partitions, isBroadcast } = readPartitioning(exchange.line);
  const reader = readers.map(readerOf).join(" ");
  const isUnderCartesian = readers.some((each) => plan.isUnderCartesian(each));
  if (!stage.isFinished || !partitions || isBroadcast || isUnderCartesian || /local/.test(reader)) return undefined;
  const isSplit = /skewed/.test(reader);
  const isInOrder = !readers.some((each) => isRenumbered(each, plan));
  const updatesOf = (metric: string): PerTask => stage.updatesOf(exchange.metrics.get(metric));
  const rows = updatesOf(ROWS_READ);
  // The two sides of a self-join read the same, if each reads all.
  const areAlike = !isSplit && isInOrder && sumOf(rows) === readers.length * (plan.rowsOf(exchange) ?? NaN);
  if (readers.length > 1 && !areAlike) return undefined;
  const bytes: number[] = [];
  for (const metric of BYTES_READ)
    updatesOf(metric).forEach((value, task) => (bytes[task] = (bytes[task] ?? 0) + value / readers.length));
  const each = rows.map((value) => Math.ceil(value / readers.length));
  const tasks = stage.partitions ?? 0;
  const share = isSplit ? "split" : !isInOrder || tasks > partitions ? "whole" : tasks === partitions ? "one" : "run";
  return { rows: each, bytes, partitions, tasks, share };
}

/** By exchange. A local read is left out: its tasks follow the writers, whatever the keys. */
export function shuffleReadsIn(plan: MeasuredPlan): Map<LoggedOperator | undefined, ShuffleRead> {
  const reads = new Map<LoggedOperator | undefined, ShuffleRead>();
  const exchanges = plan.operators.filter(
    ({ name, metrics, consumer, isRepeat }) =>
      name === "Exchange" && metrics.has(ROWS_READ) && !(consumer?.isRepeat ?? isRepeat),
  );
  for (const [stage, own] of groupBy(exchanges, (exchange) => plan.stageOf(exchange)))
    for (const readers of groupBy(own, ({ metrics }) => metrics.get(ROWS_READ)).values()) {
      const read = stage && readBy(stage, readers, plan);
      if (read) for (const reader of readers) reads.set(reader, read);
    }
  return reads;
}

/** With fewer rows in a partition, their number says little about how many partitions a task read. */
const EVEN_FROM_ROWS = 50;
/** The share of all partitions that is added at each end of an estimate. */
const PADDING = 0.05;

/** The partitions that the task with the most rows may have read. */
export function heavyPartitionOf({ rows, partitions, tasks, share }: ShuffleRead): Bounds | undefined {
  const most = largestOf(rows);
  const heavy = rows.indexOf(most);
  if (heavy < 0 || share === "split" || share === "whole") return undefined;
  if (share === "one") return exactly(heavy);
  // Every other task has a partition at least.
  const sure = { min: heavy, max: partitions - (tasks - heavy) };
  const others = rows.filter((_, task) => task !== heavy);
  if (sumOf(others) < EVEN_FROM_ROWS * partitions || others.length < tasks - 1) return sure;
  // Hashing spreads the other keys evenly, so the rows before and after the task say where it lies. AQE merges into an
  // oversized partition only what is too small to be a task: a run on each side.
  const isOversized = others.length > 1 && most > 2 * largestOf(others);
  const own = isOversized ? 2 * others.reduce((a, b) => Math.min(a, b)) : most;
  const before = sumOf(rows.slice(0, heavy));
  const all = sumOf(others) + own;
  const min = Math.max(sure.min, Math.floor(partitions * (before / all - PADDING)));
  const max = Math.min(sure.max, Math.ceil(partitions * ((before + own) / all + PADDING)));
  return min <= max ? { min, max } : sure;
}
