// An event's `sparkPlanInfo` as operators, each with the accumulators that measure it.
import { operatorNamed, type OperatorKind } from "../plan/operators";
import { asInteger, asObject, asObjects, asText, type JsonObject } from "./json";
import { ROWS_WRITTEN } from "./metric-names";

export interface LoggedOperator {
  readonly name: string;
  readonly kind: OperatorKind;
  readonly line: string;
  /** The first path that a scan of files reads, unless Spark cut it short. */
  readonly location: string | undefined;
  /** Accumulators by the name of their metric. */
  readonly metrics: ReadonlyMap<string, number>;
  /** The operator that takes its rows. Undefined at the top of a query, a subquery or a cached plan. */
  readonly consumer: LoggedOperator | undefined;
  readonly inputs: LoggedOperator[];
  /** Part of a subquery or a cached plan. */
  readonly isNested: boolean;
  /** Part of a cached plan. */
  readonly isCached: boolean;
  /** Below a reused exchange or subquery, so it is listed where it first ran too. */
  readonly isRepeat: boolean;
}

const SUBQUERY = /^(Reused)?Subquery/;

const nameOf = (node: JsonObject): string => /^\w*/.exec(asText(node.nodeName) ?? "")?.[0] ?? "";

function metricsOf(node: JsonObject): Map<string, number> {
  const metrics = new Map<string, number>();
  for (const metric of asObjects(node.metrics)) {
    const [name, id] = [asText(metric.name), asInteger(metric.accumulatorId)];
    if (name !== undefined && id !== undefined && !metrics.has(name)) metrics.set(name, id);
  }
  return metrics;
}

/** In the order printed, so a consumer precedes its inputs. */
export function operatorsIn(root: JsonObject): LoggedOperator[] {
  const operators: LoggedOperator[] = [];
  const pending: [node: JsonObject, parent?: LoggedOperator][] = [[root]];
  for (let next; (next = pending.pop());) {
    const [node, parent] = next;
    const name = nameOf(node);
    const consumer = parent?.kind === "scan" || SUBQUERY.test(name) ? undefined : parent;
    const operator: LoggedOperator = {
      name,
      kind: operatorNamed(name).kind,
      line: asText(node.simpleString) ?? name,
      location: /\[([^\],]*[^\],.])[\],]/.exec(asText(asObject(node.metadata).Location) ?? "")?.[1],
      metrics: metricsOf(node),
      consumer,
      inputs: [],
      isNested: parent !== undefined && (parent.isNested || !consumer),
      isCached: parent !== undefined && (parent.isCached || (parent.kind === "scan" && !SUBQUERY.test(name))),
      isRepeat: parent !== undefined && (parent.isRepeat || parent.name.startsWith("Reused")),
    };
    consumer?.inputs.push(operator);
    operators.push(operator);
    // Spark logs subqueries after the inputs, and prints them before.
    const isSubquery = (child: JsonObject): number => Number(SUBQUERY.test(nameOf(child)));
    const children = asObjects(node.children).sort((a, b) => isSubquery(b) - isSubquery(a));
    for (const child of children.reverse()) pending.push([child, operator]);
  }
  return operators;
}

const HANDING_ON: ReadonlySet<OperatorKind> = new Set([
  "adapter",
  "adaptive",
  "shuffle-stage",
  "broadcast-stage",
  "cache-stage",
  "exchange",
  "broadcast-exchange",
  "reused-exchange",
  "shuffle-read",
]);
const ROW_FOR_ROW = /(Project|Window|Coalesce|EvalPython|CollectMetrics)(Exec)?(Transformer)?$/;

export const keepsRows = ({ kind, name }: LoggedOperator): boolean => HANDING_ON.has(kind) || ROW_FOR_ROW.test(name);
export const isFilter = ({ name }: LoggedOperator): boolean => /Filter(Exec)?(Transformer)?$/.test(name);

/** Its input runs in another Spark stage than its consumer. A limit shuffles with no exchange in the plan. */
export const endsStage = ({ kind, metrics }: LoggedOperator): boolean =>
  kind === "exchange" || kind === "broadcast-exchange" || metrics.has(ROWS_WRITTEN);

/** The first operator from `top` downwards that `passes` does not let through. */
export function firstBelow(
  top: LoggedOperator | undefined,
  passes: (operator: LoggedOperator) => boolean,
): LoggedOperator | undefined {
  let operator = top;
  while (operator && passes(operator)) operator = operator.inputs.length === 1 ? operator.inputs[0] : undefined;
  return operator;
}

/** The first operator above `bottom` that `passes` does not let through. */
export function firstAbove(
  bottom: LoggedOperator,
  passes: (operator: LoggedOperator) => boolean,
): LoggedOperator | undefined {
  let operator = bottom.consumer;
  while (operator && passes(operator)) operator = operator.consumer;
  return operator;
}
