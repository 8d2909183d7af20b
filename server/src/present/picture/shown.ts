// Which operators the picture shows: those that ran or will run, without the plumbing unless it is asked for.
import type { PlanReport } from "../../report/analysis";
import { joinFor } from "../navigate/locate";
import { inputsOf, type PlanNode } from "../../read/plan/model";
import { isExchange, isStage } from "../../read/plan/operators";

const isLive = ({ section }: PlanNode): boolean => section !== "initial" && section !== "logical";

function isLandmark(node: PlanNode): boolean {
  const { parent, operator } = node;
  // An exchange that has become a stage is drawn as that stage.
  if (parent && isExchange(operator)) return !isStage(parent.operator) && parent.operator.kind !== operator.kind;
  const isUnknownSource = operator.kind === "unknown" && !node.lastChild;
  return (
    !parent ||
    isStage(operator) ||
    ["join", "scan", "reused-exchange", "empty"].includes(operator.kind) ||
    isUnknownSource ||
    inputsOf(node).length > 1
  );
}

export const isShown = (node: PlanNode, withPlumbing: boolean): boolean =>
  isLive(node) && (withPlumbing || isLandmark(node));

/** The card that stands for an operator: its own, its twin's, or the nearest below or above. */
export function cardFor(report: PlanReport, operator: PlanNode, withPlumbing: boolean): PlanNode | undefined {
  const node = joinFor(report, operator)?.node ?? operator;
  if (!isLive(node)) return undefined;
  const first = (step: (from: PlanNode) => PlanNode | undefined): PlanNode | undefined => {
    let at: PlanNode | undefined = node;
    while (at && !isShown(at, withPlumbing)) at = step(at);
    return at;
  };
  return (isExchange(node.operator) ? undefined : first((from) => inputsOf(from)[0])) ?? first((from) => from.parent);
}
