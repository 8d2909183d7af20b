import type { JoinReport, Report } from "../report/model";
import { listed, sentences } from "../text/quote";
import { contains, type Span } from "../text/span";
import { changedOutcomes, whatIfText } from "./explain/what-if";
import { messageOn } from "./findings/messages";
import { assumptionsSentence } from "./words/assumptions";
import { briefVerdict } from "./words/brief";
import { choiceName } from "./words/names";

export interface Inlay {
  readonly offset: number;
  readonly label: string;
  /** Markdown. */
  readonly tooltip: string;
}

function inlaysOn(join: JoinReport): Inlay[] {
  const inlay = (label: string, tooltip: string | undefined): Inlay => ({
    offset: join.at.end,
    label,
    tooltip: sentences(tooltip, assumptionsSentence(join)),
  });
  const verdict = inlay(briefVerdict(join), messageOn(join, join.findings[0]));
  const outcomes = changedOutcomes(join);
  return outcomes
    ? [verdict, inlay(`→ what if: ${listed(outcomes.map(choiceName), "or")}`, whatIfText(join))]
    : [verdict];
}

export const inlaysIn = ({ plans }: Report, span: Span): Inlay[] =>
  plans.flatMap(({ joins }) => joins.filter(({ at }) => contains(span, at.end))).flatMap(inlaysOn);
