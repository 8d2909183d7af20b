// From a place in the text to the operator that stands there.
import type { Analysis, PlanReport, ReportedJoin } from "../../report/analysis";
import { operatorIdOf } from "../../read/plan/details";
import type { Detail, Plan, PlanNode } from "../../read/plan/model";
import { lastAtOrBefore, type Span } from "../../text/span";

export interface Located {
  readonly report: PlanReport;
  readonly node: PlanNode;
  /** Set where the place is in the operator's numbered details. */
  readonly detail: Detail | undefined;
}

const nodesById = new WeakMap<Plan, Map<number | undefined, PlanNode>>();

/** A scan's number stands in the Final and the Initial Plan; this gives the first. */
function nodeWithId(plan: Plan, id: number): PlanNode | undefined {
  let nodes = nodesById.get(plan);
  if (!nodes)
    nodesById.set(plan, (nodes = new Map(plan.nodes.toReversed().map((node) => [operatorIdOf(plan, node), node]))));
  return nodes.get(id);
}

/** `offset` is in the cleaned text. */
export function locateIn(plan: Plan, offset: number): Omit<Located, "report"> | undefined {
  const onLine = plan.nodes[lastAtOrBefore(plan.nodes, (node) => node.lineStart, offset)];
  if (onLine && offset <= onLine.lineEnd) return { node: onLine, detail: undefined };
  const detail = plan.details.lastAtOrBefore(offset);
  const node = detail && offset <= detail.end ? nodeWithId(plan, detail.id) : undefined;
  return node && { node, detail };
}

export function locate({ plans }: Analysis, offset: number): Located | undefined {
  const report = plans[lastAtOrBefore(plans, ({ evidence }) => evidence.plan.start, offset)];
  const found = report && locateIn(report.evidence.plan, offset);
  return found && { report, node: found.node, detail: found.detail };
}

export function nameInDetail(plan: Plan, detail: Detail, node: PlanNode): Span {
  const start = plan.text.indexOf(" ", detail.start) + 1;
  return { start, end: Math.min(detail.end, start + node.name.length) };
}

const joinsByNode = new WeakMap<PlanReport, Map<PlanNode, ReportedJoin>>();

/** The join that `node` is, or is the Initial Plan's or a logical plan's twin of. */
export function joinFor(report: PlanReport, node: PlanNode): ReportedJoin | undefined {
  let joins = joinsByNode.get(report);
  if (!joins) {
    const nodesOf = (join: ReportedJoin): PlanNode[] => [
      join.node,
      ...(join.initial ? [join.initial.node] : []),
      ...join.intent.logicalTwins,
    ];
    joinsByNode.set(
      report,
      (joins = new Map(report.joins.flatMap((join) => nodesOf(join).map((each) => [each, join])))),
    );
  }
  return joins.get(node);
}
