// The Spark stage that each operator of a query ran in, and the rows that it returned.
import { groupBy } from "../../text/group-by";
import { OUTPUT_ROWS, ROWS_WRITTEN } from "./metric-names";
import { endsStage, keepsRows, type LoggedOperator } from "./plan-tree";
import { sumOf, type SparkStage } from "./spark-stage";

/** What is known apart from one execution's tasks, keyed by accumulator. */
export interface Metrics {
  readonly totals: Map<number | undefined, { readonly value: number; readonly time: number | undefined }>;
  /** The driver reports a list of values, such as one size for each partition read. */
  readonly onDriver: Map<number | undefined, { readonly largest: number; readonly aboveZero: number }>;
}

const rowMetricOf = ({ metrics }: LoggedOperator): number | undefined =>
  OUTPUT_ROWS.map((name) => metrics.get(name)).find((id) => id !== undefined);

/** Undefined if any is. */
export const sumOfKnown = (values: readonly (number | undefined)[]): number | undefined =>
  values.length === 0 || values.includes(undefined) ? undefined : sumOf(values as number[]);

export class MeasuredPlan {
  private readonly stagesByAccumulator: ReadonlyMap<number | undefined, readonly { stage: SparkStage }[]>;
  /** Stages that counted rows for an operator that is not in the plan, which was then not logged as it ran. */
  private readonly unplanned: ReadonlySet<SparkStage>;
  private readonly ranIn = new Map<LoggedOperator, SparkStage | undefined>();
  /** The cartesian products above an operator in its stage, each as the index of the input that leads to it. */
  private readonly cartesianSides = new Map<LoggedOperator | undefined, readonly number[]>();
  private readonly rows = new Map<LoggedOperator | undefined, number | undefined>();

  constructor(
    readonly operators: readonly LoggedOperator[],
    readonly stages: readonly SparkStage[],
    readonly metrics: Metrics,
  ) {
    const updates = stages.flatMap((stage) => [...stage.updated].map(([id, name]) => ({ id, name, stage })));
    const planned = new Set(operators.flatMap((operator) => [...operator.metrics.values()]));
    this.stagesByAccumulator = groupBy(updates, ({ id }) => id);
    this.unplanned = new Set(
      updates.filter(({ id, name }) => OUTPUT_ROWS.includes(name) && !planned.has(id)).map(({ stage }) => stage),
    );
    const bottomUp = operators.toReversed();
    for (const operator of bottomUp) this.ranIn.set(operator, this.ownStage(operator) ?? this.stageBelow(operator));
    for (const operator of operators) this.inherit(operator);
    for (const operator of bottomUp) this.rows.set(operator, this.count(operator));
  }

  /** For an exchange, the stage that read it. Undefined where no task shows it. */
  stageOf(operator: LoggedOperator): SparkStage | undefined {
    return this.ranIn.get(operator);
  }

  rowsOf(operator: LoggedOperator | undefined): number | undefined {
    return this.rows.get(operator);
  }

  isUnderCartesian(operator: LoggedOperator): boolean {
    return this.cartesianSides.has(operator);
  }

  onDriver(operator: LoggedOperator | undefined, metric: string): number | undefined {
    const id = operator?.metrics.get(metric);
    return id === undefined ? undefined : this.metrics.onDriver.get(id)?.largest;
  }

  /** A sort samples its input in a stage of its own, which runs the same operators on all or some partitions. */
  private ownStage(operator: LoggedOperator): SparkStage | undefined {
    if (endsStage(operator)) return undefined;
    const updaters = [...operator.metrics.values()].flatMap((id) => this.stagesByAccumulator.get(id) ?? []);
    const stages = [...new Set(updaters.map(({ stage }) => stage))];
    const finished = (stage: SparkStage): number => (stage.isFinished ? stage.tasksDone : 0);
    return stages.sort((a, b) => finished(b) - finished(a) || (b.id ?? 0) - (a.id ?? 0))[0];
  }

  /** An operator that returned nothing may have updated no accumulator. */
  private stageBelow(operator: LoggedOperator): SparkStage | undefined {
    if (endsStage(operator)) return undefined;
    return operator.inputs.map((input) => this.ranIn.get(input)).find((stage) => stage && !this.unplanned.has(stage));
  }

  private inherit(operator: LoggedOperator): void {
    const { consumer } = operator;
    if (!consumer || endsStage(consumer)) return;
    const above = this.ranIn.get(consumer);
    if (above && !this.ranIn.get(operator) && !this.unplanned.has(above)) this.ranIn.set(operator, above);
    const own = /CartesianProduct/.test(consumer.name) ? [consumer.inputs.indexOf(operator)] : [];
    const sides = [...(this.cartesianSides.get(consumer) ?? []), ...own].slice(0, 2);
    if (sides.length > 0) this.cartesianSides.set(operator, sides);
  }

  private count(operator: LoggedOperator): number | undefined {
    const below = sumOfKnown(operator.inputs.map((input) => this.rows.get(input)));
    // Other engines shuffle batches, and count those.
    if (operator.name === "Exchange") return this.written(operator) ?? below;
    if (operator.kind === "exchange" || operator.kind === "reused-exchange") return below;
    if (operator.kind === "broadcast-exchange") return this.onDriver(operator, "number of output rows") ?? below;
    const accumulator = rowMetricOf(operator);
    if (accumulator !== undefined) return this.countedByTasks(operator, accumulator);
    return keepsRows(operator) || operator.kind === "union" ? below : undefined;
  }

  /** The shuffle may have been written for an earlier query. */
  private written({ metrics }: LoggedOperator): number | undefined {
    const id = metrics.get(ROWS_WRITTEN);
    return id === undefined ? undefined : this.metrics.totals.get(id)?.value;
  }

  private countedByTasks(operator: LoggedOperator, accumulator: number): number | undefined {
    const stage = this.ranIn.get(operator);
    if (!stage?.isFinished) return undefined;
    const rows = sumOf(stage.updatesOf(accumulator));
    const [side, ...further] = this.cartesianSides.get(operator) ?? [];
    if (side === undefined) return rows;
    const isPlain = further.length === 0 && stage.cartesianRuns.length === 1 && stage.tasksDone === stage.partitions;
    const runs = isPlain ? stage.cartesianRuns[0]?.[side] : undefined;
    return runs && rows % runs === 0 ? rows / runs : undefined;
  }
}
