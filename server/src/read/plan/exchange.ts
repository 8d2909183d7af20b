import { argumentsOf, detailText, fieldOf, inlineText } from "./details";
import { onlyInputOf, type Plan, type PlanNode } from "./model";

export interface Exchange {
  readonly partitions: number | undefined;
  readonly planId: number | undefined;
  /** `count` is a user's `repartition(n, …)`; `user` is any other shuffle that the query asked for. */
  readonly origin: "planner" | "count" | "user";
  /** Databricks broadcasts through a shuffle of one partition. */
  readonly isBroadcast: boolean;
  readonly partitioning: string;
}

const PARTITION_COUNT = /[ (](\d{1,10})\)(?:, [A-Ztf[]|$|\s)/;
const PLAN_ID = /\[(?:plan_id=|id=#)(\d+)\]/;

/** The id that a `ReusedExchange` of a formatted plan points to. */
export function reusedIdOf(entry: string): number | undefined {
  const id = /\[Reuses operator id: (\d+)\]/.exec(entry)?.[1];
  return id === undefined ? undefined : Number(id);
}

function exchangeArguments(plan: Plan, node: PlanNode): string {
  if (node.operator.kind === "reused-exchange") {
    const id = reusedIdOf(detailText(plan, node));
    const source = id === undefined ? undefined : plan.details.withId(id);
    return source ? (fieldOf(plan.text.slice(source.start, source.end), "Arguments") ?? "") : inlineText(plan, node);
  }
  // Photon spreads one exchange over two operators.
  const below = onlyInputOf(node);
  const own = argumentsOf(plan, node);
  return node.operator.engine && below?.operator.kind === "exchange" ? `${argumentsOf(plan, below)}, ${own}` : own;
}

export const readExchange = (plan: Plan, node: PlanNode): Exchange => readPartitioning(exchangeArguments(plan, node));

export function readPartitioning(text: string): Exchange {
  const count = /artitioning\(/.test(text)
    ? PARTITION_COUNT.exec(text)?.[1]
    : /single_?partition/i.test(text)
      ? "1"
      : undefined;
  const planId = PLAN_ID.exec(text)?.[1];
  const origin = /REPARTITION_(BY|WITH)_NUM/.test(text)
    ? "count"
    : /REPARTITION|REBALANCE/.test(text)
      ? "user"
      : "planner";
  return {
    partitions: Number(count) > 0 ? Number(count) : undefined,
    planId: planId === undefined ? undefined : Number(planId),
    origin,
    isBroadcast: /EXECUTOR_BROADCAST|BroadcastMode/.test(text),
    partitioning: text,
  };
}
