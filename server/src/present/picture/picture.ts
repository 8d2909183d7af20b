// What the plan picture is sent: one plan's cards and joins, and the details of the card that is selected.
import type { OperatorDetails, OperatorRef, Picture, PictureParams } from "../../../../shared/src/picture";
import { MAX_CARDS } from "../../read/limits";
import { detailText, inlineText } from "../../read/plan/details";
import type { Plan, PlanNode } from "../../read/plan/model";
import type { Analysis } from "../../report/analysis";
import { joinAt, type Report } from "../../report/model";
import { counted } from "../../text/quantities";
import { code } from "../../text/quote";
import { actionsFor, type Action } from "../actions";
import type { Explanation } from "../explain/model";
import { explainOperator } from "../explain/operator";
import { runsOf, withoutMarkup } from "../explain/render";
import { messageOf } from "../findings/messages";
import { planSummary } from "../words/summary";
import { chartsOf } from "./charts";
import { cardsOf } from "./graph";
import { joinTableOf } from "./join-table";

const DETAIL_LINES = 8;

function noticeFor({ failure }: Report, cards: number): string | null {
  if (failure) return withoutMarkup(messageOf(failure));
  if (cards > MAX_CARDS)
    return `This plan has ${counted(cards, "operator")} to draw, and the picture stops at ${counted(MAX_CARDS, "operator")}. The table lists every join.`;
  return cards === 0 ? "There is no physical plan to draw." : null;
}

export function pictureOf(report: Report, params: Omit<PictureParams, "textDocument">): Picture {
  const index = Math.max(0, Math.min(params.plan, report.plans.length - 1));
  const plan = report.plans[index];
  const cards = plan ? cardsOf(plan, params.withPlumbing) : [];
  const notice = noticeFor(report, cards.length);

  return {
    plans: report.plans.map((each, at) => `Plan ${at + 1}: ${planSummary(each)}`),
    plan: index,
    cards: notice ? [] : cards,
    joins: joinTableOf(plan),
    notice,
  };
}

function asPrinted(plan: Plan, id: number): Explanation {
  const node = plan.nodes[id] as PlanNode;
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

/** Undefined where the text no longer has that operator. */
export function detailsOf(analysis: Analysis, { plan, id }: OperatorRef): OperatorDetails<Action> | undefined {
  const [report, evidence] = [analysis.report.plans[plan], analysis.plans[plan]];
  const operator = report?.operators[id];
  if (!evidence || !operator) return undefined;
  const { heading, paragraphs, table, closing } = explainOperator(report, operator) ?? asPrinted(evidence.plan, id);
  const join = joinAt(report, operator);
  return {
    name: { start: analysis.lines.positionAt(operator.at.start), end: analysis.lines.positionAt(operator.at.end) },
    heading: runsOf(heading),
    paragraphs: paragraphs.map(runsOf),
    table: table.map((row) => row.map(runsOf)),
    closing: closing.map(runsOf),
    fixes: join ? actionsFor(analysis, join) : [],
    sides: join ? chartsOf(join) : [],
  };
}
