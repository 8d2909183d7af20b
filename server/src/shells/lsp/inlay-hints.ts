import type { InlayHint, InlayHintParams } from "vscode-languageserver/node";
import type { ReportedJoin } from "../../report/analysis";
import { changedOutcomes, whatIfText } from "../../present/explain/what-if";
import { listed, sentences } from "../../text/quote";
import { assumptionsSentence } from "../../present/words/assumptions";
import { briefVerdict } from "../../present/explain/brief";
import { choiceName } from "../../present/words/names";
import type { Snapshot } from "./snapshot";

function hintsOn(snapshot: Snapshot, join: ReportedJoin): InlayHint[] {
  const position = snapshot.rangeOf(join.node).end;
  const hint = (label: string, tooltip: string | undefined): InlayHint => ({
    position,
    label,
    paddingLeft: true,
    tooltip: { kind: "markdown", value: sentences(tooltip, assumptionsSentence(join)) },
  });
  const verdict = hint(briefVerdict(join), join.findings[0].text);
  const outcomes = changedOutcomes(join);
  return outcomes
    ? [verdict, hint(`→ what if: ${listed(outcomes.map(choiceName), "or")}`, whatIfText(join))]
    : [verdict];
}

export function inlayHints(snapshot: Snapshot, { range }: InlayHintParams): InlayHint[] {
  const [start, end] = [snapshot.offsetAt(range.start), snapshot.offsetAt(range.end)];
  return snapshot.analysis.plans
    .flatMap(({ joins }) => joins.filter(({ node }) => start <= node.end && node.end <= end))
    .flatMap((join) => hintsOn(snapshot, join));
}
