// From the metrics of an exchange and its reader to the fields of a `stage` line.
import { readPartitioning, type Exchange } from "../plan/exchange";
import type { PlanInfo } from "./model";

export const EXCHANGE_METRICS: readonly string[] = ["data size", "shuffle records written", "shuffle bytes written"];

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

const metricOf = (node: PlanInfo | undefined, name: string): number | undefined =>
  node?.metrics?.find((metric) => metric.name === name)?.accumulatorId;

export function stagesIn(root: PlanInfo): LoggedStage[] {
  const stages: LoggedStage[] = [];
  const pending: [node: PlanInfo, parent?: PlanInfo][] = [[root]];
  for (let next; (next = pending.pop());) {
    const [node, parent] = next;
    // What a reused exchange repeats is listed where it first ran.
    if (node.nodeName !== "ReusedExchange") for (const child of node.children ?? []) pending.push([child, node]);
    const id = /^ShuffleQueryStage (\d+)/.exec(node.simpleString ?? "")?.[1];
    const below = node.children?.[0];
    const exchange = below?.nodeName === "ReusedExchange" ? below.children?.[0] : below;
    if (id === undefined || !exchange) continue;
    // Split or local reads are no runs of whole partitions, so their sizes bound nothing.
    const isMerged = /^\w+ coalesced$/.test(parent?.simpleString ?? "");
    stages.push({
      id: Number(id),
      exchange: readPartitioning(exchange.simpleString ?? ""),
      totals: EXCHANGE_METRICS.map((name) => metricOf(exchange, name)),
      emptyPartitions: metricOf(parent, "number of empty partitions"),
      mergedSizes: isMerged ? metricOf(parent, "partition data size") : undefined,
    });
  }
  return stages;
}

const range = (min: number, max: number): string => (min >= max ? String(max) : `${min}..${max}`);

/** Undefined for a stage that did not finish. */
export function stageLine(
  { id, exchange, totals, emptyPartitions, mergedSizes }: LoggedStage,
  metrics: Metrics,
  startTime: number,
): string | undefined {
  const { partitions, planId } = exchange;
  const [size, rows, written] = totals.map((accumulator) => metrics.totals.get(accumulator));
  if (!size || !rows || planId === undefined || !Number.isSafeInteger(size.value) || !Number.isSafeInteger(rows.value))
    return undefined;
  const fields = [`sizeInBytes=${size.value}`, `rowCount=${rows.value}`];
  const merged = metrics.onDriver.get(mergedSizes);
  const empty = metrics.onDriver.get(emptyPartitions)?.largest;
  if (partitions !== undefined && written && rows.value > 0) {
    const most = empty === undefined ? Math.min(partitions, rows.value) : partitions - empty;
    fields.push(`nonEmptyPartitions=${range(empty === undefined ? (merged?.aboveZero ?? 1) : most, most)}`);
    // Spark rounds each block's size up by at most a tenth, or averages the small ones down by less.
    const largest = Math.min(Math.ceil(1.1 * written.value), merged?.largest ?? Infinity);
    fields.push(`maxPartitionBytes=${range(Math.floor((0.9 * written.value) / Math.max(1, most)), largest)}`);
  }
  if (size.time !== undefined && size.time >= startTime) fields.push(`finishedAtMs=${size.time - startTime}`);
  return `-- stage ${id} [plan_id=${planId}]: ${fields.join(" ")}`;
}
