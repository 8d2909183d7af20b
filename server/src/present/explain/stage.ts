import { SIDES } from "../../../../shared/src/joins";
import type { PlanReport } from "../../report/analysis";
import type { PlanEvidence } from "../../infer/evidence/joins";
import { printedStatistics, stageIdOf } from "../../infer/evidence/stages";
import type { Plan, PlanNode } from "../../read/plan/model";
import { isBounded, type Statistics } from "../../read/plan/statistics";
import { formatCount } from "../../text/quantities";
import { code } from "../../text/quote";
import { assumptionsSentence } from "../words/assumptions";
import { nonEmptyText, verdictText } from "../words/hints";
import { measuredText, sizeText, STRATEGY_NAMES, tablesLabel } from "../words/names";
import type { Explanation } from "./model";

export function statisticsOf({ plan, stages }: PlanEvidence, node: PlanNode): Pick<Statistics, "bytes" | "rows"> {
  return node.operator.kind === "shuffle-stage" ? stages.at(node) : printedStatistics(plan, node);
}

export function stageName(plan: Plan, node: PlanNode): string {
  const { kind } = node.operator;
  const id = stageIdOf(plan, node);
  return `${kind === "shuffle-stage" ? "Shuffle" : kind === "broadcast-stage" ? "Broadcast" : "Cache"} stage${id === undefined ? "" : ` ${id}`}`;
}

export function explainStage(
  { evidence, joins }: PlanReport,
  node: PlanNode,
  lineOf: (node: PlanNode) => number,
): Explanation {
  const { plan, stages, subtrees } = evidence;
  const stage = node.operator.kind === "shuffle-stage" ? stages.at(node) : undefined;
  const label = tablesLabel(subtrees.sourcesOf(node));
  const rows: [string, string | false | undefined][] = [
    [
      node.operator.kind === "broadcast-stage" ? "hash table" : "size",
      measuredText(statisticsOf(evidence, node)) ?? "not printed",
    ],
    ["partitions", stage?.partitions !== undefined && formatCount(stage.partitions)],
    ["non-empty partitions", stage && (nonEmptyText(stage) ?? "not printed")],
    ["largest partition", stage && isBounded(stage.largest) && sizeText(stage.largest)],
  ];
  const fed = joins.flatMap((join) =>
    SIDES.filter((side) => join[side].stage?.node === node || join[side].broadcast?.node === node).map((side) => ({
      join,
      side,
    })),
  );
  const feeds = fed.map(
    ({ join, side }) =>
      `Feeds the ${side} side of the ${STRATEGY_NAMES[join.choice.strategy]} on line ${lineOf(join.node)}. AQE hint: ${verdictText(join.verdict[side], "**")}.`,
  );
  return {
    heading: `**${stageName(plan, node)}**${label ? ` · ${code(label)}` : ""}`,
    paragraphs: feeds.length ? feeds : ["It feeds no join directly, so the join rule does not read it."],
    table: [["", "statistics"], ...rows.flatMap(([name, value]) => (value ? [[name, value]] : []))],
    closing: fed.map(({ join }) => assumptionsSentence(join)).filter(Boolean),
  };
}
