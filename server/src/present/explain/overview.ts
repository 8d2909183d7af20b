// A plan's joins as one table.
import { SIDES } from "../../../../shared/src/joins";
import type { Cell } from "../../../../shared/src/picture";
import { isBounded, middle } from "../../read/plan/statistics";
import type { JoinReport } from "../../report/model";
import { formatBytes } from "../../text/quantities";
import { code } from "../../text/quote";
import { briefVerdict } from "../words/brief";
import { flowText, shareText } from "../words/costs";
import { joinName, SHORT_STRATEGY_NAMES } from "../words/names";

export const OVERVIEW_COLUMNS = ["Verdict", "Join", "Strategy", "Larger side", "Rows", "Task time", "Line"];

function largerSideCell(join: JoinReport): Cell {
  const sizes = SIDES.map((side) => join[side].size.bytes).filter(isBounded);
  if (sizes.length === 0) return { text: "unknown", order: -1 };
  const size = Math.max(...sizes.map(middle));
  return { text: (sizes.length === SIDES.length ? "" : "≥ ") + formatBytes(size), order: size };
}

function strategyText({ choice, initial }: JoinReport): string {
  const now = SHORT_STRATEGY_NAMES[choice.strategy];
  const before = initial && SHORT_STRATEGY_NAMES[initial.choice.strategy];
  return before && before !== now ? `${before} → ${now}` : now;
}

/** Our prose, with the user's text in code spans. */
export function overviewRow(join: JoinReport): Cell[] {
  return [
    { text: briefVerdict(join), order: join.rank },
    { text: code(joinName(join)) },
    { text: strategyText(join) },
    largerSideCell(join),
    { text: flowText(join) ?? "", order: isBounded(join.rowsOut) ? join.rowsOut.max : -1 },
    { text: join.cost ? shareText(join.cost.share) : "", order: join.cost?.share ?? -1 },
    { text: String(join.at.line), order: join.at.start },
  ];
}
