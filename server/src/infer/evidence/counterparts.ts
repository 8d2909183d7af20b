// Pairs each join of a Final or Current Plan with the same join in the Initial Plan.
import { attributesIn } from "../../read/plan/join-arguments";
import type { PlanNode } from "../../read/plan/model";
import { groupBy } from "../../text/group-by";
import type { Subtrees } from "./subtrees";

export interface Counterparts {
  readonly initialOf: ReadonlyMap<PlanNode, PlanNode>;
  /** Initial joins of a finished plan that have no counterpart, although nothing is cut off. */
  readonly unpaired: readonly PlanNode[];
}

/** AQE may put the keys in another order, but keeps their ids. */
function signature(node: PlanNode, subtrees: Subtrees): string {
  const { type, leftKeys, rightKeys, condition } = subtrees.argumentsOf(node);
  const columns =
    leftKeys && !leftKeys.includes(",")
      ? `${leftKeys}=${rightKeys}`
      : attributesIn(leftKeys ? `${leftKeys} ${rightKeys}` : condition)
          .sort()
          .join();
  return `${node.adaptive?.index} ${type} ${columns}`;
}

export function pairCounterparts(joins: readonly PlanNode[], subtrees: Subtrees): Counterparts {
  const initialOf = new Map<PlanNode, PlanNode>();
  let initial = joins.filter(({ section, adaptive }) => section === "initial" && adaptive?.section !== "initial");
  let latest = initial.length ? joins.filter(({ section }) => section === "final" || section === "current") : [];
  // Spark 3.1 prints no keys for the Initial Plan, so the second round goes by type and order alone.
  const byType = (node: PlanNode): string => `${node.adaptive?.index} ${subtrees.argumentsOf(node).type}`;
  for (const key of [(node: PlanNode) => signature(node, subtrees), byType]) {
    const candidates = groupBy(initial, key);
    for (const [name, nodes] of groupBy(latest, key)) {
      const counterparts = candidates.get(name);
      if (counterparts?.length !== nodes.length) continue;
      nodes.forEach((node, index) => initialOf.set(node, counterparts[index] as PlanNode));
      candidates.delete(name);
    }
    initial = [...candidates.values()].flat();
    latest = latest.filter((node) => !initialOf.has(node));
  }
  const undecided = new Set(latest.map(byType));
  return { initialOf, unpaired: initial.filter((node) => !undecided.has(byType(node))) };
}
