import { canBroadcast, isShuffleJoin, opposite, SIDES, type Side } from "../../../shared/src/joins";
import { sizeSettingAtLeast } from "../../../shared/src/setting-values";
import { canSplit, skewLimit } from "../../../shared/src/skew";
import { medianOf } from "../infer/evidence/stages";
import { offer } from "../edit/offers";
import type { Lever } from "../edit/setting-fixes";
import { formatBytes } from "../text/quantities";
import { code } from "../text/quote";
import type { Join } from "../infer/verdict/model";
import { sideName, TYPE_NAMES } from "../present/words/names";
import type { Detector } from "./model";

function skewText(join: Join, side: Side): string | undefined {
  const { runs, partitions, largest } = join[side].stage ?? {};
  if (!runs || !partitions || !largest) return undefined;
  const median = medianOf(runs, partitions);
  if (largest.max <= skewLimit(median, join.environment.settings)) return undefined;
  return `The largest partition of ${sideName(join, side)} is ${formatBytes(largest.max)} against a median of ${formatBytes(median)}`;
}

function obstacle(join: Join, side: Side): { reason: string; lever?: Lever } {
  const { type, choice, reliedOnBy } = join;
  const { settings, version } = join.environment;
  const largest = join[side].stage?.largest.max ?? 0;
  if (type && !canSplit(type, side))
    return { reason: `the ${side} side of a ${TYPE_NAMES[type]} join cannot be split` };
  if (choice.strategy === "shuffled-hash" && version < 302)
    return { reason: "shuffled hash joins are split only from Spark 3.2" };
  if (join[opposite(side)].kind !== "stage")
    return { reason: "both sides must come straight from a shuffle, and the other does not" };
  if (SIDES.some((each) => join[each].stage?.exchange?.origin !== "planner"))
    return { reason: "AQE leaves a repartition that the query asked for as it is" };
  if (!settings.skewEnabled)
    return { reason: "skew handling is switched off", lever: { name: "skewEnabled", value: "true" } };
  if (settings.advisorySize >= largest) {
    return {
      reason: `it is within the advisory size (${formatBytes(settings.advisorySize)})`,
      lever: { name: "advisorySize", value: sizeSettingAtLeast(largest / 4) },
    };
  }
  if (reliedOnBy && !settings.forceSkew) {
    return {
      reason: `the ${code(reliedOnBy.name)} above would need another shuffle`,
      lever: version >= 303 ? { name: "forceSkew", value: "true" } : undefined,
    };
  }
  return { reason: "most likely one map task wrote it, and a split needs several" };
}

export const skew: Detector = (join) => {
  if (!isShuffleJoin(join.choice.strategy)) return undefined;
  const { type, args } = join;
  const unsplit = SIDES.find((side) => (!args.isSkewSplit || (type && !canSplit(type, side))) && skewText(join, side));
  if (unsplit && join.phase === "settled" && !join.environment.engine) {
    const { reason, lever } = obstacle(join, unsplit);
    const other = opposite(unsplit);
    const broadcast = type && canBroadcast(type, other) ? offer(join, "BROADCAST", other) : undefined;
    const remedy = broadcast || lever ? "" : " Salt the key, or handle its heaviest values apart.";
    return {
      code: "skew-not-split",
      severity: "warning",
      text: `${skewText(join, unsplit)}, and AQE did not split it: ${reason}.${remedy}`,
      offer: broadcast,
      lever,
    };
  }
  if (!args.isSkewSplit) return undefined;
  const numbers = skewText(join, "left") ?? skewText(join, "right");
  const { skewThreshold, skewFactor } = join.environment.settings;
  const found =
    numbers ?? `Some partitions were above both ${formatBytes(skewThreshold)} and ${skewFactor} times the median`;
  return {
    code: "skew-split",
    severity: "information",
    text: `${found}, so AQE split the skewed ones across several tasks. Nothing needs changing unless a task still lags.`,
  };
};
