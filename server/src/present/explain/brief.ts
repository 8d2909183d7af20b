// A join's verdict in a few words, for where a hover would be too much.
import { SIDES } from "../../../../shared/src/joins";
import type { ReportedJoin } from "../../report/analysis";
import type { Finding } from "../../advise/model";
import type { Join } from "../../infer/verdict/model";
import { addsHint } from "../words/hints";
import { headlineOf } from "../../advise/headline";

/** One phrase for each side that the rule gives a hint. Certainty is claimed only where its assumptions fit beside it. */
export function addedHints({ verdict }: Join): string[] {
  return SIDES.filter((side) => addsHint(verdict[side])).map((side) => {
    const { hint, confidence, applied } = verdict[side];
    return `${side}: ${confidence === "likely" ? "likely " : ""}${hint}${applied === "no" ? ", unused" : ""}`;
  });
}

/** The main reason, then each trouble. */
export function briefFindings(join: ReportedJoin): { text: string; isWarning: boolean }[] {
  const isShown = (finding: Finding, index: number): boolean =>
    index === 0 || (finding.severity !== undefined && !join.options.disabledFindings.has(finding.code));
  return join.findings.filter(isShown).map((finding) => {
    const isWarning = finding.severity === "warning" && !join.options.disabledFindings.has(finding.code);
    return { text: (isWarning ? "⚠ " : "") + headlineOf(join, finding), isWarning };
  });
}

export const briefVerdict = (join: ReportedJoin): string =>
  [...briefFindings(join).map(({ text }) => text), ...addedHints(join)].join(" · ");
