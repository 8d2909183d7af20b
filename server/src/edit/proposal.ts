// The `-- proposed:` line, which keeps the verdicts on the query as it ran.
import type { HintInTheWay } from "../advise/hint-targets";
import { writeProposalLine, type ReplacedHint } from "../read/annotations/proposal-line";
import { evidenceFor, type Analysis } from "../report/analysis";
import type { JoinReport } from "../report/model";
import type { TextEdit } from "../text/span";
import { beforePaste, insertLine, lineAbove } from "./placement";

/** `subject` is the hint as it is written, and `effect` says what it does. */
export function proposalEdit(
  analysis: Analysis,
  reported: JoinReport,
  { subject, effect }: { subject: string; effect: string },
  removed: readonly HintInTheWay[],
): TextEdit {
  const { owner, join } = evidenceFor(analysis, reported);
  const [earlier] = join.intent.proposals;
  const replacedNow = removed
    .filter(({ isProposed }) => !isProposed)
    .map(({ hint, side, parameter }): ReplacedHint => ({
      hint,
      side,
      name: parameter ? (owner.script?.text.slice(parameter.start, parameter.end) ?? "") : "",
    }));
  const replaced = [...(earlier?.replaced ?? []), ...replacedNow];
  if (earlier) {
    const text = writeProposalLine(subject, effect, { replaced, place: earlier.place });
    return { ...analysis.cleaned.toSource(earlier.span), text };
  }

  const above = lineAbove(analysis, owner, join.node);
  if (above !== undefined) {
    const drawing = owner.plan.text.slice(join.node.lineStart, join.node.start);
    const typed = analysis.source.slice(above, analysis.cleaned.edgeToSource(join.node.start, "start"));
    // The plan as a whole may be indented, and the comment goes with it.
    const margin = typed.slice(0, typed.length - drawing.length);
    const isPlain = typed.endsWith(drawing) && /^[ \t]*$/.test(margin);
    const indent = isPlain ? margin + " ".repeat(Math.max(0, drawing.search(/[:+]- /))) : "";
    const line = writeProposalLine(subject, effect, { replaced, place: undefined });
    return insertLine(analysis, above, indent + line);
  }
  const { at, plan } = beforePaste(analysis, owner);
  const place = { plan, join: reported.index + 1 };
  return insertLine(analysis, at, writeProposalLine(subject, effect, { replaced, place }));
}
