// A plan's joins as one table, the worst first.
import { SIDES } from "../../../../shared/src/joins";
import type { Cell } from "../../../../shared/src/picture";
import type { PlanReport, ReportedJoin } from "../../report/analysis";
import { buildSize } from "../../edit/offers";
import type { PlanNode } from "../../read/plan/model";
import { isBounded, middle } from "../../read/plan/statistics";
import { formatBytes } from "../../text/quantities";
import { code } from "../../text/quote";
import { addedHints, briefFindings, briefVerdict } from "./brief";
import { joinName, SHORT_STRATEGY_NAMES } from "../words/names";
import { isChangedByAqe } from "../words/summary";

export const OVERVIEW_COLUMNS = ["Verdict", "Join", "Strategy", "Larger side", "Line"];

export interface OverviewRow {
  readonly join: ReportedJoin;
  /** 0 for a join that went as expected; a warning outweighs anything else. */
  readonly concern: number;
  /** Our prose, with the user's text in code spans. */
  readonly cells: readonly Cell[];
}

function concernOf(join: ReportedJoin): number {
  const findings = briefFindings(join);
  const isNotable = addedHints(join).length > 0 || findings.length > 1 || join.findings[0].severity !== undefined;
  return (
    4 * findings.filter(({ isWarning }) => isWarning).length +
    (isNotable ? 2 : join.findings.some(({ offer }) => offer) ? 1 : 0)
  );
}

const knownSizes = (join: ReportedJoin): number[] =>
  SIDES.map((side) => buildSize(join, side).bytes)
    .filter(isBounded)
    .map(middle);

function largerSideCell(sizes: readonly number[]): Cell {
  if (sizes.length === 0) return { text: "unknown", order: -1 };
  const size = Math.max(...sizes);
  return { text: (sizes.length === SIDES.length ? "" : "≥ ") + formatBytes(size), order: size };
}

function strategyText(join: ReportedJoin): string {
  const now = SHORT_STRATEGY_NAMES[join.choice.strategy];
  const before = join.initial && isChangedByAqe(join) && SHORT_STRATEGY_NAMES[join.initial.choice.strategy];
  return before && before !== now ? `${before} → ${now}` : now;
}

export function overviewOf({ joins, evidence }: PlanReport, lineOf: (node: PlanNode) => number): OverviewRow[] {
  return joins
    .map((join) => ({
      join,
      concern: concernOf(join),
      sizes: knownSizes(join),
      shuffles: SIDES.filter((side) => join[side].stage).length,
    }))
    .sort(
      (a, b) => b.concern - a.concern || Math.max(0, ...b.sizes) - Math.max(0, ...a.sizes) || b.shuffles - a.shuffles,
    )
    .map(({ join, concern, sizes }, rank) => ({
      join,
      concern,
      cells: [
        { text: briefVerdict(join), order: rank },
        { text: code(joinName(evidence.subtrees, join.node)) },
        { text: strategyText(join) },
        largerSideCell(sizes),
        { text: String(lineOf(join.node)), order: join.node.start },
      ],
    }));
}
