// What each card says.
import type { Card, CardLine } from "../../../../shared/src/picture";
import type { PlanReport, ReportedJoin } from "../../report/analysis";
import { joinFor } from "../navigate/locate";
import { stageName, statisticsOf } from "../explain/stage";
import type { PlanNode } from "../../read/plan/model";
import { isExchange, isStage } from "../../read/plan/operators";
import { capitalised, shortened } from "../../text/quote";
import { lastAtOrBefore } from "../../text/span";
import { addedHints, briefFindings } from "../explain/brief";
import { measuredText, SHORT_STRATEGY_NAMES, tablesLabel, TYPE_NAMES } from "../words/names";
import { isChangedByAqe } from "../words/summary";
import { changedOutcomes } from "../explain/what-if";
import type { Choice } from "../../../../shared/src/joins";

type Label = Pick<Card, "kind" | "lines">;

const line = (tone: CardLine["tone"], text: string | false | null | undefined): CardLine[] =>
  text ? [{ tone, text }] : [];

function joinLines(join: ReportedJoin): CardLine[] {
  const { choice, type, initial } = join;
  const other = ({ strategy, buildSide }: Choice): string =>
    SHORT_STRATEGY_NAMES[strategy] + (strategy === choice.strategy && buildSide ? `, ${buildSide}` : "");
  const outcomes = changedOutcomes(join);
  return [
    ...line("title", `⋈ ${capitalised(SHORT_STRATEGY_NAMES[choice.strategy])}`),
    ...line(
      "quiet",
      [type && TYPE_NAMES[type], choice.buildSide && `builds ${choice.buildSide}`].filter(Boolean).join(", "),
    ),
    ...line("plain", initial && isChangedByAqe(join) && `↻ was ${other(initial.choice)}`),
    ...briefFindings(join).flatMap(({ text, isWarning }) => line(isWarning ? "warning" : "plain", text)),
    ...addedHints(join).flatMap((text) => line("hint", text)),
    ...line("hint", outcomes && `what if: ${outcomes.map(other).join(" or ")}`),
  ];
}

function rootName({ evidence: { plan } }: PlanReport, root: PlanNode): string | undefined {
  const heading = plan.headings[lastAtOrBefore(plan.headings, ({ start }) => start, root.start)];
  if (root.tree.role === "subquery") return heading?.title.replace(":", " ");
  return root.tree.isWhole && !root.tree.shapeLost ? "Result" : undefined;
}

export function labelOf(report: PlanReport, node: PlanNode): Label {
  const { evidence } = report;
  const { kind } = node.operator;
  const join = joinFor(report, node);
  if (join) return { kind: "join", lines: joinLines(join) };
  if (isStage(node.operator)) {
    const size = measuredText(statisticsOf(evidence, node));
    return { kind: "stage", lines: [...line("title", stageName(evidence.plan, node)), ...line("plain", size)] };
  }
  const name = shortened(node.name) || "…";
  if (isExchange(node.operator)) return { kind: "stage", lines: line("title", name) };
  if (kind === "scan" || kind === "reused-exchange") {
    const tables = tablesLabel(evidence.subtrees.sourcesOf(node));
    return {
      kind: "scan",
      lines: [...line("title", tables ?? name), ...line("quiet", tables && name !== "Scan" && name)],
    };
  }
  return { kind: "other", lines: line("plain", (!node.parent && rootName(report, node)) || name) };
}
