// A join of Iceberg tables that uses their partitions in place of a shuffle, or what kept it from that.
import { bySide, isShuffleJoin, SIDES, type BySide, type Side } from "../../../shared/src/joins";
import { partitioningDefaults, type PartitioningSetting as Switch } from "../../../shared/src/settings";
import { scanText, soleScanUnder } from "../infer/evidence/columns";
import type { JoinEvidence, PlanEvidence } from "../infer/evidence/joins";
import { columnName } from "../read/plan/join-arguments";
import { keyPairsOf } from "../read/plan/keys";
import { onlyInputOf, type PlanNode } from "../read/plan/model";
import { partitionFieldsIn, type PartitionField } from "../read/plan/table-formats";
import { given } from "../text/lists";
import type { Finding } from "./finding";
import { tuning } from "./setting-remedies";

/** A setting with the wrong value, or a way in which the tables differ. */
export type Hindrance = Switch | "layouts" | "other-fields" | "bucket-counts";

export type StoragePartitionFinding =
  | Finding<"storage-partitioned", { fields: BySide<readonly string[]> }>
  | Finding<
      "partitioning-unused",
      {
        fields: BySide<readonly string[]>;
        hindrances: readonly Hindrance[];
        /** Each of them holds. Otherwise at least one does. */
        isCertain: boolean;
      }
    >;

type Fields = BySide<readonly PartitionField[]>;

const WANTED: Readonly<Record<Switch, boolean>> = {
  storagePartitioning: true,
  icebergGrouping: true,
  unevenPartitions: true,
  allKeysRequired: false,
};

const isSwitch = (hindrance: Hindrance): hindrance is Switch => hindrance in WANTED;
const namesOf = (fields: Fields): BySide<string[]> => bySide((side) => fields[side].map(({ name }) => name));

/** In a join of a table with itself, one side reuses the other's shuffle. */
function scanOn(join: JoinEvidence, side: Side, { subtrees }: PlanEvidence): PlanNode | undefined {
  const { top, stage } = join[side];
  const shuffle = stage?.node.operator.kind === "shuffle-stage" ? onlyInputOf(stage.node) : stage?.node;
  return soleScanUnder(shuffle?.operator.kind === "reused-exchange" ? subtrees.reusedBy(shuffle) : top);
}

/** Undefined unless the join's sides are two Iceberg tables, and neither is broadcast. */
function fieldsOf(join: JoinEvidence, evidence: PlanEvidence): Fields | undefined {
  if (!isShuffleJoin(join.choice.strategy)) return undefined;
  const { left, right } = bySide((side) => {
    const scan = scanOn(join, side, evidence);
    return scan && partitionFieldsIn(scanText(evidence.plan, scan));
  });
  return left && right && { left, right };
}

export function storagePartitioned(join: JoinEvidence, evidence: PlanEvidence): StoragePartitionFinding | undefined {
  const fields = fieldsOf(join, evidence);
  if (!fields || SIDES.some((side) => fields[side].length === 0 || join[side].stage)) return undefined;
  return { code: "storage-partitioned", fields: namesOf(fields) };
}

/** For each field, which of the join's keys it is made from, or -1. */
function keysUnder(join: JoinEvidence, fields: Fields): BySide<number[]> {
  const pairs = keyPairsOf(join.args);
  return bySide((side) => {
    const keys = pairs.map(
      ({ [side]: key }) => !key.castTo && key.attribute && columnName(key.attribute).toLowerCase(),
    );
    return fields[side].map(({ column }) => keys.indexOf(column));
  });
}

function hindrancesTo(join: JoinEvidence, fields: Fields): { certain: Hindrance[]; possible: Hindrance[] } | undefined {
  const { stated, version } = join.environment;
  const isWrong = (name: Switch): boolean =>
    (stated[name] === undefined ? partitioningDefaults(version)[name] : stated[name] === 1) !== WANTED[name];

  if (SIDES.every((side) => fields[side].length === 0)) {
    // Nothing shows how the tables are partitioned, so only someone who switched the feature on is told.
    const isAskedFor = stated.storagePartitioning === 1 && !partitioningDefaults(version).storagePartitioning;
    return isAskedFor && isWrong("icebergGrouping") ? { certain: ["icebergGrouping"], possible: [] } : undefined;
  }

  const keys = keysUnder(join, fields);
  if (!SIDES.every((side) => keys[side].some((key) => key >= 0))) return undefined;
  const layouts = bySide((side) => fields[side].map(({ transform }, at) => `${keys[side][at]} ${transform}`).join());
  const hasOtherFields = SIDES.some((side) => keys[side].includes(-1));
  const mismatch = layouts.left !== layouts.right ? "layouts" : hasOtherFields && "other-fields";
  const hasMoreKeys = new Set(keys.left).size < keyPairsOf(join.args).length;
  const switches = given<(Switch | false)[]>(
    "storagePartitioning",
    !mismatch && hasMoreKeys && "allKeysRequired",
  ).filter(isWrong);
  const hasBuckets = fields.left.some(({ transform }) => transform === "bucket");
  return {
    certain: given<(Hindrance | false)[]>(mismatch, ...switches.filter((name) => stated[name] !== undefined)),
    possible: given<(Hindrance | false)[]>(
      ...switches,
      isWrong("unevenPartitions") && "unevenPartitions",
      hasBuckets && "bucket-counts",
    ),
  };
}

export function partitioningUnused(join: JoinEvidence, evidence: PlanEvidence): StoragePartitionFinding | undefined {
  const fields = fieldsOf(join, evidence);
  if (!fields || !SIDES.every((side) => join[side].stage?.exchange?.origin === "planner")) return undefined;
  const { certain = [], possible = [] } = hindrancesTo(join, fields) ?? {};
  const hindrances = certain.length > 0 ? certain : possible;
  if (hindrances.length === 0) return undefined;
  // No setting helps tables that do not fit each other.
  const switches = certain.every(isSwitch) ? hindrances.filter(isSwitch) : [];
  return {
    code: "partitioning-unused",
    severity: "information",
    fields: namesOf(fields),
    hindrances,
    isCertain: certain.length > 0,
    remedies: switches.map((name) => tuning(name, String(WANTED[name]))),
  };
}
