// Where a comment line can go in the text as it was pasted.
import type { PlanEvidence } from "../infer/evidence/joins";
import type { PlanNode } from "../read/plan/model";
import type { Analysis } from "../report/analysis";
import { lineEndOf } from "../text/lines";
import { lastAtOrBefore, type TextEdit } from "../text/span";

/** Enough of a line to see how it opens: a whole one can be megabytes long. */
const OPENING = 200;

/** `offset` is in the cleaned text. */
function sourceLineStart({ source, lines, cleaned }: Analysis, offset: number): number {
  return lines.lineStartAt(cleaned.edgeToSource(offset, "start")) || Number(source.startsWith("\uFEFF"));
}

export function insertLine({ source }: Analysis, at: number, line: string): TextEdit {
  return { start: at, end: at, text: line + lineEndOf(source) };
}

/** The start of the node's line, unless the paste has no line break there or the line is a quoted string. */
export function lineAbove(analysis: Analysis, { plan }: PlanEvidence, node: PlanNode): number | undefined {
  const start = sourceLineStart(analysis, node.lineStart);
  const previous = plan.nodes[node.index - 1];
  const sharesLine = previous !== undefined && sourceLineStart(analysis, previous.start) >= start;
  return sharesLine || /^\s*[([]?["']/.test(analysis.source.slice(start, start + OPENING)) ? undefined : start;
}

/** An indented string is part of a JSON document that starts further up. */
function documentStart(analysis: Analysis, line: number): number {
  const { source } = analysis;
  if (!/^\s+"/.test(source.slice(line, line + OPENING))) return line;
  const lineEnd = Math.max(source.lastIndexOf("\n{", line), source.lastIndexOf("\n[", line));
  if (lineEnd >= 0) return lineEnd + 1;
  return /^\uFEFF?[{[]/.test(source) ? source.search(/[{[]/) : line;
}

/** The line before the paste that holds a plan, and which plan below that line it is, from 1. */
export function beforePaste(analysis: Analysis, owner: PlanEvidence): { at: number; plan: number } {
  const { plans } = analysis;
  const at = documentStart(analysis, sourceLineStart(analysis, owner.plan.start));
  const own = lastAtOrBefore(plans, ({ plan }) => plan.start, owner.plan.start);
  return { at, plan: own - lastAtOrBefore(plans, ({ plan }) => sourceLineStart(analysis, plan.start), at - 1) };
}
