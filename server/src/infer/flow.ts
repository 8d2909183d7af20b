// The rows that enter and leave a join, and what becomes of them further up.

import { type JoinType, type Side, isFiltering, isInnerLike } from "../../../shared/src/joins";
import type { PlanNode } from "../read/plan/node";
import { type Bounds, exactly, isBounded, UNBOUNDED } from "../read/plan/statistics";
import type { JoinEvidence, PlanEvidence } from "./evidence/joins";

const exactIfKnown = (count: number | undefined): Bounds | undefined =>
  count === undefined ? undefined : exactly(count);

export function rowsInto(join: JoinEvidence, side: Side): Bounds {
  const { kind, size, stage, broadcast } = join[side];
  const shuffled = kind === "stage" && !stage?.isImpossible && isBounded(size.rows) ? size.rows : undefined;
  const measured = side === "left" ? join.measured.leftRows : join.measured.rightRows;
  // A hash table holds no row whose key is NULL, but Spark counts the rows that it collected.
  return exactIfKnown(measured) ?? shuffled ?? broadcast?.statistics.rows ?? UNBOUNDED;
}

const keepsRows = ({ name, operator }: PlanNode): boolean =>
  name === "Project" || operator.kind === "adapter" || operator.kind === "exchange";

/** Without a `join` line, a shuffle right above the join has counted them. */
export function rowsOutOf({ node, measured }: JoinEvidence, { stages }: PlanEvidence): Bounds {
  let above = node.parent;
  while (above && keepsRows(above)) above = above.parent;
  const stage = above?.operator.kind === "shuffle-stage" && !node.tree.isCut ? stages.at(above) : undefined;
  return exactIfKnown(measured.rowsOut) ?? (stage && !stage.isImpossible ? stage.rows : UNBOUNDED);
}

export interface LaterJoin {
  readonly join: JoinEvidence;
  /** The side on which the rows arrive. */
  readonly side: Side;
}

/** Further up than this, a join tells a reader nothing about the one below. */
const MOST_LATER_JOINS = 50;

/** The joins that this one's rows go on to, the nearest first, until an aggregate ends them. */
export function joinsAfter({ node }: JoinEvidence, { joinAt }: PlanEvidence): LaterJoin[] {
  const later: LaterJoin[] = [];
  for (let below = node; below.parent && below.edge === "input"; below = below.parent) {
    if (below.parent.operator.kind === "aggregate" || later.length === MOST_LATER_JOINS) break;
    const join = joinAt.get(below.parent);
    if (join) later.push({ join, side: below.isLast ? "right" : "left" });
  }
  return later;
}

/** The most rows that a join can return while one side's keys are unique. */
export function mostRowsWithoutRepeats(type: JoinType, left: number, right: number): number {
  if (isFiltering(type) || type === "LeftSingle") return left;
  return isInnerLike(type) ? Math.max(left, right) : left + right;
}
