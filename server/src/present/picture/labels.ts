// What each card says.
import type { Choice } from "../../../../shared/src/joins";
import type { Card, CardLine } from "../../../../shared/src/picture";
import { joinAt, type JoinReport, type OperatorReport, type PlanReport } from "../../report/model";
import { capitalised, shortened } from "../../text/quote";
import { stageName } from "../explain/stage";
import { changedOutcomes } from "../explain/what-if";
import { addedHints, briefFindings } from "../words/brief";
import { SHORT_STRATEGY_NAMES, tablesLabel, TYPE_NAMES } from "../words/names";
import { measuredText } from "../words/sizes";

type Label = Pick<Card, "kind" | "lines">;

const line = (tone: CardLine["tone"], text: string | false | null | undefined): CardLine[] =>
  text ? [{ tone, text }] : [];

function joinLines(join: JoinReport): CardLine[] {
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
    ...line("plain", initial?.isChanged && `↻ was ${other(initial.choice)}`),
    ...briefFindings(join).flatMap(({ text, isWarning }) => line(isWarning ? "warning" : "plain", text)),
    ...addedHints(join).flatMap((text) => line("hint", text)),
    ...line("hint", outcomes && `what if: ${outcomes.map(other).join(" or ")}`),
  ];
}

export function labelOf(plan: PlanReport, operator: OperatorReport): Label {
  const { kind, stage, root } = operator;
  const join = joinAt(plan, operator);
  if (join) return { kind: "join", lines: joinLines(join) };
  if (stage)
    return { kind: "stage", lines: [...line("title", stageName(operator)), ...line("plain", measuredText(stage))] };
  const name = shortened(operator.name) || "…";
  if (kind === "exchange" || kind === "broadcast-exchange") return { kind: "stage", lines: line("title", name) };
  if (operator.tables) {
    const tables = tablesLabel(operator.tables);
    return {
      kind: "scan",
      lines: [...line("title", tables ?? name), ...line("quiet", tables && name !== "Scan" && name)],
    };
  }
  return { kind: "other", lines: line("plain", root ? (root.subquery?.replace(":", " ") ?? "Result") : name) };
}
