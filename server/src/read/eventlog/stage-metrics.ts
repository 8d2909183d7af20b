// From the metrics of an exchange and its readers to the fields of a `stage` line.
import { groupBy } from "../../text/group-by";
import type { StageFields, StageLine } from "../annotations/stage-line";
import { readPartitioning } from "../plan/exchange";
import { exactly, type Bounds } from "../plan/statistics";
import type { MeasuredPlan } from "./measured-plan";
import { EXCHANGE_METRICS } from "./metric-names";
import { firstBelow, type LoggedOperator } from "./plan-tree";
import type { ShuffleRead } from "./shuffle-reads";
import { largestOf, sumOf } from "./spark-stage";

/** Spark rounds each block's size up by at most a tenth, or averages the small ones down by less. */
const BLOCK_SIZE_ERROR = { down: 0.9, up: 1.1 };
/** Above this, Spark records an average for most blocks, so the bytes that a task read are not what AQE saw. */
const MOST_PARTITIONS_SIZED = 2000;

interface Written {
  readonly partitions: number;
  readonly rows: number;
  readonly bytes: number;
  readonly isRange: boolean;
}

/** Where the two disagree, the upper bound holds. */
const between = (min: number, max: number): Bounds => ({ min: Math.min(min, max), max });

const within = (a: Bounds, b: Partial<Bounds>): Bounds =>
  between(Math.max(a.min, b.min ?? 0), Math.min(a.max, b.max ?? Infinity));

function nonEmptyBy(read: ShuffleRead | undefined, { rows }: Written): Partial<Bounds> {
  if (!read || read.share === "split") return {};
  const readers = Object.keys(read.rows).length;
  // A join may stop before it has read all.
  if (read.share === "whole" || sumOf(read.rows) !== rows) return { min: readers };
  return { min: readers, max: read.partitions - (read.tasks - readers) };
}

function largestBy(read: ShuffleRead | undefined, { partitions, bytes }: Written): Partial<Bounds> {
  if (!read || read.share === "split" || partitions > MOST_PARTITIONS_SIZED || sumOf(read.bytes) !== bytes) return {};
  const most = largestOf(read.bytes);
  const longestRun = read.share === "whole" ? partitions : partitions - read.tasks + 1;
  return { min: Math.floor((BLOCK_SIZE_ERROR.down * most) / longestRun), max: Math.ceil(BLOCK_SIZE_ERROR.up * most) };
}

function partitionFields(
  { consumer }: LoggedOperator,
  written: Written,
  read: ShuffleRead | undefined,
  plan: MeasuredPlan,
): StageFields {
  const { partitions, rows, bytes } = written;
  // Split or local reads are no runs of whole partitions, so their sizes bound nothing.
  const sizes = /^\w+ coalesced$/.test(consumer?.line ?? "") ? consumer?.metrics.get("partition data size") : undefined;
  const merged = plan.metrics.onDriver.get(sizes);
  const empty = plan.onDriver(consumer, "number of empty partitions");
  const most = Math.min(partitions - (empty ?? 0), rows);
  // A range shuffle of few keys has fewer partitions than it prints.
  const nonEmpty =
    empty === undefined || written.isRange
      ? within(between(merged?.aboveZero ?? 1, most), nonEmptyBy(read, written))
      : exactly(partitions - empty);
  const largest = between(
    Math.floor((BLOCK_SIZE_ERROR.down * bytes) / Math.max(1, nonEmpty.max)),
    Math.min(Math.ceil(BLOCK_SIZE_ERROR.up * bytes), merged?.largest ?? Infinity),
  );
  return { nonEmptyPartitions: nonEmpty, maxPartitionBytes: within(largest, largestBy(read, written)) };
}

/** The shuffle stages that finished. */
export function measuredStages(
  plan: MeasuredPlan,
  reads: ReadonlyMap<LoggedOperator | undefined, ShuffleRead>,
  startTime: number,
): StageLine[] {
  const lines = plan.operators.flatMap((stage) => {
    const id = stage.isRepeat ? undefined : /^ShuffleQueryStage (\d+)/.exec(stage.line)?.[1];
    const exchange = firstBelow(stage.inputs[0], ({ kind }) => kind === "reused-exchange");
    if (id === undefined || !exchange) return [];
    const { partitions, planId } = readPartitioning(exchange.line);
    const [size, rows, bytes] = EXCHANGE_METRICS.map((name) => plan.metrics.totals.get(exchange.metrics.get(name)));
    if (!size || !rows || planId === undefined) return [];
    const isRange = exchange.line.includes("rangepartitioning(");
    const written = partitions &&
      bytes &&
      rows.value > 0 && { partitions, rows: rows.value, bytes: bytes.value, isRange };
    const fields: StageFields = {
      sizeInBytes: exactly(size.value),
      rowCount: exactly(rows.value),
      ...(written && partitionFields(stage, written, reads.get(exchange), plan)),
      ...(size.time !== undefined && size.time >= startTime && { finishedAtMs: exactly(size.time - startTime) }),
    };
    return [{ stage: Number(id), planId, fields }];
  });
  // A stage is listed once for each operator that reads it.
  return [...groupBy(lines, (line) => JSON.stringify(line)).values()].flatMap((same) => same.slice(0, 1));
}
