import type { PlanReport } from "../../report/analysis";
import type { PlanNode } from "../../read/plan/model";
import { isJoin, isStage } from "../../read/plan/operators";
import { capitalised } from "../../text/quote";
import { STRATEGY_NAMES, TYPE_NAMES } from "../words/names";
import { explainJoin } from "./join";
import { joinFor } from "../navigate/locate";
import type { Explanation } from "./model";
import { explainStage } from "./stage";

function explainJoinThatDidNotRun({ evidence, findings }: PlanReport, node: PlanNode): Explanation {
  const { type } = evidence.subtrees.argumentsOf(node);
  const isLogical = node.section === "logical";
  const name = node.operator.kind === "logical-join" ? "logical join" : STRATEGY_NAMES[node.operator.strategy];
  const otherwise = isLogical
    ? "A join in a logical plan has no strategy. If it ran, it is explained where it stands in the physical plan."
    : "This is the join as first planned. It has no twin that this text shows: its result is reused, it is printed again further up, or the paste is cut.";
  return {
    heading: `**${capitalised(name)}**${type ? ` · ${TYPE_NAMES[type]}` : ""}`,
    paragraphs: [findings.find(({ span }) => span === node)?.text ?? otherwise],
    table: [],
    closing: [],
  };
}

/** Undefined for an operator that is neither a join nor a stage. */
export function explainNode(
  report: PlanReport,
  node: PlanNode,
  lineOf: (node: PlanNode) => number,
): Explanation | undefined {
  if (isStage(node.operator)) return explainStage(report, node, lineOf);
  if (!isJoin(node.operator)) return undefined;
  const join = joinFor(report, node);
  if (!join) return explainJoinThatDidNotRun(report, node);
  const explanation = explainJoin(join);
  if (join.node === node) return explanation;
  const where = node.section === "initial" ? "Initial Plan" : "Logical plan";
  return { ...explanation, heading: `${where}; on line ${lineOf(join.node)} it became: ${explanation.heading}` };
}
