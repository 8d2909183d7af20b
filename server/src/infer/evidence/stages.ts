// What is known of each shuffle stage, as bounds.
import type { Located, Problem } from "../../read/annotations/ownership";
import type { PartitionRun, StageFields, StageLine } from "../../read/annotations/stage-line";
import { argumentsOf, inlineText } from "../../read/plan/details";
import { readExchange, type Exchange } from "../../read/plan/exchange";
import { onlyInputOf, type Plan, type PlanNode } from "../../read/plan/model";
import {
  exactly,
  NO_STATISTICS,
  readStatistics,
  UNBOUNDED,
  type Bounds,
  type Statistics,
} from "../../read/plan/statistics";
import type { Mistake } from "../../read/annotations/mistakes";
import { groupBy } from "../../text/group-by";

export interface Stage {
  /** The `ShuffleQueryStage`, or the exchange that has not become one. */
  readonly node: PlanNode;
  readonly id: number | undefined;
  readonly exchange: Exchange | undefined;
  readonly partitions: number | undefined;
  readonly bytes: Bounds;
  readonly rows: Bounds;
  readonly nonEmpty: Bounds;
  readonly largest: Bounds;
  /** The size of every partition, from a `stage` line. */
  readonly runs: readonly PartitionRun[] | undefined;
  /** What a `stage` line states; every other bound follows from the printed statistics. */
  readonly stated: StageFields;
  /** Its size and rows contradict each other, so no bound is drawn from them. */
  readonly isImpossible: boolean;
}

/** Spark rounds a block's size up by at most a tenth; the rest is margin. */
const ROUNDING = 1.2;
/** A block holds at least one row, and its framing costs less than this many bytes. */
const BLOCK_OVERHEAD = 64;
/** Fewer bytes than this for a row cannot be true, even of a shuffle without columns. */
const LEAST_BYTES_PER_ROW = 1 / 64;

const largestPossiblePartition = (bytes: Bounds, rows: Bounds): number =>
  Math.min(UNBOUNDED.max, ROUNDING * bytes.max + BLOCK_OVERHEAD * rows.max);

const overlap = (a: Bounds, b: Bounds): Bounds => ({ min: Math.max(a.min, b.min), max: Math.min(a.max, b.max) });
const countOf = (runs: readonly PartitionRun[]): number => runs.reduce((sum, run) => sum + run.count, 0);

export function medianOf(runs: readonly PartitionRun[], partitions: number): number {
  const sorted = runs.toSorted((a, b) => a.bytes - b.bytes);
  const at = (index: number): number => {
    let seen = 0;
    return sorted.find((run) => (seen += run.count) > index)?.bytes ?? 0;
  };
  return Math.floor((at(Math.floor((partitions - 1) / 2)) + at(Math.floor(partitions / 2))) / 2);
}

export function printedStatistics(plan: Plan, node: PlanNode): Statistics {
  return readStatistics(inlineText(plan, node)) ?? readStatistics(argumentsOf(plan, node)) ?? NO_STATISTICS;
}

export function stageIdOf(plan: Plan, node: PlanNode): number | undefined {
  const id = /^\d{1,9}\b/.exec(argumentsOf(plan, node))?.[0];
  return id === undefined ? undefined : Number(id);
}

type Measures = Omit<Stage, "node" | "id" | "exchange">;

export function measure(
  printed: Pick<Statistics, "bytes" | "rows">,
  partitions: number | undefined,
  stated: StageFields,
): Measures {
  const bytes = stated.sizeInBytes ?? printed.bytes;
  const rows = stated.rowCount ?? printed.rows;
  const runs = stated.bytesByPartitionId;
  const isImpossible =
    (bytes.max === 0 && rows.min > 0) ||
    (rows.max === 0 && bytes.min > 0) ||
    bytes.max < LEAST_BYTES_PER_ROW * rows.min;
  const trusted = isImpossible ? UNBOUNDED : rows;
  const byRows = { min: Math.min(1, trusted.min), max: Math.min(trusted.max, partitions ?? Infinity) };
  const bySize = { min: 0, max: largestPossiblePartition(bytes, trusted) };
  const narrowed = (bounds: Bounds, by = UNBOUNDED): Bounds =>
    by.min > bounds.max || by.max < bounds.min ? by : overlap(bounds, by);
  return {
    partitions: partitions ?? (runs && countOf(runs)),
    bytes,
    rows,
    nonEmpty: runs
      ? exactly(countOf(runs.filter((run) => run.bytes > 0)))
      : narrowed(byRows, stated.nonEmptyPartitions),
    largest: runs
      ? exactly(runs.reduce((most, run) => Math.max(most, run.bytes), 0))
      : narrowed(bySize, stated.maxPartitionBytes),
    runs,
    stated,
    isImpossible,
  };
}

export class Stages {
  /** `stage` lines that are wrong, and were not used. */
  readonly problems: Problem[] = [];
  private readonly cache = new Map<PlanNode, Stage>();

  constructor(
    private readonly plan: Plan,
    lines: readonly Located<StageLine>[],
  ) {
    if (lines.length > 0) this.annotate(lines);
  }

  /** `node` is a shuffle stage or an exchange. */
  at(node: PlanNode): Stage {
    let stage = this.cache.get(node);
    if (!stage) this.cache.set(node, (stage = this.read(node, {})));
    return stage;
  }

  private read(node: PlanNode, stated: StageFields): Stage {
    const { plan } = this;
    const hasRun = node.operator.kind === "shuffle-stage";
    const exchangeNode = hasRun ? onlyInputOf(node) : node;
    const exchange = exchangeNode && readExchange(plan, exchangeNode);
    const partitions = stated.bytesByPartitionId ? countOf(stated.bytesByPartitionId) : exchange?.partitions;
    const measures = measure(hasRun ? printedStatistics(plan, node) : NO_STATISTICS, partitions, stated);
    return { node, id: hasRun ? stageIdOf(plan, node) : undefined, exchange, ...measures };
  }

  private annotate(lines: readonly Located<StageLine>[]): void {
    // A subquery's stages are printed again each time the subquery is.
    const stages = this.plan.nodes.filter(({ operator }) => operator.kind === "shuffle-stage");
    const byName = new Map([
      ...groupBy(stages, (node) => `${this.at(node).id}/${this.at(node).exchange?.planId}`),
      ...groupBy(stages, (node) => `${this.at(node).id}/${node.isNested ? "nested" : "main"}`),
    ]);
    const stated = new Map<readonly PlanNode[], StageFields>();
    for (const line of lines) {
      const withoutPlanId = byName.get(`${line.stage}/undefined`);
      const nodes =
        byName.get(`${line.stage}/${line.planId ?? "main"}`) ??
        (line.planId !== undefined && withoutPlanId?.length === 1 ? withoutPlanId : []);
      const mistake: Mistake | undefined = nodes[0]
        ? mistakeIn(line.fields, this.at(nodes[0]))
        : { kind: "mistake", problem: "unknown-stage", stage: line.stage, planId: line.planId };
      if (mistake) this.problems.push({ span: line.span, mistake });
      else stated.set(nodes, { ...stated.get(nodes), ...line.fields });
    }
    for (const [nodes, fields] of stated)
      for (const node of nodes) this.cache.set(node, this.read(node, { ...this.at(node).stated, ...fields }));
  }
}

function mistakeIn(
  { bytesByPartitionId, nonEmptyPartitions }: StageFields,
  { partitions, rows, isImpossible, exchange }: Stage,
): Mistake | undefined {
  const filled = nonEmptyPartitions?.min ?? 0;
  if (!isImpossible && filled > rows.max) return { kind: "mistake", problem: "too-few-rows", rows: rows.max, filled };
  if (partitions === undefined) return undefined;
  const listed = bytesByPartitionId ? countOf(bytesByPartitionId) : partitions;
  // A range shuffle of few rows finds fewer bounds than it was asked for.
  const mayHaveFewer = exchange?.partitioning.includes("rangepartitioning");
  if (mayHaveFewer ? listed > partitions : listed !== partitions)
    return { kind: "mistake", problem: "partition-count", listed, partitions };
  return filled > partitions ? { kind: "mistake", problem: "too-few-partitions", partitions } : undefined;
}
