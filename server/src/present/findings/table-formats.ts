// The joins of Delta Lake and Iceberg tables.
import { canBroadcast, isBroadcast, opposite, type BySide } from "../../../../shared/src/joins";
import { SETTINGS } from "../../../../shared/src/settings";
import type { RowChangeFinding } from "../../advise/row-change";
import type { Hindrance, StoragePartitionFinding } from "../../advise/storage-partitions";
import type { Task } from "../../infer/evidence/row-changes";
import type { JoinReport } from "../../report/model";
import { code, listed, sentences, shortened } from "../../text/quote";
import { sideName, subject } from "../words/names";
import type { Wording } from "./wording";

export const TASK_HEADLINES: Readonly<Record<Task, string>> = {
  "find-files": "Finds the files to change",
  "rewrite-files": "Rewrites the changed files",
  "write-changes": "Finds the changed rows",
  "mark-rows": "Finds the rows to mark as deleted",
  "insert-only": "Finds the rows to insert",
  "attach-vectors": "Delta Lake's own join",
  "read-log": "Delta Lake's own join",
};

const BOOKKEEPING = "Delta Lake makes this join itself, with a list of the table's files. It takes no hint.";

const TASKS: Readonly<Record<Task, (target: string) => string>> = {
  "find-files": (target) => `finds the files of ${target} that hold a match; a later join makes the changes`,
  "rewrite-files": (target) => `rewrites whole files of ${target}, with their unchanged rows`,
  "write-changes": (target) => `finds what changes in ${target}, and no file is rewritten`,
  "mark-rows": (target) => `finds the rows of ${target} to mark in deletion vectors`,
  "insert-only": (target) => `finds the rows that ${target} lacks`,
  "attach-vectors": () => "",
  "read-log": () => "",
};

function whyOuter({ task, isDelta, source }: RowChangeFinding, { type }: JoinReport): string | undefined {
  const keptSide = type === "LeftOuter" ? "left" : type === "RightOuter" ? "right" : undefined;
  if (type !== "FullOuter")
    return keptSide === source ? "`WHEN NOT MATCHED` makes it keep every row of the source." : undefined;
  if (task !== "rewrite-files")
    return "`WHEN NOT MATCHED` and `WHEN NOT MATCHED BY SOURCE` together make it a full outer join.";
  return isDelta
    ? "Delta Lake uses a full outer join for that, unless the MERGE has only `WHEN MATCHED` clauses."
    : "`WHEN NOT MATCHED` adds the source's unmatched rows, which makes it a full outer join.";
}

function hintsText({ barsTarget, source }: RowChangeFinding, join: JoinReport): string | undefined {
  if (!source) return undefined;
  if (barsTarget !== "no")
    return `To check that no row matches twice, Spark ${barsTarget === "likely" ? "most likely " : ""}puts \`NO_BROADCAST_AND_REPLICATION\` on ${sideName(join, opposite(source))}: it is never broadcast, and a hint in \`USING\` does not reach this join.`;
  const canUseHint = join.type && canBroadcast(join.type, source) && !isBroadcast(join.choice.strategy);
  return canUseHint ? "A hint goes in a subquery after `USING`." : undefined;
}

/** With `WHEN NOT MATCHED BY SOURCE` the join keeps every row of the target, and so reads them all. */
function pruningText({ task, isDelta }: RowChangeFinding, { type }: JoinReport): string | undefined {
  const readsWholeTarget = task === "find-files" || (task === "write-changes" && !isDelta);
  const canPrune = type === "Inner" || type === "LeftSemi" || (type === "RightOuter" && !isDelta);
  return readsWholeTarget && canPrune
    ? "To read less of a partitioned target, limit its partition column in `ON` to values that cover every match."
    : undefined;
}

export const ROW_CHANGE: Wording<RowChangeFinding> = {
  "row-change": (finding, join) => {
    const { task, source, isMerge } = finding;
    if (!source) return BOOKKEEPING;
    const work = TASKS[task](sideName(join, opposite(source)));
    if (!isMerge) return `This join comes from the subquery of an UPDATE or a DELETE. It ${work}.`;
    return sentences(
      `This join of a MERGE ${work}.`,
      whyOuter(finding, join),
      hintsText(finding, join),
      pruningText(finding, join),
    );
  },
};

const LONGEST_FIELDS = 100;
const fieldList = (names: readonly string[]): string => code(shortened(names.join(", "), LONGEST_FIELDS));

function partitionsText(join: JoinReport, fields: BySide<readonly string[]>): string {
  const [left, right] = [fieldList(fields.left), fieldList(fields.right)];
  return left === right
    ? `Both sides are partitioned by ${left}`
    : `${subject(join, "left")} is partitioned by ${left} and ${sideName(join, "right")} by ${right}`;
}

const HINDRANCES: Readonly<Record<Hindrance, string>> = {
  storagePartitioning: `${code(SETTINGS.storagePartitioning.key)} is off`,
  icebergGrouping: `${code(SETTINGS.icebergGrouping.key)} is off`,
  unevenPartitions: `one side lacks some of the other's partitions while ${code(SETTINGS.unevenPartitions.key)} is off`,
  allKeysRequired: `the join has more keys than that while ${code(SETTINGS.allKeysRequired.key)} is on`,
  layouts: "the two layouts differ",
  "other-fields": "the join does not compare every one of those columns",
  "bucket-counts": "their bucket counts differ",
};

export const STORAGE_PARTITIONS: Wording<StoragePartitionFinding> = {
  "storage-partitioned": ({ fields }, join) =>
    `${partitionsText(join, fields)}, so Spark joins them partition by partition, without a shuffle.`,

  "partitioning-unused": ({ fields, hindrances, isCertain }, join) => {
    const causes = listed(
      hindrances.map((hindrance) => HINDRANCES[hindrance]),
      isCertain ? "and" : "or",
    );
    if (fields.left.length === 0)
      return `Iceberg does not tell Spark how these tables are partitioned, so both are shuffled even if they are partitioned by the key: ${causes}.`;
    return `${partitionsText(join, fields)}, yet both are shuffled: ${isCertain ? "" : "most likely "}${causes}.`;
  },
};
