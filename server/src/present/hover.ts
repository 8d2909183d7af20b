import type { Analysis } from "../report/analysis";
import { contains, lastAtOrBefore, type Span } from "../text/span";
import { explainAnnotation } from "./explain/annotation";
import { explainLoggedJoin } from "./explain/logged-join";
import { explainOperator } from "./explain/operator";
import { toMarkdown } from "./explain/render";
import { locate, nameInDetail } from "./navigate/locate";

export interface Hover {
  readonly markdown: string;
  /** Set where the pointer is on an operator's name. */
  readonly span?: Span;
}

export function hoverAt(analysis: Analysis, offset: number): Hover | undefined {
  const { cleaned, report } = analysis;
  const logged = report.loggedJoins[lastAtOrBefore(report.loggedJoins, ({ line }) => line.start, offset)];
  if (logged && contains(logged.line, offset)) return { markdown: toMarkdown(explainLoggedJoin(logged.finding)) };
  const found = locate(analysis, offset);
  const explanation = found
    ? explainOperator(found.report, found.operator)
    : explainAnnotation(analysis, cleaned.fromSource(offset));
  if (!explanation) return undefined;
  const name = found?.detail
    ? cleaned.toSource(nameInDetail(found.evidence.plan, found.detail, found.node))
    : found?.operator.at;
  return { markdown: toMarkdown(explanation), span: name && contains(name, offset) ? name : undefined };
}
