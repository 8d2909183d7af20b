import { SIDES } from "../../../../shared/src/joins";
import { isBounded } from "../../read/plan/statistics";
import type { OperatorReport, PlanReport } from "../../report/model";
import { formatCount } from "../../text/quantities";
import { code } from "../../text/quote";
import { assumptionsSentence } from "../words/assumptions";
import { nonEmptyText, verdictText } from "../words/hints";
import { STRATEGY_NAMES, tablesLabel } from "../words/names";
import { measuredText, sizeText } from "../words/sizes";
import type { Explanation } from "./model";

export function stageName({ kind, stage }: OperatorReport): string {
  const word = kind === "shuffle-stage" ? "Shuffle" : kind === "broadcast-stage" ? "Broadcast" : "Cache";
  return `${word} stage${stage?.id === undefined ? "" : ` ${stage.id}`}`;
}

/** Undefined for an operator that is no stage. */
export function explainStage({ joins }: PlanReport, operator: OperatorReport): Explanation | undefined {
  const { id, kind, stage, tables } = operator;
  if (!stage) return undefined;
  const { shuffle } = stage;
  const label = tablesLabel(tables);
  const rows: [string, string | false | undefined][] = [
    [kind === "broadcast-stage" ? "hash table" : "size", measuredText(stage) ?? "not printed"],
    ["partitions", shuffle?.partitions !== undefined && formatCount(shuffle.partitions)],
    ["non-empty partitions", shuffle && (nonEmptyText(shuffle) ?? "not printed")],
    ["largest partition", shuffle && isBounded(shuffle.largest) && sizeText(shuffle.largest)],
  ];
  const fed = joins.flatMap((join) =>
    SIDES.filter((side) => join[side].stage?.operator === id || join[side].broadcast === id).map((side) => ({
      join,
      side,
    })),
  );
  const feeds = fed.map(
    ({ join, side }) =>
      `Feeds the ${side} side of the ${STRATEGY_NAMES[join.choice.strategy]} on line ${join.at.line}. AQE hint: ${verdictText(join, side)}.`,
  );
  return {
    heading: `**${stageName(operator)}**${label ? ` · ${code(label)}` : ""}`,
    paragraphs: feeds.length ? feeds : ["It feeds no join directly, so the join rule does not read it."],
    table: [["", "statistics"], ...rows.flatMap(([name, value]) => (value ? [[name, value]] : []))],
    closing: fed.map(({ join }) => assumptionsSentence(join)).filter(Boolean),
  };
}
