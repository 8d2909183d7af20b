import type { Analysis } from "../../report/analysis";
import { locate, nameInDetail, nodesWith, type Located } from "./locate";
import { detailOf } from "../../read/plan/details";
import type { Span } from "../../text/span";
import { columnAt, originOfColumn } from "./columns";

function isOnOperatorId(text: string, offset: number): boolean {
  return (
    /\(\d*$/.test(text.slice(Math.max(0, offset - 10), offset + 1)) || /^\d*\)/.test(text.slice(offset, offset + 10))
  );
}

/** Offsets are in the cleaned text. */
function targetsOf({ node, detail, evidence }: Located, offset: number): Span[] {
  const { plan, subtrees } = evidence;

  const column = columnAt(plan.text, offset);
  if (column) return [originOfColumn(plan, column.id, node) ?? []].flat();
  const reused =
    node.operator.kind === "reused-exchange" && !isOnOperatorId(plan.text, offset) && subtrees.reusedBy(node);
  if (reused) return [reused];
  if (detail) return nodesWith(plan, detail);
  const entry = detailOf(plan, node);
  return entry ? [nameInDetail(plan, entry, node)] : [];
}

/** Where "go to definition" leads. */
export function definitionsAt(analysis: Analysis, offset: number): Span[] {
  const { cleaned } = analysis;
  const found = locate(analysis, offset);
  return found ? targetsOf(found, cleaned.fromSource(offset)).map((span) => cleaned.toSource(span)) : [];
}
