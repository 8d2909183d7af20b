// Which operators the picture shows: those that ran or will run, without the plumbing unless it is asked for.
import type { OperatorRef } from "../../../../shared/src/picture";
import { inputsOf, type PlanNode } from "../../read/plan/model";
import { isExchange } from "../../read/plan/operators";
import type { Analysis } from "../../report/analysis";
import { joinAt, type OperatorReport } from "../../report/model";
import { locate } from "../navigate/locate";

export const isShown = ({ section, isLandmark }: OperatorReport, withPlumbing: boolean): boolean =>
  section !== "initial" && section !== "logical" && (withPlumbing || isLandmark);

/** The card for the operator at `offset`: its own, that of the join it became, or the nearest below or above. */
export function cardAt(analysis: Analysis, offset: number, withPlumbing: boolean): OperatorRef | undefined {
  const found = locate(analysis, offset);
  if (!found) return undefined;
  const { plan, report, operator, evidence } = found;
  const node = evidence.plan.nodes[joinAt(report, operator)?.operator ?? operator.id] as PlanNode;
  const hasCard = (at: PlanNode, all: boolean): boolean => isShown(report.operators[at.index] as OperatorReport, all);
  if (!hasCard(node, true)) return undefined;
  const first = (step: (from: PlanNode) => PlanNode | undefined): PlanNode | undefined => {
    let at: PlanNode | undefined = node;
    while (at && !hasCard(at, withPlumbing)) at = step(at);
    return at;
  };
  const below = isExchange(node.operator) ? undefined : first((from) => inputsOf(from)[0]);
  const card = below ?? first((from) => from.parent);
  return card && { plan, id: card.index };
}
