// What relies on the partitioning that a join leaves, and would need a shuffle of its own without it.
import { isBroadcast } from "../../../../shared/src/joins";
import type { SparkVersion } from "../../../../shared/src/version";
import { detailText, inlineText } from "../../read/plan/details";
import type { Plan, PlanNode } from "../../read/plan/model";
import { isExchange } from "../../read/plan/operators";

/** From this version the two halves of an aggregate become one where no shuffle lies between them. */
const MERGES_HALVES = 403;
const FINISHED_FUNCTION = /functions(=| \[\d+\]: )\[(?!partial_|merge_|\])/i;

/** The first half of an aggregate takes its rows as they come. */
function finishesAggregate(plan: Plan, node: PlanNode, input: PlanNode, version: SparkVersion): boolean {
  const feedsShuffle = node.parent !== undefined && isExchange(node.parent.operator);
  return (
    input.operator.kind === "aggregate" ||
    (version >= MERGES_HALVES && !feedsShuffle) ||
    FINISHED_FUNCTION.test(inlineText(plan, node) + detailText(plan, node))
  );
}

export function reliantAbove(plan: Plan, join: PlanNode, version: SparkVersion): PlanNode | undefined {
  for (let node = join; node.parent && node.edge === "input"; node = node.parent) {
    const { parent } = node;
    const { kind, strategy } = parent.operator;
    if (isExchange(parent.operator) || kind === "union") break;
    if (kind === "join") return isBroadcast(strategy) ? undefined : parent;
    if (kind === "window" || (kind === "aggregate" && finishesAggregate(plan, parent, node, version))) return parent;
  }
  return undefined;
}
