// From the metrics of an exchange and its reader to the fields of a `stage` line.
import type { StageFields, StageLine } from "../annotations/stage-line";
import { readPartitioning, type Exchange } from "../plan/exchange";
import { exactly, type Bounds } from "../plan/statistics";
import { asInteger, asObjects, asText, type JsonObject } from "./json";

export const EXCHANGE_METRICS: readonly string[] = ["data size", "shuffle records written", "shuffle bytes written"];

/** Spark rounds each block's size up by at most a tenth, or averages the small ones down by less. */
const BLOCK_SIZE_ERROR = { down: 0.9, up: 1.1 };

/** Keyed by accumulator. */
export interface Metrics {
  readonly totals: Map<number | undefined, { readonly value: number; readonly time: number | undefined }>;
  /** The driver reports a list of values, such as one size for each partition read. */
  readonly onDriver: Map<number | undefined, { readonly largest: number; readonly aboveZero: number }>;
}

/** A shuffle stage, with the accumulators that describe it. */
export interface LoggedStage {
  readonly id: number;
  readonly exchange: Exchange;
  readonly totals: readonly (number | undefined)[];
  readonly emptyPartitions: number | undefined;
  readonly mergedSizes: number | undefined;
}

const metricOf = (node: JsonObject | undefined, name: string): number | undefined =>
  asInteger(asObjects(node?.metrics).find((metric) => metric.name === name)?.accumulatorId);
const lineOf = (node: JsonObject | undefined): string => asText(node?.simpleString) ?? "";
const isReused = (node: JsonObject | undefined): boolean => node?.nodeName === "ReusedExchange";

/** `root` is the `sparkPlanInfo` of an SQL event. */
export function stagesIn(root: JsonObject): LoggedStage[] {
  const stages: LoggedStage[] = [];
  const pending: [node: JsonObject, parent?: JsonObject][] = [[root]];
  for (let next; (next = pending.pop());) {
    const [node, parent] = next;
    const children = asObjects(node.children);
    // What a reused exchange repeats is listed where it first ran.
    if (!isReused(node)) for (const child of children) pending.push([child, node]);
    const id = /^ShuffleQueryStage (\d+)/.exec(lineOf(node))?.[1];
    const [below] = children;
    const exchange = isReused(below) ? asObjects(below?.children)[0] : below;
    if (id === undefined || !exchange) continue;
    // Split or local reads are no runs of whole partitions, so their sizes bound nothing.
    const isMerged = /^\w+ coalesced$/.test(lineOf(parent));
    stages.push({
      id: Number(id),
      exchange: readPartitioning(lineOf(exchange)),
      totals: EXCHANGE_METRICS.map((name) => metricOf(exchange, name)),
      emptyPartitions: metricOf(parent, "number of empty partitions"),
      mergedSizes: isMerged ? metricOf(parent, "partition data size") : undefined,
    });
  }
  return stages;
}

/** Where the two disagree, the upper bound holds. */
const between = (min: number, max: number): Bounds => ({ min: Math.min(min, max), max });

/** Undefined for a stage that did not finish. */
export function measuredStage(
  { id, exchange, totals, emptyPartitions, mergedSizes }: LoggedStage,
  metrics: Metrics,
  startTime: number,
): StageLine | undefined {
  const { partitions, planId } = exchange;
  const [size, rows, written] = totals.map((accumulator) => metrics.totals.get(accumulator));
  if (!size || !rows || planId === undefined) return undefined;
  const fields: StageFields = { sizeInBytes: exactly(size.value), rowCount: exactly(rows.value) };
  const merged = metrics.onDriver.get(mergedSizes);
  const empty = metrics.onDriver.get(emptyPartitions)?.largest;
  if (partitions !== undefined && written && rows.value > 0) {
    const nonEmpty =
      empty === undefined
        ? between(merged?.aboveZero ?? 1, Math.min(partitions, rows.value))
        : exactly(partitions - empty);
    fields.nonEmptyPartitions = nonEmpty;
    fields.maxPartitionBytes = between(
      Math.floor((BLOCK_SIZE_ERROR.down * written.value) / Math.max(1, nonEmpty.max)),
      Math.min(Math.ceil(BLOCK_SIZE_ERROR.up * written.value), merged?.largest ?? Infinity),
    );
  }
  if (size.time !== undefined && size.time >= startTime) fields.finishedAtMs = exactly(size.time - startTime);
  return { stage: id, planId, fields };
}
