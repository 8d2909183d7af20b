// How far subtrees and sections reach in the text.
import type { Plan, PlanNode } from "../../read/plan/model";
import type { Analysis } from "../../report/analysis";
import { lineStartAt } from "../../text/lines";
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

export interface Fold extends Span {
  /** It is a block of recorded facts, which would push the plan off the first screen. */
  readonly isPreamble: boolean;
}

/** A capture or an import writes more than this many in a row, and a person seldom does. */
const MOST_TYPED_LINES = 6;
const RECORDED_LINES = [/^SET\s/i, /^--\s*(stage|join)\s/];

function preamblesIn({ remarks, cleaned: { text } }: Analysis): Span[] {
  return RECORDED_LINES.flatMap((pattern) => {
    const runs: { start: number; end: number; lines: number }[] = [];
    for (const { start, end } of remarks.filter((line) => pattern.test(text.slice(line.start, line.end)))) {
      const above = runs.at(-1)?.end === lineStartAt(text, start) - 1 ? runs.pop() : undefined;
      runs.push({ start: above?.start ?? start, end, lines: (above?.lines ?? 0) + 1 });
    }
    return runs.filter(({ lines }) => lines > MOST_TYPED_LINES);
  });
}

export function foldsOf(analysis: Analysis): Fold[] {
  const { plans, cleaned } = analysis;
  return [
    ...preamblesIn(analysis).map((span) => ({ ...cleaned.toSource(span), isPreamble: true })),
    ...plans.flatMap(({ plan }) => foldsIn(plan)).map((span) => ({ ...cleaned.toSource(span), isPreamble: false })),
  ];
}
