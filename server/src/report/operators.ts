import type { PlanEvidence } from "../infer/evidence/joins";
import { printedStatistics, stageIdOf } from "../infer/evidence/stages";
import { tablesIn } from "../infer/evidence/subtrees";
import { inputsOf, type Plan, type PlanNode } from "../read/plan/model";
import { isExchange, isJoin, isStage, type OperatorKind } from "../read/plan/operators";
import { given } from "../text/lists";
import { lastAtOrBefore } from "../text/span";
import type { OperatorReport } from "./model";
import type { Placing } from "./placing";
import { reportStage } from "./stages";

const SOURCES: ReadonlySet<OperatorKind> = new Set(["scan", "reused-exchange"]);

function isLandmark(node: PlanNode): boolean {
  const { parent, operator } = node;
  if (!parent) return true;
  // An exchange that has become a stage is drawn as that stage.
  if (isExchange(operator)) return !isStage(parent.operator) && parent.operator.kind !== operator.kind;
  const { kind } = operator;
  const isSource = SOURCES.has(kind) || kind === "empty" || (kind === "unknown" && !node.lastChild);
  return isSource || kind === "join" || isStage(operator) || inputsOf(node).length > 1;
}

function rootOf({ headings }: Plan, { parent, tree, start }: PlanNode): OperatorReport["root"] {
  if (parent) return undefined;
  if (tree.role === "subquery")
    return { subquery: headings[lastAtOrBefore(headings, (heading) => heading.start, start)]?.title };
  return tree.isWhole && !tree.shapeLost ? { subquery: undefined } : undefined;
}

function stageOf(
  { plan, stages, environment }: PlanEvidence,
  node: PlanNode,
  placing: Placing,
): OperatorReport["stage"] {
  const shuffle = node.operator.kind === "shuffle-stage" ? stages.at(node) : undefined;
  const { bytes, rows } = shuffle ?? printedStatistics(plan, node);
  const id = shuffle?.id ?? stageIdOf(plan, node);
  return { id, bytes, rows, shuffle: shuffle && reportStage(shuffle, environment.settings, placing) };
}

export function reportOperators(evidence: PlanEvidence, placing: Placing): OperatorReport[] {
  const { plan, subtrees, joins } = evidence;
  const explainedBy = new Map<PlanNode, number>();
  joins.forEach(({ node, initial, intent }, index) => {
    for (const each of given(node, initial?.node, ...intent.logicalCounterparts)) explainedBy.set(each, index);
  });
  const joinOf = (node: PlanNode): OperatorReport["join"] => {
    const { type, buildSide } = subtrees.argumentsOf(node);
    return { strategy: node.operator.strategy, type, buildSide, index: explainedBy.get(node) };
  };
  return plan.nodes.map((node) => {
    const { operator, section } = node;
    const isNamed = isStage(operator) || (SOURCES.has(operator.kind) && section !== "initial");
    return {
      id: node.index,
      parent: node.tree.shapeLost ? undefined : node.parent?.index,
      isAside: node.edge === "inner",
      name: node.name,
      kind: operator.kind,
      section,
      at: placing.place(node),
      isLandmark: isLandmark(node),
      root: rootOf(plan, node),
      tables: isNamed ? tablesIn(subtrees.sourcesOf(node)) : undefined,
      stage: isStage(operator) ? stageOf(evidence, node, placing) : undefined,
      join: isJoin(operator) ? joinOf(node) : undefined,
    };
  });
}
