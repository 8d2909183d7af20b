// How far subtrees and sections reach in the text.
import type { Plan, PlanNode } from "../../read/plan/model";
import type { Analysis } from "../../report/analysis";
import { lastAtOrBefore, type Span } from "../../text/span";

export interface Region extends Span {
  readonly title: string;
  readonly name: Span;
}

/** For each node, by its index, the last node of its subtree. */
export function lastDescendants({ nodes }: Plan): PlanNode[] {
  const last = [...nodes];
  for (const { index, lastChild } of nodes.toReversed()) last[index] = last[lastChild?.index ?? index] as PlanNode;
  return last;
}

/** The parts of a plan under a heading, and each run of numbered details. An outer one precedes those inside it. */
export function regionsOf(plan: Plan): Region[] {
  const { nodes, details, headings } = plan;
  const last = lastDescendants(plan);
  const nodeBefore = (offset: number): number => lastAtOrBefore(nodes, ({ lineStart }) => lineStart, offset);
  const trees = headings.filter(({ opensTree }) => opensTree);
  const endOfTree = (offset: number): number =>
    (trees[lastAtOrBefore(trees, ({ start }) => start, offset) + 1]?.start ?? Infinity) - 1;

  const sections = headings.map((heading): Region => {
    const limit = endOfTree(heading.start);
    const root = nodes[nodeBefore(heading.start) + 1];
    const ends = heading.opensTree
      ? [nodes[nodeBefore(limit)]?.lineEnd, details.lastAtOrBefore(limit)?.end]
      : [root && root.start < limit ? last[root.index]?.lineEnd : undefined];
    return {
      title: heading.title,
      name: heading,
      start: heading.start,
      end: Math.max(heading.end, ...ends.map((end) => end ?? 0)),
    };
  });
  const runs = details
    .all()
    .filter((detail, index, all) => endOfTree(all[index - 1]?.start ?? -Infinity) < detail.start || index === 0)
    .map(({ start }): Region => {
      const end = details.lastAtOrBefore(endOfTree(start))?.end ?? start;
      return { title: "Operator details", name: { start, end: start }, start, end };
    });
  return [...sections, ...runs].sort((a, b) => a.start - b.start);
}

/** What can be folded: the plan's sections, its subtrees and its numbered entries. */
function foldsIn(plan: Plan): Span[] {
  const last = lastDescendants(plan);
  const subtrees = plan.nodes.map(({ start, index }) => ({ start, end: (last[index] as PlanNode).lineEnd }));
  return [...regionsOf(plan), ...subtrees, ...plan.details.all()];
}

export const foldsOf = ({ plans, cleaned }: Analysis): Span[] =>
  plans.flatMap(({ plan }) => foldsIn(plan)).map((span) => cleaned.toSource(span));
