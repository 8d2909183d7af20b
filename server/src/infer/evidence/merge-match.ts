// Pairs the joins that a MERGE made with its target and its source in the script.
import { bySide, opposite, type Side } from "../../../../shared/src/joins";
import type { PlanNode } from "../../read/plan/model";
import type { Relation, Script, SqlJoin } from "../../read/sql/model";
import { childOn } from "./inputs";
import type { QueryMatch } from "./query-match";
import { isBarred, type RowChange } from "./row-changes";
import type { Subtrees } from "./subtrees";

function reads(relation: Relation, join: PlanNode, side: Side, subtrees: Subtrees): boolean {
  const top = childOn(join, side);
  const [source, other] = top ? subtrees.sourcesOf(top) : [];
  // A Delta Lake table can be named by its path.
  const name = relation.tableName?.split("/").findLast(Boolean);
  return name !== undefined && !other && source?.name.toLowerCase() === name;
}

function matchOf(script: Script, node: PlanNode, side: Side, subtrees: Subtrees): QueryMatch | undefined {
  const [select, other] = script.selects.filter(
    ({ mergesInto }) => mergesInto && reads(mergesInto, node, opposite(side), subtrees),
  );
  const { mergesInto: target, from: source } = select ?? {};
  if (!select || other || !target || source?.kind !== "relation") return undefined;
  const at = { start: select.start, end: select.start + "MERGE".length };
  const sides = bySide((each) => (each === side ? source : target));
  const join: SqlJoin = { kind: "join", type: "Inner", at, ...sides, keyWords: undefined };
  return { join, mayBeView: bySide((each) => each === side && !reads(source, node, side, subtrees)) };
}

/** `matches` are those by tables and keys, which can mistake a MERGE's join for one inside its source. */
export function withMergeMatches(
  matches: ReadonlyMap<PlanNode, QueryMatch>,
  script: Script | undefined,
  rowChanges: ReadonlyMap<PlanNode, RowChange>,
  subtrees: Subtrees,
): Map<PlanNode, QueryMatch> {
  const all = new Map(matches);
  for (const [node, change] of rowChanges) {
    if (change.source && !change.isMerge) continue;
    const match = script && change.source && !isBarred(change) && matchOf(script, node, change.source, subtrees);
    if (match) all.set(node, match);
    else all.delete(node);
  }
  return all;
}
