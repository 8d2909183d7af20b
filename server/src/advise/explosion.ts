// A join that multiplies rows, and where they are thrown away again.

import { type BySide, bySide, opposite, type Side } from "../../../shared/src/joins";
import type { JoinEvidence, PlanEvidence } from "../infer/evidence/joins";
import { type Tables, tablesIn } from "../infer/evidence/subtrees";
import { joinsAfter, mostRowsWithoutRepeats, rowsInto, rowsOutOf } from "../infer/flow";
import type { JudgedJoin } from "../infer/verdict/model";
import { keyNamesOf } from "../read/plan/join-arguments";
import type { PlanNode } from "../read/plan/node";
import type { Bounds } from "../read/plan/statistics";
import { given } from "../text/lists";
import type { Span } from "../text/span";
import type { Finding } from "./finding";
import { rewrite } from "./remedy";

export interface Discard {
  readonly kept: number;
  /** The joins that carry the rows in between. */
  readonly carriers: number;
  /** The other side of the join that discards them. Undefined where a filter does. */
  readonly by: { readonly tables: Tables; readonly keys: readonly string[] } | undefined;
}

export type ExplosionFinding = Finding<
  "row-explosion",
  { rowsIn: BySide<Bounds>; rowsOut: Bounds; cause: "repeats" | "cross" | "condition"; discard: Discard | undefined }
>;

/** Less growth than this is told, but a few repeated keys may well be meant. */
const WARNED_GROWTH = 1.1;
/** A step that keeps at most this share of the rows throws them away. */
const DISCARDING = 0.2;

function byFilter({ measured: { rowsOut, rowsAfterFilter } }: JoinEvidence, carriers: number): Discard | undefined {
  const kept = rowsOut && rowsAfterFilter !== undefined ? rowsAfterFilter / rowsOut : 1;
  return kept <= DISCARDING ? { kept, carriers, by: undefined } : undefined;
}

function discardOf(join: JudgedJoin, plan: PlanEvidence): { discard?: Discard; related?: Span } {
  let discard = byFilter(join, 0);
  for (const [carriers, { join: later, side }] of joinsAfter(join, plan).entries()) {
    if (discard) break;
    const kept = rowsOutOf(later, plan).max / rowsInto(later, side).min;
    const other = opposite(side);
    const by = { tables: tablesIn(later[other].sources), keys: keyNamesOf(later.args, other) };
    if (kept <= DISCARDING) return { discard: { kept, carriers, by }, related: later.node };
    discard = byFilter(later, carriers + 1);
  }
  return { discard };
}

/** The side that is most likely meant to have one row for a key. */
function lookupSide({ type }: JudgedJoin, { left, right }: BySide<Bounds>): Side {
  return type === "LeftOuter" ? "right" : type === "RightOuter" || left.max * 2 < right.min ? "left" : "right";
}

/** The joins that have to carry most of the rows that another has multiplied. */
export function carriersIn(joins: readonly JudgedJoin[], plan: PlanEvidence): Set<PlanNode> {
  const carriers = joins.flatMap((join) => {
    const explosion = rowExplosion(join, plan);
    const later = explosion?.severity === "warning" ? joinsAfter(join, plan) : [];
    return later.filter(({ join, side }) => rowsInto(join, side).max > DISCARDING * (explosion?.rowsOut.min ?? 0));
  });
  return new Set(carriers.map(({ join }) => join.node));
}

export function rowExplosion(join: JudgedJoin, plan: PlanEvidence): ExplosionFinding | undefined {
  const { type, keys, args } = join;
  const rowsIn = bySide((side) => rowsInto(join, side));
  const rowsOut = rowsOutOf(join, plan);
  const [left, right] = [rowsIn.left.max, rowsIn.right.max];
  if (!type || rowsOut.min <= mostRowsWithoutRepeats(type, left, right)) return undefined;

  const cause = keys !== "none" ? "repeats" : args.condition.includes("#") ? "condition" : "cross";
  const isMeant = type === "Cross" && cause === "cross";
  const { discard, related } = discardOf(join, plan);
  const remedy = discard
    ? rewrite(discard.by ? "join-earlier" : "filter-earlier")
    : cause === "repeats"
      ? rewrite("deduplicate", lookupSide(join, rowsIn))
      : !isMeant && cause === "cross" && rewrite("add-condition");
  return {
    code: "row-explosion",
    severity: rowsOut.min >= WARNED_GROWTH * Math.max(left, right) && !isMeant ? "warning" : "information",
    related,
    rowsIn,
    rowsOut,
    cause,
    discard,
    remedies: given(remedy),
  };
}
