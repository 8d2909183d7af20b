// From a place in the text to the operator that stands there.
import type { PlanEvidence } from "../../infer/evidence/joins";
import { operatorIdOf } from "../../read/plan/details";
import type { Detail, Plan, PlanNode } from "../../read/plan/model";
import type { Analysis } from "../../report/analysis";
import type { OperatorReport, PlanReport } from "../../report/model";
import { lastAtOrBefore, type Span } from "../../text/span";

interface InPlan {
  readonly node: PlanNode;
  /** Set where the place is in the operator's numbered details. */
  readonly detail: Detail | undefined;
}

export interface Located extends InPlan {
  readonly plan: number;
  readonly evidence: PlanEvidence;
  readonly report: PlanReport;
  readonly operator: OperatorReport;
}

/** The operators that share a numbered entry: a scan has one for its lines in the Final and the Initial Plan. */
export function nodesWith(plan: Plan, detail: Detail): PlanNode[] {
  const nameStart = plan.text.indexOf(" ", detail.start) + 1;
  return plan.nodes.filter(
    (node) => plan.text.startsWith(node.name, nameStart) && operatorIdOf(plan, node) === detail.id,
  );
}

/** `offset` is in the cleaned text. */
export function locateIn(plan: Plan, offset: number): InPlan | undefined {
  const onLine = plan.nodes[lastAtOrBefore(plan.nodes, (node) => node.lineStart, offset)];
  if (onLine && offset <= onLine.lineEnd) return { node: onLine, detail: undefined };
  const detail = plan.details.lastAtOrBefore(offset);
  const [node] = detail && offset <= detail.end ? nodesWith(plan, detail) : [];
  return node && { node, detail };
}

/** `offset` is in the file as pasted. */
export function locate(analysis: Analysis, offset: number): Located | undefined {
  const at = analysis.cleaned.fromSource(offset);
  const plan = lastAtOrBefore(analysis.plans, (evidence) => evidence.plan.start, at);
  const [evidence, report] = [analysis.plans[plan], analysis.report.plans[plan]];
  const found = evidence && locateIn(evidence.plan, at);
  const operator = found && report?.operators[found.node.index];
  return report && operator && { ...found, plan, evidence, report, operator };
}

export function nameInDetail(plan: Plan, detail: Detail, node: PlanNode): Span {
  const start = plan.text.indexOf(" ", detail.start) + 1;
  return { start, end: Math.min(detail.end, start + node.name.length) };
}
