import type { Card } from "../../../../shared/src/picture";
import type { PlanReport } from "../../report/analysis";
import { statisticsOf } from "../explain/stage";
import type { PlanNode } from "../../read/plan/model";
import { isStage } from "../../read/plan/operators";
import { isBounded, middle } from "../../read/plan/statistics";
import { labelOf } from "./labels";
import { isShown } from "./shown";

/** Known for a stage, and for the operators that hand its rows on unchanged. */
function bytesLeaving({ evidence }: PlanReport): (number | undefined)[] {
  const { nodes } = evidence.plan;
  const bytes = new Array<number | undefined>(nodes.length);
  for (const node of nodes.toReversed()) {
    const { kind } = node.operator;
    const measured = isStage(node.operator) ? statisticsOf(evidence, node).bytes : undefined;
    if (measured && isBounded(measured)) bytes[node.index] = middle(measured);
    else if (kind === "adapter" || kind === "shuffle-read") bytes[node.index] = bytes[node.children[0]?.index ?? -1];
  }
  return bytes;
}

export function cardsOf(report: PlanReport, withPlumbing: boolean): Card[] {
  const { nodes } = report.evidence.plan;
  const bytes = bytesLeaving(report);
  const most = bytes.reduce<number>((largest, each = 0) => Math.max(largest, each), 1);
  const hangsOn = new Map<PlanNode | undefined, Pick<Card, "parent" | "isAside">>();
  const cards: Card[] = [];
  for (const node of nodes) {
    const above = hangsOn.get(node.tree.shapeLost ? undefined : node.parent);
    const edge = { parent: above?.parent ?? null, isAside: above?.isAside === true || node.edge === "inner" };
    const shown = isShown(node, withPlumbing);
    hangsOn.set(node, shown ? { parent: node.index, isAside: false } : edge);
    if (!shown) continue;
    const size = bytes[node.index];
    // Sizes in one plan differ by factors of millions, so the small ones would all be hairlines on a linear scale.
    const flow = size === undefined ? null : Math.cbrt(size / most);
    cards.push({ id: node.index, ...edge, ...labelOf(report, node), flow });
  }
  return cards;
}
