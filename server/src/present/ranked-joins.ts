// A plan's joins as a list for the editor, the worst first.
import { isWarning, worstFirst, type Report, type SourcePlace } from "../report/model";
import { given } from "../text/lists";
import type { Span } from "../text/span";
import { explainJoin } from "./explain/join";
import { toMarkdown } from "./explain/render";
import { markText } from "./words/brief";
import { flowText } from "./words/costs";
import { shortJoinName, placeName, SHORT_STRATEGY_NAMES } from "./words/names";

export interface ListedJoin {
  readonly title: string;
  readonly gist: string;
  readonly markdown: string;
  readonly hasWarning: boolean;
  readonly at: Span;
  readonly source: SourcePlace | undefined;
}

export function rankedJoins({ plans }: Report): ListedJoin[] {
  return plans
    .slice(-1)
    .flatMap(worstFirst)
    .map((join) => {
      const { choice, findings, at, source } = join;
      // The list has an icon for a warning.
      const mark = markText(join).replaceAll("⚠ ", "");
      const facts = mark ? [mark] : given(SHORT_STRATEGY_NAMES[choice.strategy], flowText(join));
      return {
        title: shortJoinName(join),
        gist: given(...facts, source && placeName(source)).join(" · "),
        markdown: toMarkdown(explainJoin(join)),
        hasWarning: findings.some(isWarning),
        at,
        source,
      };
    });
}
