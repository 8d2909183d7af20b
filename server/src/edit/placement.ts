// Where a comment line can go in the text as it was pasted.
import type { Analysis } from "../report/analysis";
import type { PlanEvidence } from "../infer/evidence/joins";
import type { PlanNode } from "../read/plan/model";
import { lineEndOf } from "../text/lines";
import { lastAtOrBefore, type TextEdit } from "../text/span";

interface Layout {
  readonly lineEnd: string;
  readonly lineStarts: readonly number[];
  /** Lines that open a JSON document. */
  readonly documentStarts: readonly number[];
}

const layouts = new WeakMap<Analysis, Layout>();

/** Indexed once: a line can be megabytes long and hold thousands of joins. */
function layoutOf(analysis: Analysis): Layout {
  let layout = layouts.get(analysis);
  if (!layout) {
    const { source } = analysis;
    const lineStarts = [
      Number(source.startsWith("\uFEFF")),
      ...Array.from(source.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length),
    ];
    const documentStarts = lineStarts.filter((start) => source[start] === "{" || source[start] === "[");
    layouts.set(analysis, (layout = { lineEnd: lineEndOf(source), lineStarts, documentStarts }));
  }
  return layout;
}

const lastUpTo = (offsets: readonly number[], offset: number): number | undefined =>
  offsets[lastAtOrBefore(offsets, (each) => each, offset)];

/** `offset` is in the cleaned text. */
function sourceLineStart(analysis: Analysis, offset: number): number {
  return lastUpTo(layoutOf(analysis).lineStarts, analysis.cleaned.edgeToSource(offset, "start")) ?? 0;
}

export function insertLine(analysis: Analysis, at: number, line: string): TextEdit {
  return { start: at, end: at, text: line + layoutOf(analysis).lineEnd };
}

/** The start of the node's line, unless the paste has no line break there or the line is a quoted string. */
export function lineAbove(analysis: Analysis, { plan }: PlanEvidence, node: PlanNode): number | undefined {
  const start = sourceLineStart(analysis, node.lineStart);
  const previous = plan.nodes[node.index - 1];
  const sharesLine = previous !== undefined && sourceLineStart(analysis, previous.start) >= start;
  return sharesLine || /^\s*[([]?["']/.test(analysis.source.slice(start, start + 200)) ? undefined : start;
}

/** The line before the paste that holds a plan, and which plan below that line it is, from 1. */
export function beforePaste(analysis: Analysis, owner: PlanEvidence): { at: number; plan: number } {
  const { source, plans } = analysis;
  const line = sourceLineStart(analysis, owner.plan.start);
  // An indented string is part of a JSON document that starts further up.
  const at =
    (/^\s+"/.test(source.slice(line, line + 200)) ? lastUpTo(layoutOf(analysis).documentStarts, line) : undefined) ??
    line;
  const own = lastAtOrBefore(plans, ({ evidence }) => evidence.plan.start, owner.plan.start);
  return {
    at,
    plan: own - lastAtOrBefore(plans, ({ evidence }) => sourceLineStart(analysis, evidence.plan.start), at - 1),
  };
}
