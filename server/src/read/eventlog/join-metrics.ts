// From the metrics of a join and the operators around it to the fields of a `join` line.
import { joinLabel, type JoinFields, type JoinLine } from "../annotations/join-line";
import { sumOfKnown, type MeasuredPlan } from "./measured-plan";
import { endsStage, firstAbove, firstBelow, isFilter, keepsRows, type LoggedOperator } from "./plan-tree";
import { computationOf, type Computation } from "./repeats";
import { heavyPartitionOf, type ShuffleRead } from "./shuffle-reads";
import { largestOf, sumOf, type PerTask, type SparkStage } from "./spark-stage";

export interface LoggedJoin<Fields = JoinFields> extends JoinLine<Fields> {
  readonly isNested: boolean;
  readonly computation?: Computation | undefined;
}

type Measured = { readonly [Name in keyof JoinFields]?: JoinFields[Name] | undefined };

const ICEBERG_FILE_BYTES = "total data file size (bytes)";
const BROADCAST_TIMES = ["time to collect", "time to build", "time to broadcast"];

const ascending = (values: PerTask): Float64Array => new Float64Array(Object.values(values)).sort();
const middleOf = (sorted: Float64Array): number => sorted[Math.floor((sorted.length - 1) / 2)] ?? 0;

function costOf(stage: SparkStage | undefined, queryTaskMs: number): Measured {
  if (!stage?.isFinished) return { sparkStage: stage?.id };
  return {
    sparkStage: stage.id,
    taskMs: sumOf(stage.runMs),
    queryTaskMs,
    tasks: stage.tasksDone,
    maxTaskMs: largestOf(stage.runMs),
    medianTaskMs: middleOf(ascending(stage.runMs)),
    spillBytes: sumOf(stage.spillBytes),
  };
}

function skewOf(left: ShuffleRead | undefined, right: ShuffleRead | undefined): Measured {
  const [leftMost, rightMost] = [left, right].map((read) => read && largestOf(read.rows));
  const [leftMedian, rightMedian] = [left, right].map((read) => read && middleOf(ascending(read.rows).slice(0, -1)));
  const heavier = (rightMost ?? 0) > (leftMost ?? 0) ? right : left;
  return {
    leftMaxTaskRows: leftMost,
    leftMedianTaskRows: leftMedian,
    rightMaxTaskRows: rightMost,
    rightMedianTaskRows: rightMedian,
    heavyPartition: heavier && heavyPartitionOf(heavier),
  };
}

/** The driver reports a broadcast once it has been sent. */
function broadcastOf({ inputs }: LoggedOperator, plan: MeasuredPlan): Measured {
  const exchange = inputs
    .map((input) => firstBelow(input, (operator) => keepsRows(operator) && !endsStage(operator)))
    .find((operator) => operator?.kind === "broadcast-exchange");
  const broadcastBytes = plan.onDriver(exchange, "data size");
  const broadcastMs = sumOfKnown(BROADCAST_TIMES.map((metric) => plan.onDriver(exchange, metric)));
  return broadcastBytes ? { broadcastBytes, broadcastMs } : {};
}

/** Before dynamic pruning, as the planner saw them. */
function fileBytesIn(plan: MeasuredPlan): Map<LoggedOperator | undefined, number | undefined> {
  const bytes = new Map<LoggedOperator | undefined, number | undefined>();
  for (const operator of plan.operators.toReversed()) {
    const own =
      plan.onDriver(operator, "static size of files read") ||
      (plan.onDriver(operator, "size of files read") ?? plan.onDriver(operator, ICEBERG_FILE_BYTES));
    bytes.set(operator, own ?? sumOfKnown(operator.inputs.map((input) => bytes.get(input))));
  }
  return bytes;
}

/** Spark drops them below an inner join, by a filter. Only one that tests nothing but the keys tells how many they were. */
function nullKeysIn(input: LoggedOperator | undefined, join: LoggedOperator, plan: MeasuredPlan): number | undefined {
  const filter = firstBelow(input, keepsRows);
  const keys = /^\w+ (\[.*\]), Inner\b/.exec(join.line)?.[1];
  if (!filter || !isFilter(filter) || !keys) return undefined;
  const others = filter.line.replace(/isnotnull\((\w+#\d+L?)\)/g, (test, column: string) =>
    new RegExp(`\\b${column}\\b`).test(keys) ? "" : test,
  );
  const [before, after] = [plan.rowsOf(filter.inputs[0]), plan.rowsOf(filter)];
  const isOfKeys = /^Filter(?:[ ()]|AND)*$/.test(others);
  return isOfKeys && before !== undefined && after !== undefined && before > after ? before - after : undefined;
}

/** Each join where it is first listed, in the order printed. */
export function measuredJoins(
  plan: MeasuredPlan,
  reads: ReadonlyMap<LoggedOperator | undefined, ShuffleRead>,
): LoggedJoin[] {
  const queryTaskMs = sumOf(plan.stages.map(({ runMs }) => sumOf(runMs)));
  const fileBytes = fileBytesIn(plan);
  const readOf = (input: LoggedOperator | undefined): ShuffleRead | undefined =>
    reads.get(firstBelow(input, (operator) => (keepsRows(operator) || isFilter(operator)) && !endsStage(operator)));
  const joins = plan.operators.filter(({ kind, isRepeat }) => kind === "join" && !isRepeat);
  return joins.map((join) => {
    const [left, right] = join.inputs;
    const above = firstAbove(join, keepsRows);
    const measured: Measured = {
      rowsOut: plan.rowsOf(join),
      leftRows: plan.rowsOf(left),
      rightRows: plan.rowsOf(right),
      leftNullKeys: nullKeysIn(left, join, plan),
      rightNullKeys: nullKeysIn(right, join, plan),
      rowsAfterFilter: above && isFilter(above) ? plan.rowsOf(above) : undefined,
      ...costOf(plan.stageOf(join), queryTaskMs),
      ...skewOf(readOf(left), readOf(right)),
      ...broadcastOf(join, plan),
      leftFileBytes: fileBytes.get(left),
      rightFileBytes: fileBytes.get(right),
    };
    // Only a damaged log has a number that no line could hold.
    const known = Object.entries(measured).filter(
      ([, value]) => typeof value === "object" || (Number.isSafeInteger(value) && Number(value) >= 0),
    );
    const fields: JoinFields = Object.fromEntries(known);
    const computation = computationOf(join, fields, plan);
    return { label: joinLabel(join.name, join.line), fields, isNested: join.isNested, computation };
  });
}
