// A node's arguments, wherever the explain mode put them. Read on demand: most entries are never needed.
import { lineEndAt, matchAt, testAt } from "../../text/lines";
import type { Detail, Plan, PlanNode } from "./model";

// Repeats are bounded far above what Spark prints, so that a long line of something else fails at once.
const OPERATOR_ID = /[^(\n]{0,400}(?:\([^()\n]{0,200}\)[^(\n]{0,40})??\((\d{1,9})\)(?![^\s,])/y;
const HEADING_ID = /\((\d{1,9})\)/y;
const FIELD = /[ \t]*(?:[A-Z][\w -]{0,40}(?:\[\d+\])? ?: |$)/my;

/** The `(n)` of a formatted tree line. */
export function operatorIdOf(plan: Plan, node: PlanNode): number | undefined {
  const id = (matchAt(OPERATOR_ID, plan.text, node.end) ?? matchAt(HEADING_ID, plan.text, node.lineStart))?.[1];
  return id === undefined ? undefined : Number(id);
}

export function detailOf(plan: Plan, node: PlanNode): Detail | undefined {
  if (plan.details.isEmpty) return undefined;
  const id = operatorIdOf(plan, node);
  const detail = id === undefined ? undefined : plan.details.withId(id);
  // Details pasted from another run would give a stage the wrong numbers.
  return detail && plan.text.startsWith(node.name, plan.text.indexOf(" ", detail.start) + 1) ? detail : undefined;
}

export function detailText(plan: Plan, node: PlanNode): string {
  const detail = detailOf(plan, node);
  return detail ? plan.text.slice(detail.start, detail.end) : "";
}

/** The rest of the tree line after the operator's name. */
export function inlineText(plan: Plan, node: PlanNode): string {
  return plan.text.slice(node.end, node.lineEnd);
}

/** The value of `Label: …` or `Label [2]: …` in a numbered entry. */
export function fieldOf(entry: string, label: string): string | undefined {
  const at = entry.indexOf(label);
  const colon = at < 0 ? -1 : entry.indexOf(":", at + label.length);
  return colon < 0 ? undefined : entry.slice(colon + 1, lineEndAt(entry, colon)).trim();
}

export function argumentsOf(plan: Plan, node: PlanNode): string {
  return fieldOf(detailText(plan, node), "Arguments") ?? inlineText(plan, node).trimStart();
}

/** Where the last entry of a plan ends and whatever the user wrote after it begins. */
export function endOfFields(text: string, headingStart: number, limit: number): number {
  let end = lineEndAt(text, headingStart);
  for (let start = end + 1; start < limit && testAt(FIELD, text, start);) {
    const lineEnd = lineEndAt(text, start);
    if (text.slice(start, lineEnd).trim()) end = lineEnd;
    start = lineEnd + 1;
  }
  return end;
}
