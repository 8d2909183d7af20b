// Pairs the joins of a plan with those of its query, by their tables, type and keys.
import { bySide, isFiltering, type BySide, type JoinType } from "../../../../shared/src/joins";
import { MAX_TABLES } from "../../read/limits";
import { attributesIn, columnName } from "../../read/plan/join-arguments";
import type { PlanNode } from "../../read/plan/model";
import type { From, Script, SqlJoin } from "../../read/sql/model";
import { liveBranchesOf } from "../../read/sql/tags";
import { groupBy } from "../../text/group-by";
import { childOn } from "./inputs";
import { type Subtrees } from "./subtrees";

export interface QueryMatch {
  readonly join: SqlJoin;
  /** The side has a table that was not recognised. A view may hide joins and hints. */
  readonly mayBeView: BySide<boolean>;
}

export const isExact = ({ mayBeView }: QueryMatch): boolean => !mayBeView.left && !mayBeView.right;

/** Lower-case names; undefined for a view, a function or a scan without a name. */
type Tables = readonly (string | undefined)[];

/** The optimizer turns an outer join into a narrower one when a filter rejects its nulls. */
export const CAN_BECOME: Partial<Record<SqlJoin["type"], readonly JoinType[]>> = {
  Inner: ["Cross"],
  Cross: ["Inner"],
  LeftOuter: ["Inner"],
  RightOuter: ["Inner"],
  FullOuter: ["Inner", "LeftOuter", "RightOuter"],
  subquery: ["LeftSemi", "LeftAnti", "ExistenceJoin"],
};

function sqlTables(scanned: ReadonlySet<string | undefined>): (from: From) => Tables {
  const known = new Map<From, Tables>();
  const tablesOf = (from: From | undefined, depth = 0): Tables => {
    if (!from || depth > 1000) return [undefined];
    let tables = known.get(from);
    if (tables) return tables;
    if (from.kind === "join") {
      const onlyFilters = from.type === "subquery" || isFiltering(from.type);
      tables = [...tablesOf(from.left, depth + 1), ...(onlyFilters ? [] : tablesOf(from.right, depth + 1))];
    } else
      tables = (from.view?.isCached ? undefined : liveBranchesOf(from))?.flatMap((select) =>
        tablesOf(select.from, depth + 1),
      ) ?? [scanned.has(from.tableName) ? from.tableName : undefined];
    known.set(from, (tables = tables.slice(0, MAX_TABLES)));
    return tables;
  };
  return (from) => tablesOf(from);
}

function sameTables(written: Tables, planned: Tables): boolean {
  const unclaimed = [...planned];
  for (const table of written) {
    if (table === undefined) continue;
    const at = unclaimed.includes(table) ? unclaimed.indexOf(table) : unclaimed.indexOf(undefined);
    if (at < 0) return false;
    unclaimed.splice(at, 1);
  }
  // A name that no scan has is a view over any tables, or a table that the optimizer removed.
  return written.includes(undefined) || unclaimed.length === 0;
}

interface Candidate extends QueryMatch {
  readonly score: number;
}

/** A derived table, a CTE or a view can give a key another name than the plan shows. */
const canRename = (from: From): boolean =>
  from.kind === "join" ? canRename(from.left) || canRename(from.right) : from.body !== undefined;

/** The function that it returns pairs the plan's joins with some of the script's. */
export function queryMatcher(
  script: Script,
  joins: readonly PlanNode[],
  scans: readonly PlanNode[],
  subtrees: Subtrees,
): (among: readonly SqlJoin[]) => Map<PlanNode, QueryMatch> {
  const planTables = (node: PlanNode | undefined): Tables | undefined =>
    node && subtrees.sourcesOf(node).map((source) => (source?.isTable ? source.name.toLowerCase() : undefined));
  const tablesOf = sqlTables(new Set(scans.flatMap((scan) => planTables(scan) ?? [])));

  const candidatesFor = (node: PlanNode): Candidate[] => {
    const { type, leftKeys, rightKeys } = subtrees.argumentsOf(node);
    const [left, right] = [planTables(childOn(node, "left")), planTables(childOn(node, "right"))];
    if (!left || !right || !type) return [];
    const keys = [leftKeys, rightKeys].map((each) => attributesIn(each).map((key) => columnName(key).toLowerCase()));
    return script.joins.flatMap((join): Candidate[] => {
      if (join.type !== type && !CAN_BECOME[join.type]?.includes(type)) return [];
      if (!sameTables(tablesOf(join.left), left) || !sameTables(tablesOf(join.right), right)) return [];
      const mayBeView = bySide(
        (side) => (side === "right" || join.type !== "subquery") && tablesOf(join[side]).includes(undefined),
      );
      const exact = isExact({ join, mayBeView });
      const isNamed = (key: string): boolean => join.keyWords?.some((words) => words.has(key)) ?? true;
      const isUnnamed = (ofSide: readonly string[]): boolean => ofSide.length > 0 && !ofSide.some(isNamed);
      if (!exact && keys.some(isUnnamed)) return [];
      if (keys.every(isUnnamed) && !canRename(join)) return [];
      const score = 4 * keys.flat().filter(isNamed).length + 2 * Number(exact) + Number(join.type === type);
      return [{ join, mayBeView, score }];
    });
  };

  const fits = groupBy(
    joins.flatMap((node) => candidatesFor(node).map((candidate) => ({ ...candidate, node }))),
    ({ join }) => join,
  );
  return (among) => {
    const byNode = groupBy(
      among.flatMap((join) => fits.get(join) ?? []),
      ({ node }) => node,
    );
    return pair(
      script,
      [...byNode].sort(([a], [b]) => a.index - b.index),
    );
  };
}

function pair(script: Script, fits: readonly (readonly [PlanNode, Candidate[]])[]): Map<PlanNode, QueryMatch> {
  const lookalikes = new Map<SqlJoin, { candidates: Candidate[]; nodes: PlanNode[] }>();
  for (const [node, all] of fits) {
    const best = all.reduce((most, { score }) => Math.max(most, score), 0);
    const candidates = all.filter(({ score }) => score === best);
    if (!candidates[0]) continue;
    const group = lookalikes.get(candidates[0].join) ?? { candidates, nodes: [] };
    lookalikes.set(candidates[0].join, group);
    group.nodes.push(node);
  }

  const matches = new Map<PlanNode, QueryMatch>();
  for (const { candidates, nodes } of lookalikes.values()) {
    // A CTE that is used twice is one join in the query and two in the plan. Branches of one union keep their order.
    const isRepeated = candidates.length === 1 && (nodes.length === 1 || candidates.every(isExact));
    const keepsOrder = candidates.length === nodes.length && areBranchesOfOneUnion(script, candidates);
    if (isRepeated || keepsOrder)
      nodes.forEach((node, index) => matches.set(node, candidates[isRepeated ? 0 : index] as Candidate));
  }
  return matches;
}

function areBranchesOfOneUnion({ unions }: Script, candidates: readonly Candidate[]): boolean {
  return unions.some(({ branches }) => candidates.every(({ join }) => branches.some((select) => select.from === join)));
}
