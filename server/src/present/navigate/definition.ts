import type { Analysis } from "../../report/analysis";
import { locate, nameInDetail } from "./locate";
import { detailOf, operatorIdOf } from "../../read/plan/details";
import type { Span } from "../../text/span";
import { columnAt, originOfColumn } from "./columns";

function isOnOperatorId(text: string, offset: number): boolean {
  return (
    /\(\d*$/.test(text.slice(Math.max(0, offset - 10), offset + 1)) || /^\d*\)/.test(text.slice(offset, offset + 10))
  );
}

/** Where "go to definition" leads from an offset in the cleaned text. */
export function definitionsAt(analysis: Analysis, offset: number): Span[] {
  const found = locate(analysis, offset);
  if (!found) return [];
  const { node, detail } = found;
  const { plan, subtrees } = found.report.evidence;

  const column = columnAt(plan.text, offset);
  if (column) return [originOfColumn(plan, column.id, node) ?? []].flat();
  const reused =
    node.operator.kind === "reused-exchange" && !isOnOperatorId(plan.text, offset) && subtrees.reusedBy(node);
  if (reused) return [reused];
  // A scan has one entry for its lines in the Final and the Initial Plan.
  if (detail) return plan.nodes.filter((each) => each.name === node.name && operatorIdOf(plan, each) === detail.id);
  const entry = detailOf(plan, node);
  return entry ? [nameInDetail(plan, entry, node)] : [];
}
