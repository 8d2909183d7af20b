// What each card says.
import type { Choice } from "../../../../shared/src/joins";
import type { Card, CardLine } from "../../../../shared/src/picture";
import { isBounded } from "../../read/plan/statistics";
import { joinAt, type JoinReport, type OperatorReport, type PlanReport } from "../../report/model";
import { given } from "../../text/lists";
import { shortened } from "../../text/quote";
import { stageName } from "../explain/stage";
import { changedOutcomes } from "../explain/what-if";
import { addedHints, notableFindings } from "../words/brief";
import { costText } from "../words/costs";
import { SHORT_STRATEGY_NAMES, shortJoinName, tablesLabel, TYPE_NAMES } from "../words/names";
import { sizeText } from "../words/sizes";

type Label = Pick<Card, "kind" | "lines" | "rank" | "share">;

const line = (tone: CardLine["tone"], text: string | false | null | undefined): CardLine[] =>
  text ? [{ tone, text }] : [];

function joinLines(join: JoinReport): CardLine[] {
  const { choice, type, initial, proposed } = join;
  const other = ({ strategy, buildSide }: Choice): string =>
    SHORT_STRATEGY_NAMES[strategy] + (strategy === choice.strategy && buildSide ? `, builds ${buildSide}` : "");
  const outcomes = changedOutcomes(join);
  const how = given(SHORT_STRATEGY_NAMES[choice.strategy], type !== "Inner" && type && TYPE_NAMES[type]);
  return [
    ...line("title", shortJoinName(join)),
    ...line("quiet", how.join(", ")),
    ...line("quiet", initial?.isChanged && `was ${other(initial.choice)}`),
    ...notableFindings(join).flatMap(({ text, isWarning }) => line(isWarning ? "warning" : "plain", text)),
    ...addedHints(join).flatMap((text) => line("hint", text)),
    ...line("proposal", proposed && `✎ proposed: ${proposed}`),
    ...line("proposal", outcomes && `✎ what if: ${outcomes.map(other).join(" or ")}`),
    ...line("cost", costText(join)),
  ];
}

function otherLabel(operator: OperatorReport): Pick<Label, "kind" | "lines"> {
  const { kind, stage, root } = operator;
  if (stage) {
    const size = isBounded(stage.bytes) && sizeText(stage.bytes);
    return { kind: "stage", lines: line("title", given(stageName(operator), size).join(" · ")) };
  }
  const name = shortened(operator.name) || "…";
  if (kind === "exchange" || kind === "broadcast-exchange") return { kind: "stage", lines: line("title", name) };
  if (operator.tables) return { kind: "scan", lines: line("title", tablesLabel(operator.tables) ?? name) };
  return { kind: "other", lines: line("plain", root ? (root.subquery?.replace(":", " ") ?? "Result") : name) };
}

export function labelOf(plan: PlanReport, operator: OperatorReport): Label {
  const join = joinAt(plan, operator);
  return join
    ? { kind: "join", lines: joinLines(join), rank: join.rank, share: join.cost?.share ?? null }
    : { ...otherLabel(operator), rank: null, share: null };
}
