// The cards of a plan, and the rows that pass between them.
import { SIDES } from "../../../../shared/src/joins";
import type { Card } from "../../../../shared/src/picture";
import { middle, type Bounds } from "../../read/plan/statistics";
import { joinAt, type OperatorReport, type PlanReport } from "../../report/model";
import { groupBy } from "../../text/group-by";
import { given } from "../../text/lists";
import { shortCount } from "../../text/quantities";
import { isRounded } from "../words/sizes";
import { labelOf } from "./labels";
import { isShown } from "./shown";

/** Undefined where the bounds are too far apart for one number to stand for them. */
const countOf = (rows: Bounds | undefined): number | undefined => (rows && isRounded(rows) ? middle(rows) : undefined);

/** By operator: the rows that a join takes from it. */
function rowsIntoJoins({ operators, joins }: PlanReport): Map<number, number | undefined> {
  const inputs = groupBy(
    operators.filter(({ isAside }) => !isAside),
    ({ parent }) => parent,
  );
  return new Map(
    joins.flatMap((join) => {
      const own = inputs.get(join.operator) ?? [];
      return own.length === SIDES.length ? SIDES.map((side, at) => [own[at]?.id ?? -1, countOf(join[side].rows)]) : [];
    }),
  );
}

const rowsLeaving = (plan: PlanReport, operator: OperatorReport): number | undefined =>
  countOf(joinAt(plan, operator)?.rowsOut ?? operator.stage?.rows);

interface Edge extends Pick<Card, "parent" | "isAside"> {
  /** The rows that reach the parent. They differ from those that leave the card where a hidden filter lies between. */
  readonly arriving: number | undefined;
}

export function cardsOf(plan: PlanReport, withPlumbing: boolean): Card[] {
  const intoJoins = rowsIntoJoins(plan);
  const hangsOn = new Map<number | undefined, Edge>();
  const shown = plan.operators.flatMap((operator) => {
    const { id } = operator;
    const above = hangsOn.get(operator.parent);
    const parent = above?.parent ?? null;
    const isAside = above?.isAside === true || operator.isAside;
    const arriving = isAside ? undefined : (intoJoins.get(id) ?? above?.arriving);
    const hasCard = isShown(operator, withPlumbing);
    hangsOn.set(id, hasCard ? { parent: id, isAside: false, arriving: undefined } : { parent, isAside, arriving });
    return hasCard ? { operator, parent, isAside, counts: given(rowsLeaving(plan, operator), arriving) } : [];
  });
  const most = shown.reduce((largest, { counts }) => Math.max(largest, ...counts), 1);
  return shown.map(({ operator, parent, isAside, counts }) => {
    const label = [...new Set(counts.map(shortCount))].join(" → ");
    // Counts in one plan differ by factors of millions, so the small ones would all be hairlines on a linear scale.
    const rows = label ? { label, width: Math.cbrt(Math.max(...counts) / most) } : null;
    return { id: operator.id, parent, isAside, rows, ...labelOf(plan, operator) };
  });
}
