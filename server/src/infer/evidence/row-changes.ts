// The joins that a MERGE, an UPDATE or a DELETE makes, which no query spells out.
import { isFiltering, SIDES, type Side } from "../../../../shared/src/joins";
import { keyNamesOf } from "../../read/plan/join-arguments";
import { onlyInputOf, type Plan, type PlanNode } from "../../read/plan/model";
import { DELTA, ROW_LEVEL } from "../../read/plan/table-formats";
import { scanText } from "./columns";
import { childOn } from "./inputs";
import type { Subtrees } from "./subtrees";

/**
 * - `find-files`: finds the target's files that hold a match.
 * - `rewrite-files`: makes the new content of those files.
 * - `write-changes`: makes only the changed and the new rows.
 * - `mark-rows`: finds the rows for Delta Lake's deletion vectors.
 * - `insert-only`: finds the source's rows that are new.
 * - `attach-vectors`: gives each marked row its file's deletion vector.
 * - `read-log`: joins two of Delta Lake's lists of files.
 */
export type Task =
  "find-files" | "rewrite-files" | "write-changes" | "mark-rows" | "insert-only" | "attach-vectors" | "read-log";

export interface RowChange {
  readonly task: Task;
  readonly isDelta: boolean;
  /** Otherwise an UPDATE or a DELETE, which a plan does not tell apart. */
  readonly isMerge: boolean;
  /** Undefined for Delta Lake's bookkeeping, which takes no hint. */
  readonly source: Side | undefined;
  /** Spark's NO_BROADCAST_AND_REPLICATION on the target. `likely`: the columns that would show it are cut off. */
  readonly barsTarget: "yes" | "likely" | "no";
}

/** Far more than stand between such a join and its scan. */
const MOST_STEPS = 30;
const CUT_LIST = /\.\.\. \d+ more fields/;

/** The text of a side's operators, down to its scan or to the first that has two inputs. */
function textDown(plan: Plan, join: PlanNode, side: Side): string {
  const texts: string[] = [];
  for (let node = childOn(join, side); node && texts.length < MOST_STEPS; node = onlyInputOf(node))
    texts.push(scanText(plan, node));
  return texts.join("\n");
}

function consumerOf(join: PlanNode): PlanNode | undefined {
  let node = join.parent;
  while (node && (node.name === "Project" || node.name === "Filter" || node.operator.kind === "adapter"))
    node = node.parent;
  return node;
}

function inDelta(plan: Plan, join: PlanNode, subtrees: Subtrees): RowChange | undefined {
  const doing = (task: Task, source?: Side): RowChange => ({
    task,
    isDelta: true,
    isMerge: source !== undefined,
    source,
    barsTarget: "no",
  });
  const args = subtrees.argumentsOf(join);
  const right = textDown(plan, join, "right");
  if (DELTA.deletionVectors.test(right)) return doing("attach-vectors");
  const isOnPaths = SIDES.every((side) => keyNamesOf(args, side).join() === "path");
  if (isOnPaths && DELTA.fileList.test(textDown(plan, join, "left"))) return doing("read-log");
  if (DELTA.findsFiles.test(right)) return doing("find-files", "left");
  if (!DELTA.changedTable.test(right)) return undefined;
  if (args.type === "LeftAnti") return doing("insert-only", "left");
  if (DELTA.writesRows.test(plan.text.slice(plan.start, plan.end))) {
    // With deletion vectors, the rows that do not change are not joined, or are filtered out at once.
    const copiesRows = (args.type === "RightOuter" || args.type === "FullOuter") && join.parent?.name !== "Filter";
    return doing(copiesRows ? "rewrite-files" : "write-changes", "left");
  }
  const above = consumerOf(join);
  const feedsVectors = above?.operator.kind === "join" && DELTA.deletionVectors.test(textDown(plan, above, "right"));
  return feedsVectors ? doing("mark-rows", "left") : undefined;
}

function inRowLevelWrite(
  plan: Plan,
  join: PlanNode,
  subtrees: Subtrees,
  { write, isMerge }: { write: PlanNode; isMerge: boolean },
): RowChange | undefined {
  const task = write.name === ROW_LEVEL.copyOnWrite ? "rewrite-files" : "write-changes";
  const change = { task, isDelta: false, isMerge, source: "right", barsTarget: "no" } as const;
  const left = textDown(plan, join, "left");
  const above = consumerOf(join);
  if (above && ROW_LEVEL.mergesRows.test(above.name))
    return { ...change, barsTarget: ROW_LEVEL.rowNumber.test(left) ? "yes" : CUT_LIST.test(left) ? "likely" : "no" };
  const { type } = subtrees.argumentsOf(join);
  if (!type || !isFiltering(type) || !ROW_LEVEL.fileColumn.test(left)) return undefined;
  if (join.isNested) return { ...change, task: "find-files" };
  return isMerge ? undefined : change;
}

export function rowChangesIn(plan: Plan, joins: readonly PlanNode[], subtrees: Subtrees): Map<PlanNode, RowChange> {
  const write = plan.nodes.find(({ name }) => name === ROW_LEVEL.copyOnWrite || name === ROW_LEVEL.mergeOnRead);
  const isMerge = write !== undefined && plan.nodes.some(({ name }) => ROW_LEVEL.mergesRows.test(name));
  const mayBeDelta = DELTA.signs.some((sign) => plan.text.slice(plan.start, plan.end).includes(sign));
  return new Map(
    joins.flatMap((join) => {
      const change = write
        ? inRowLevelWrite(plan, join, subtrees, { write, isMerge })
        : mayBeDelta && inDelta(plan, join, subtrees);
      return change ? [[join, change] as const] : [];
    }),
  );
}

export const isBarred = (change: RowChange | undefined): boolean => change !== undefined && change.barsTarget !== "no";
