// A join's verdict in a few words, for where a hover would be too much.
import { SIDES, type Side } from "../../../../shared/src/joins";
import { addsHint } from "../../infer/verdict/model";
import { isWarning, type JoinReport } from "../../report/model";
import { given } from "../../text/lists";
import { headlineOf } from "../findings/headlines";
import { costText } from "./costs";

export interface BriefFinding {
  readonly text: string;
  readonly isWarning: boolean;
}

/** The sides that the rule gives a hint. They go unsaid with the reason that they belong to. */
export const hintedSides = ({ verdict, findings }: JoinReport): Side[] =>
  findings[0].isMuted ? [] : SIDES.filter((side) => addsHint(verdict[side]));

/** Certainty is claimed only where its assumptions fit beside it. */
export function addedHints(join: JoinReport): string[] {
  return hintedSides(join).map((side) => {
    const { hint, confidence, applied } = join.verdict[side];
    return `${side}: ${confidence === "likely" ? "likely " : ""}${hint}${applied === "no" ? ", unused" : ""}`;
  });
}

function briefly(join: JoinReport, findings: readonly JoinReport["findings"][number][]): BriefFinding[] {
  return findings
    .filter(({ isMuted }) => !isMuted)
    .map((finding) => ({
      text: (isWarning(finding) ? "⚠ " : "") + headlineOf(join, finding),
      isWarning: isWarning(finding),
    }));
}

/** What deserves a look, warnings first: each trouble, and the main reason where a hint or advice comes of it. */
export function notableFindings(join: JoinReport): BriefFinding[] {
  const isReasonNotable = hintedSides(join).length > 0 || join.advice?.code === join.findings[0].code;
  const notable = join.findings.filter(({ severity }, index) => severity ?? (index === 0 && isReasonNotable));
  return briefly(join, notable).sort((a, b) => Number(b.isWarning) - Number(a.isWarning));
}

/** The main reason, each trouble, and the rule's hints. */
export function briefVerdict(join: JoinReport): string {
  const findings = join.findings.filter(({ severity }, index) => index === 0 || severity);
  return [...briefly(join, findings).map(({ text }) => text), ...addedHints(join)].join(" · ");
}

/** "⚠ Hot key · 61% of task time". Empty for a healthy join, unless it is the one that cost most. */
export function markText(join: JoinReport): string {
  const findings = notableFindings(join).map(({ text }) => text);
  const cost = (join.rank === 1 || findings.length > 0) && costText(join);
  return given(...findings, ...addedHints(join), cost).join(" · ");
}
