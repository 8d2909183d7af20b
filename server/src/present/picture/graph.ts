import type { Card } from "../../../../shared/src/picture";
import { isBounded, middle } from "../../read/plan/statistics";
import type { PlanReport } from "../../report/model";
import { labelOf } from "./labels";
import { isShown } from "./shown";

/** By operator. Known for a stage, and for the operators that hand its rows on unchanged. */
function bytesLeaving({ operators }: PlanReport): Map<number, number> {
  const bytes = new Map<number, number>();
  for (const { id, parent = -1, stage } of operators.toReversed()) {
    if (stage && isBounded(stage.bytes)) bytes.set(id, middle(stage.bytes));
    const [own, kind] = [bytes.get(id), operators[parent]?.kind];
    if (own !== undefined && (kind === "adapter" || kind === "shuffle-read")) bytes.set(parent, own);
  }
  return bytes;
}

export function cardsOf(plan: PlanReport, withPlumbing: boolean): Card[] {
  const bytes = bytesLeaving(plan);
  const most = [...bytes.values()].reduce((largest, each) => Math.max(largest, each), 1);
  const hangsOn = new Map<number | undefined, Pick<Card, "parent" | "isAside">>();
  const cards: Card[] = [];
  for (const operator of plan.operators) {
    const { id } = operator;
    const above = hangsOn.get(operator.parent);
    const edge = { parent: above?.parent ?? null, isAside: above?.isAside === true || operator.isAside };
    const shown = isShown(operator, withPlumbing);
    hangsOn.set(id, shown ? { parent: id, isAside: false } : edge);
    if (!shown) continue;
    const size = bytes.get(id);
    // Sizes in one plan differ by factors of millions, so the small ones would all be hairlines on a linear scale.
    const flow = size === undefined ? null : Math.cbrt(size / most);
    cards.push({ id, ...edge, ...labelOf(plan, operator), flow });
  }
  return cards;
}
