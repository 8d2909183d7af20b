import type { Hover, HoverParams } from "vscode-languageserver/node";
import { explainAnnotation } from "../../present/explain/annotation";
import { locate, nameInDetail } from "../../present/navigate/locate";
import { explainLoggedJoin } from "../../present/explain/logged-join";
import type { Explanation } from "../../present/explain/model";
import { explainNode } from "../../present/explain/node";
import { toMarkdown } from "../../present/explain/render";
import type { PlanNode } from "../../read/plan/model";
import { contains, lastAtOrBefore } from "../../text/span";
import type { Snapshot } from "./snapshot";

const rendered = new WeakMap<PlanNode, string>();

const whole = (explanation: Explanation | undefined): Hover | null =>
  explanation ? { contents: { kind: "markdown", value: toMarkdown(explanation) } } : null;

export function hover(snapshot: Snapshot, { position }: HoverParams): Hover | null {
  const offset = snapshot.offsetAt(position);
  const { loggedJoins } = snapshot.analysis;
  const logged = loggedJoins[lastAtOrBefore(loggedJoins, ({ line }) => line.start, offset)];
  if (logged && contains(logged.line, offset)) return whole(explainLoggedJoin(logged));
  const found = locate(snapshot.analysis, offset);
  if (!found) return whole(explainAnnotation(snapshot.analysis, offset));
  const { report, node, detail } = found;
  let value = rendered.get(node);
  if (value === undefined) {
    const explanation = explainNode(report, node, snapshot.lineOf);
    rendered.set(node, (value = explanation ? toMarkdown(explanation) : ""));
  }
  const name = detail ? nameInDetail(report.evidence.plan, detail, node) : node;
  return value
    ? { contents: { kind: "markdown", value }, range: contains(name, offset) ? snapshot.rangeOf(name) : undefined }
    : null;
}
