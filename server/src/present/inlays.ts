import type { Analysis } from "../report/analysis";
import type { JoinReport } from "../report/model";
import { matchAt } from "../text/lines";
import { given } from "../text/lists";
import { listed, sentences } from "../text/quote";
import { contains, type Span } from "../text/span";
import { answerOf } from "./explain/join";
import { changedOutcomes, whatIfText } from "./explain/what-if";
import { messageOn } from "./findings/messages";
import { assumptionsSentence } from "./words/assumptions";
import { markText } from "./words/brief";
import { choiceName } from "./words/names";

export interface Inlay {
  readonly offset: number;
  readonly label: string;
  /** Markdown. */
  readonly tooltip: string;
}

/** The end of a longer line, such as one with the join's keys, would be out of sight. */
const SHORT_REST_OF_LINE = /.{0,60}$/my;

function inlaysOn(join: JoinReport, source: string): Inlay[] {
  const inlay = (label: string, tooltip: string | undefined): Inlay => ({
    offset: join.at.end + (matchAt(SHORT_REST_OF_LINE, source, join.at.end)?.[0].length ?? 0),
    label,
    tooltip: sentences(tooltip, assumptionsSentence(join)),
  });
  const [mark, outcomes] = [markText(join), changedOutcomes(join)];
  return given(
    mark !== "" && inlay(mark, messageOn(join, answerOf(join))),
    outcomes && inlay(`→ what if: ${listed(outcomes.map(choiceName), "or")}`, whatIfText(join)),
  );
}

export const inlaysIn = ({ report, source }: Analysis, span: Span): Inlay[] =>
  report.plans
    .flatMap(({ joins }) => joins.filter(({ at }) => contains(span, at.end)))
    .flatMap((join) => inlaysOn(join, source));
