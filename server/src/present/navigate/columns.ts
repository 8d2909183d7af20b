// Where a column such as `id#12` is made. Its number is unique within a plan, and its name is not.
import { locateIn } from "./locate";
import type { Plan, PlanNode } from "../../read/plan/model";
import type { Span } from "../../text/span";
import { lastDescendants } from "./extents";

const NEARBY = 200;
const COLUMN = /[\p{L}\d_]*(?<!=)#(\d+)L?/gu;
const PASSES_COLUMNS_ON = /Project|Filter|Sort$|Exchange|QueryStage|Shuffle|ColumnarTo|RowTo|Limit|Ordered|Union/;

interface Mention {
  readonly span: Span;
  readonly node: PlanNode;
}

export function columnAt(text: string, offset: number): (Span & { readonly id: string }) | undefined {
  const from = Math.max(0, offset - NEARBY);
  for (const { 0: whole, 1: id = "", index } of text.slice(from, offset + NEARBY).matchAll(COLUMN)) {
    const [start, end] = [from + index, from + index + whole.length];
    if (start <= offset && offset <= end) return { start, end, id };
  }
  return undefined;
}

function mentionsOf(plan: Plan, id: string): Mention[] {
  const marks = plan.text.slice(plan.start, plan.end).matchAll(new RegExp(`(?<!=)#${id}(?!\\d)`, "g"));
  return [...marks].flatMap(({ index }) => {
    const node = locateIn(plan, plan.start + index)?.node;
    const span = node && columnAt(plan.text, plan.start + index);
    return span ? [{ span, node }] : [];
  });
}

/** Such as a window function or a generator: the lowest operator that names the column, unless it makes none. */
function lowestMaker(plan: Plan, mentions: readonly Mention[]): Mention | undefined {
  const last = lastDescendants(plan);
  const inOrder = mentions.toSorted((a, b) => a.node.index - b.node.index || b.span.start - a.span.start);
  return inOrder.find(({ node, span }, at) => {
    const isLowest = (inOrder[at + 1]?.node.index ?? Infinity) > (last[node.index] as PlanNode).index;
    const makes =
      node.operator.kind === "join"
        ? plan.text.endsWith("ExistenceJoin(", span.start)
        : !PASSES_COLUMNS_ON.test(node.name);
    return isLowest && makes;
  });
}

/** Undefined where the text does not show it, as when Spark cut a scan's list of columns. */
export function originOfColumn(plan: Plan, id: string, from: PlanNode): Span | undefined {
  const all = mentionsOf(plan, id);
  const nearby = all.filter(({ node }) => node.tree === from.tree && node.section === from.section);
  const made = (mentions: readonly Mention[]): Mention | undefined =>
    mentions.find(({ node }) => node.operator.kind === "scan") ??
    mentions.find(({ span }) => plan.text.endsWith(" AS ", span.start)) ??
    mentions.find(({ node }) => node.operator.kind === "reused-exchange");
  return (made(nearby) ?? made(all) ?? lowestMaker(plan, nearby))?.span;
}
