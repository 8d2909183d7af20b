// A join's verdict in a few words, for where a hover would be too much.
import { SIDES } from "../../../../shared/src/joins";
import { addsHint } from "../../infer/verdict/model";
import type { JoinReport } from "../../report/model";
import { headlineOf } from "../findings/headlines";

/** One phrase for each side that the rule gives a hint. Certainty is claimed only where its assumptions fit beside it. */
export function addedHints({ verdict }: JoinReport): string[] {
  return SIDES.filter((side) => addsHint(verdict[side])).map((side) => {
    const { hint, confidence, applied } = verdict[side];
    return `${side}: ${confidence === "likely" ? "likely " : ""}${hint}${applied === "no" ? ", unused" : ""}`;
  });
}

/** The main reason, then each trouble. */
export function briefFindings(join: JoinReport): { text: string; isWarning: boolean }[] {
  return join.findings
    .filter(({ severity, isMuted }, index) => index === 0 || (severity && !isMuted))
    .map((finding) => {
      const isWarning = finding.severity === "warning" && !finding.isMuted;
      return { text: (isWarning ? "⚠ " : "") + headlineOf(join, finding), isWarning };
    });
}

export const briefVerdict = (join: JoinReport): string =>
  [...briefFindings(join).map(({ text }) => text), ...addedHints(join)].join(" · ");
