// A table's buckets or partitions that the join does not profit from.

import {
  SIDES,
  type Side,
  bySide,
  canBroadcast,
  isBroadcast,
  isShuffleJoin,
  opposite,
} from "../../../shared/src/joins";
import { scanText, soleScanUnder } from "../infer/evidence/columns";
import type { PlanEvidence } from "../infer/evidence/joins";
import type { JudgedJoin } from "../infer/verdict/model";
import { staticChoiceOf } from "../infer/verdict/questions";
import { columnName } from "../read/plan/join-arguments";
import { keyPairsOf } from "../read/plan/keys";
import { readSource } from "../read/plan/scans";
import { given } from "../text/lists";
import type { Finding } from "./finding";
import { hintOn } from "./hint-remedies";
import { rewrite } from "./remedy";

export type LayoutFinding =
  | Finding<"buckets-unused", { side: Side; castTo: string | undefined; otherBuckets: number | undefined }>
  | Finding<"pruning-lost", { side: Side; column: string; table: string | undefined }>;

const BUCKETS_IN_USE = /SelectedBucketsCount: \d+ out of (\d+)/;
const BUCKETS_SET_ASIDE = "Bucketed: false (disabled by query planner)";
/** What is left of a pruning filter that had no broadcast to take its values from. */
const NO_PRUNING = "dynamicpruningexpression(true)";

export function bucketsUnused(join: JudgedJoin, { plan }: PlanEvidence): LayoutFinding | undefined {
  if (!isShuffleJoin(join.choice.strategy)) return undefined;
  const scans = bySide((side) => {
    const scan = soleScanUnder(join[side].top);
    return scan ? scanText(plan, scan) : "";
  });
  const isBucketed = (side: Side): boolean =>
    scans[side].includes(BUCKETS_SET_ASIDE) || BUCKETS_IN_USE.test(scans[side]);
  for (const side of SIDES.filter((each) => join[each].stage?.exchange?.origin === "planner" && isBucketed(each))) {
    const other = opposite(side);
    const castTo = keyPairsOf(join.args).find((pair) => pair[side].castTo)?.[side].castTo;
    const otherBuckets = join[other].stage ? undefined : Number(BUCKETS_IN_USE.exec(scans[other])?.[1]) || undefined;
    // With neither, the table is most likely bucketed for some other join.
    if (!castTo && !otherBuckets) continue;
    const remedies = [castTo ? rewrite("one-type") : rewrite("same-buckets", side)];
    return { code: "buckets-unused", severity: "information", side, castTo, otherBuckets, remedies };
  }
  return undefined;
}

export function pruningLost(join: JudgedJoin, { plan, columns }: PlanEvidence): LayoutFinding | undefined {
  if (!join.type || isBroadcast(staticChoiceOf(join).strategy)) return undefined;
  for (const pair of keyPairsOf(join.args))
    for (const side of SIDES.filter((each) => join.type && canBroadcast(join.type, opposite(each)))) {
      const { attribute } = pair[side];
      const scan = attribute && columns.scansOf(attribute)[0];
      // A partition column is not in the files, and so has no type in their schema.
      if (!scan || !scanText(plan, scan).includes(NO_PRUNING) || columns.typeInFiles(attribute)) continue;
      const table = readSource(plan, scan)?.name;
      const remedies = given(hintOn(join, "BROADCAST", opposite(side)));
      return { code: "pruning-lost", severity: "information", side, column: columnName(attribute), table, remedies };
    }
  return undefined;
}
