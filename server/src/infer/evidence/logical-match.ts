// Finds a physical join in a logical plan: it is where the columns that it compares first meet.
import { inlineText } from "../../read/plan/details";
import { attributesIn, type JoinArguments } from "../../read/plan/join-arguments";
import type { Plan, PlanNode, TreeRole } from "../../read/plan/model";

export class LogicalTree {
  readonly repartitions: readonly PlanNode[];
  readonly joins: readonly PlanNode[];
  private readonly origins = new Map<string, PlanNode>();

  constructor(plan: Plan, role: TreeRole) {
    const nodes = plan.nodes.filter((node) => node.tree.role === role && !node.tree.shapeLost);
    this.joins = nodes.filter(({ operator }) => operator.kind === "logical-join");
    this.repartitions = nodes.filter(({ operator }) => operator.kind === "repartition");
    // The last line to mention a column is the one that makes it, unless that line is in a subquery's copy.
    const inSubquery = new Set<PlanNode | undefined>();
    for (const node of nodes) {
      if (node.edge === "inner" || inSubquery.has(node.parent)) inSubquery.add(node);
      for (const attribute of attributesIn(inlineText(plan, node))) {
        const known = this.origins.get(attribute);
        if (/\d$/.test(attribute) && (!known || !inSubquery.has(node) || inSubquery.has(known)))
          this.origins.set(attribute, node);
      }
    }
  }

  joinOf({ leftKeys, rightKeys, condition }: JoinArguments, isOnlyJoin: boolean): PlanNode | undefined {
    if (isOnlyJoin && this.joins.length === 1) return this.joins[0];
    const origins = attributesIn(leftKeys ? `${leftKeys} ${rightKeys}` : condition).map((attribute) =>
      this.origins.get(attribute),
    );
    const meeting = origins.length > 1 ? origins.reduce(commonAncestor) : undefined;
    return meeting?.operator.kind === "logical-join" ? meeting : undefined;
  }
}

/** A parent is printed before its children, so the later of the two cannot be the ancestor. */
function commonAncestor(first: PlanNode | undefined, second: PlanNode | undefined): PlanNode | undefined {
  let [a, b] = [first, second];
  while (a && b && a !== b) {
    if (a.index > b.index) a = a.parent;
    else b = b.parent;
  }
  return a && b;
}
