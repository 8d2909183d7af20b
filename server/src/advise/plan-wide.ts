// Findings on a plan's settings, its statistics and the joins that never ran.
import { SIDES } from "../../../shared/src/joins";
import { canPreferHash } from "../../../shared/src/selection";
import { sizeSettingAtLeast } from "../../../shared/src/setting-values";
import { SETTINGS } from "../../../shared/src/settings";
import type { PlanEvidence } from "../infer/evidence/joins";
import { argumentsOf } from "../read/plan/details";
import type { PlanNode } from "../read/plan/model";
import { formatBytes } from "../text/quantities";
import { code } from "../text/quote";
import { rowsText, sizeText } from "../present/words/names";
import type { Detector, Finding } from "./model";

export function idleThreshold({ environment: { settings }, annotations, joins }: PlanEvidence): Finding[] {
  const { localMapThreshold, advisorySize } = settings;
  const span = annotations.settings.localMapThreshold?.span ?? joins[0]?.node;
  if (localMapThreshold <= 0 || canPreferHash(settings) || !span) return [];
  const raise = code(`SET ${SETTINGS.localMapThreshold.key}=${sizeSettingAtLeast(advisorySize)};`);
  return [
    {
      code: "idle-local-map-threshold",
      severity: "warning",
      span,
      text: `The local map threshold (${formatBytes(localMapThreshold)}) does nothing, because it is below the advisory partition size (${formatBytes(advisorySize)}). Use ${raise} or lower the advisory size.`,
      lever: { name: "localMapThreshold", value: sizeSettingAtLeast(advisorySize) },
    },
  ];
}

export const impossibleStatistics: Detector = (join) => {
  const stage = SIDES.map((side) => join[side].stage).find((found) => found?.isImpossible);
  return (
    stage && {
      code: "impossible-statistics",
      severity: "warning",
      span: stage.node,
      text: `This stage reports ${sizeText(stage.bytes)} for ${rowsText(stage.rows)}, which cannot be true. Spark plans with it all the same, and may broadcast a side of any size. Pin the join with a hint, and check the plug-in that writes this shuffle.`,
    }
  );
};

/** An Initial Plan's join also vanishes where its work is reused or the paste is cut, and that is no removal. */
export function removedJoins({ plan, unpaired }: PlanEvidence): Finding[] {
  if (unpaired.length === 0) return [];
  const finished = new Set<PlanNode | undefined>();
  const emptied = new Set<PlanNode | undefined>();
  const reusing = new Set<PlanNode | undefined>();
  for (const node of plan.nodes) {
    if (node.section !== "final") continue;
    finished.add(node.adaptive);
    if (node.operator.kind === "reused-exchange") reusing.add(node.adaptive);
    if (
      node.operator.kind === "empty" ||
      (node.name === "LocalTableScan" && argumentsOf(plan, node).startsWith("<empty>"))
    )
      emptied.add(node.adaptive);
  }
  const isRemoved = ({ adaptive, tree }: PlanNode): boolean =>
    finished.has(adaptive) && !tree.isCut && (emptied.has(adaptive) || !reusing.has(adaptive));
  return unpaired.filter(isRemoved).map((node) => ({
    code: "join-removed",
    severity: "information",
    span: node,
    text: "AQE removed this join: it is not in the Final Plan, which happens when a side turns out to have no rows. If you expected rows, check the filters on its sides.",
  }));
}
