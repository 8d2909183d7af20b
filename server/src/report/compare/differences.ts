// What is worse in one run of a join than in another. Time is left out: it is noisy, and follows from the rest.

import { SIDES, sameChoice } from "../../../../shared/src/joins";
import type { Code, JoinFinding } from "../../advise/collect";
import { medianOf } from "../../infer/evidence/stages";
import { isBounded, middle } from "../../read/plan/statistics";
import { given } from "../../text/lists";
import type { JoinReport, Reported } from "../model";
import { isPlannedBroadcast } from "./cause";
import type { Difference } from "./model";

/** A join that multiplies rows by this much more than it did has got worse. */
const MORE_FAN_OUT = 1.5;
/** A skew that was at least this share of what it is now was there before. */
const AS_UNEVEN = 0.5;

/** Data that grows evenly brings these on, with nothing changed in the join. */
const FROM_GROWTH: ReadonlySet<Code> = new Set([
  "spill",
  "too-few-partitions",
  "large-broadcast",
  "inflated-hash-table",
  "larger-side-built",
]);
const UNEVEN: ReadonlySet<Code> = new Set(["hot-key", "null-keys", "skew-not-split"]);

/** The higher, the more it moves and compares. */
export function costClassOf(join: JoinReport): number {
  const { strategy } = join.choice;
  if (strategy === "cartesian") return 4;
  if (strategy === "broadcast-nested-loop") return 3;
  return strategy === "broadcast-hash" ? Number(!isPlannedBroadcast(join)) : 2;
}

export const warningsOn = ({ findings }: JoinReport): Reported<JoinFinding>[] =>
  findings.filter(({ severity, isMuted }) => severity === "warning" && !isMuted);

/** The heaviest task or partition against the median. Undefined where the run shows neither. */
function unevennessOf(join: JoinReport): number | undefined {
  const ratios = SIDES.flatMap((side) => {
    const [most, median] = [join.measured[`${side}MaxTaskRows`], join.measured[`${side}MedianTaskRows`]];
    if (most !== undefined) return join.measured.tasks === 1 ? 1 : most / Math.max(1, median ?? 0);
    const { sizes, largest, partitions } = join[side].stage ?? {};
    return sizes && largest && partitions ? largest.max / Math.max(1, medianOf(sizes.runs, partitions)) : [];
  });
  // Nothing piles up in a join that has no shuffle.
  return ratios.length > 0 ? Math.max(...ratios) : isPlannedBroadcast(join) || join.cost ? 1 : undefined;
}

function fanOutOf({ rowsOut, left, right }: JoinReport): number | undefined {
  const isKnown = [rowsOut, left.rows, right.rows].every(isBounded);
  return isKnown ? middle(rowsOut) / Math.max(1, middle(left.rows), middle(right.rows)) : undefined;
}

/** A run that could not have shown the trouble does not show that it was absent. */
function wasAbsent({ code }: JoinFinding, worse: JoinReport, better: JoinReport): boolean {
  const isSame = (other: Reported<JoinFinding>): boolean =>
    other.code === code || (UNEVEN.has(code) && UNEVEN.has(other.code));
  if (warningsOn(better).some(isSame)) return false;
  if (code === "row-explosion") return fanOutOf(better) !== undefined;
  if (UNEVEN.has(code)) return (unevennessOf(better) ?? Infinity) < AS_UNEVEN * (unevennessOf(worse) ?? 0);
  return !FROM_GROWTH.has(code) || !sameChoice(worse.choice, better.choice);
}

export function worseIn(worse: JoinReport, better: JoinReport): Difference[] {
  const warnings = warningsOn(worse);
  const added = warnings.filter((finding) => wasAbsent(finding, worse, better));
  const [low = Infinity, high = 0] = [fanOutOf(better), fanOutOf(worse)];
  const multipliesMore =
    warnings.some((each) => each.code === "row-explosion" && !added.includes(each)) && high >= MORE_FAN_OUT * low;
  // Leaving a broadcast that failed or was too large is the cure, and no step down.
  const wasCured = warningsOn(better).some(({ code }) => code.includes("broadcast") || code === "inflated-hash-table");
  const isKnown = [worse, better].every(
    ({ choice, phase }) => choice.strategy !== "unknown" && (phase === "unrun") === (worse.phase === "unrun"),
  );
  return given<(Difference | false)[]>(
    ...added.map((finding): Difference => ({ code: "finding", finding })),
    multipliesMore && { code: "more-rows", factors: { before: low, after: high } },
    isKnown && !wasCured && costClassOf(worse) > costClassOf(better) && { code: "slower-strategy" },
  );
}

export const multipliesRows = (difference: Difference): boolean =>
  difference.code === "more-rows" || (difference.code === "finding" && difference.finding.code === "row-explosion");

/** More rows from below can bring it on. */
export const mayBeInherited = (difference: Difference): boolean =>
  difference.code === "finding" && (FROM_GROWTH.has(difference.finding.code) || UNEVEN.has(difference.finding.code));
