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

export function largerSideCell(join: JoinReport): Cell {
  const sizes = SIDES.map((side) => join[side].size.bytes).filter(isBounded);
  if (sizes.length === 0) return { text: "unknown", order: -1 };
  const size = Math.max(...sizes.map(middle));
  return { text: (sizes.length === SIDES.length ? "" : "≥ ") + formatBytes(size), order: size };
}

export function strategyCell({ choice, initial }: JoinReport): Cell {
  const now = SHORT_STRATEGY_NAMES[choice.strategy];
  const before = initial && SHORT_STRATEGY_NAMES[initial.choice.strategy];
  return { text: before && before !== now ? `${before} → ${now}` : now };
}

export const rowsCell = (join: JoinReport): Cell => ({
  text: flowText(join) ?? "",
  order: isBounded(join.rowsOut) ? join.rowsOut.max : -1,
});

export const timeCell = ({ cost }: JoinReport): Cell => ({
  text: cost ? shareText(cost.share) : "",
  order: cost?.share ?? -1,
});

/** Our prose, with the user's text in code spans. */
export const overviewRow = (join: JoinReport): string[] => [
  briefVerdict(join),
  code(joinName(join)),
  ...[strategyCell, largerSideCell, rowsCell, timeCell].map((cell) => cell(join).text),
  String(join.at.line),
];
