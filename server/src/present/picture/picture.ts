// What the plan picture is sent: one plan's cards and joins, and the details of the card that is selected.
import { SIDES } from "../../../../shared/src/joins";
import type { OperatorDetails, Picture, PictureParams } from "../../../../shared/src/picture";
import type { Analysis, PlanReport } from "../../report/analysis";
import { joinFor } from "../navigate/locate";
import type { Explanation } from "../explain/model";
import { explainNode } from "../explain/node";
import { OVERVIEW_COLUMNS, overviewOf } from "../explain/overview";
import { runsOf, withoutMarkup } from "../explain/render";
import { actionsFor, type Action } from "../../edit/actions";
import { MAX_CARDS } from "../../read/limits";
import { detailText, inlineText } from "../../read/plan/details";
import type { Plan, PlanNode } from "../../read/plan/model";
import { counted } from "../../text/quantities";
import { code } from "../../text/quote";
import { planSummary } from "../words/summary";
import { chartsOf } from "./charts";
import { cardsOf } from "./graph";

const DETAIL_LINES = 8;

function noticeFor({ failure }: Analysis, cards: number): string | null {
  if (failure) return withoutMarkup(failure.text);
  if (cards > MAX_CARDS)
    return `This plan has ${counted(cards, "operator")} to draw, and the picture stops at ${counted(MAX_CARDS, "operator")}. The table lists every join.`;
  return cards === 0 ? "There is no physical plan to draw." : null;
}

export function pictureOf(
  analysis: Analysis,
  params: Omit<PictureParams, "textDocument">,
  lineOf: (node: PlanNode) => number,
): Picture {
  const plan = Math.max(0, Math.min(params.plan, analysis.plans.length - 1));
  const report = analysis.plans[plan];
  const cards = report ? cardsOf(report, params.withPlumbing) : [];
  const notice = noticeFor(analysis, cards.length);
  const rows = (report ? overviewOf(report, lineOf) : []).map(({ join, cells }) => ({
    id: join.node.index,
    cells: cells.map((cell) => ({ ...cell, text: withoutMarkup(cell.text) })),
  }));
  return {
    plans: analysis.plans.map((each, index) => `Plan ${index + 1}: ${planSummary(each)}`),
    plan,
    cards: notice ? [] : cards,
    joins: { columns: OVERVIEW_COLUMNS, rows },
    notice,
  };
}

function asPrinted(plan: Plan, node: PlanNode): Explanation {
  const lines = [inlineText(plan, node), ...detailText(plan, node).split("\n", DETAIL_LINES).slice(1)];
  return {
    heading: code(node.name),
    paragraphs: lines
      .map((line) => line.trim())
      .filter(Boolean)
      .map(code),
    table: [],
    closing: [],
  };
}

export function detailsOf(
  analysis: Analysis,
  report: PlanReport,
  node: PlanNode,
  lineOf: (node: PlanNode) => number,
): Omit<OperatorDetails<Action>, "place"> {
  const { heading, paragraphs, table, closing } =
    explainNode(report, node, lineOf) ?? asPrinted(report.evidence.plan, node);
  const join = joinFor(report, node);
  return {
    heading: runsOf(heading),
    paragraphs: paragraphs.map(runsOf),
    table: table.map((row) => row.map(runsOf)),
    closing: closing.map(runsOf),
    fixes: join ? actionsFor(analysis, join) : [],
    sides: join ? SIDES.flatMap((side) => chartsOf(join, side) ?? []) : [],
  };
}
