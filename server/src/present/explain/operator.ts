import { joinAt, type OperatorReport, type PlanReport } from "../../report/model";
import { capitalised } from "../../text/quote";
import { messageOf } from "../findings/messages";
import { STRATEGY_NAMES, TYPE_NAMES } from "../words/names";
import { explainJoin } from "./join";
import type { Explanation } from "./model";
import { explainStage } from "./stage";

function explainJoinThatDidNotRun({ findings }: PlanReport, { kind, section, at, join }: OperatorReport): Explanation {
  const name = kind === "join" && join ? STRATEGY_NAMES[join.strategy] : "logical join";
  const finding = findings.find((each) => each.at.start === at.start);
  const otherwise =
    section === "logical"
      ? "A join in a logical plan has no strategy. If it ran, it is explained where it stands in the physical plan."
      : "This is the join as first planned. The text does not show what it became: its result is reused, it is printed again further up, or the paste is cut.";
  return {
    heading: `**${capitalised(name)}**${join?.type ? ` · ${TYPE_NAMES[join.type]}` : ""}`,
    paragraphs: [finding ? messageOf(finding) : otherwise],
    table: [],
    closing: [],
  };
}

/** Undefined for an operator that is neither a join nor a stage. */
export function explainOperator(plan: PlanReport, operator: OperatorReport): Explanation | undefined {
  if (!operator.join) return explainStage(plan, operator);
  const join = joinAt(plan, operator);
  if (!join) return explainJoinThatDidNotRun(plan, operator);
  const explanation = explainJoin(join);
  if (join.operator === operator.id) return explanation;
  const where = operator.section === "initial" ? "Initial Plan" : "Logical plan";
  return { ...explanation, heading: `${where}; on line ${join.at.line} it became: ${explanation.heading}` };
}
