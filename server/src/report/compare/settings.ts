// The settings that differ between two runs, and that can have given a join its other strategy.

import { isBroadcast } from "../../../../shared/src/joins";
import type { SettingName } from "../../../../shared/src/settings";
import type { JoinReport } from "../model";
import type { Change, SettingChange } from "./model";
import { type Broadcast, sizesOf } from "./sizes";
import { firstStrategyOf, haveSameFirstPlan, obeyedHintOf } from "./strategy";

type Joins = Change<JoinReport>;

/** Filters and dropped columns shrink an estimate from the size of the files. Added columns seldom double it. */
const MOST_ESTIMATE_PER_FILE_BYTE = 2;

function settingsOf({ settings, phase }: JoinReport): Partial<Record<SettingName, number>> {
  const { staticThreshold, adaptiveThreshold, ratio, localMapThreshold, advisorySize, hashFactor, partitions } =
    settings;
  return {
    staticThreshold,
    adaptiveThreshold,
    adaptive: Number(phase !== "static"),
    ratio,
    localMapThreshold,
    ...(localMapThreshold > 0 && { advisorySize }),
    preferSortMerge: Number(settings.preferSortMerge),
    hashFactor,
    shufflePartitions: partitions,
    ruleExcluded: Number(settings.ruleExcluded),
    hintsDisabled: Number(settings.hintsDisabled),
  };
}

/** Unless it is set, the adaptive threshold only follows the static one. */
const hasOneThreshold = ({ before, after }: Joins): boolean =>
  [before, after].every(({ settings }) => settings.adaptiveThreshold === settings.staticThreshold);

export function changedSettings(joins: Joins): SettingChange[] {
  const [earlier, later] = [settingsOf(joins.before), settingsOf(joins.after)];
  return (Object.keys(later) as SettingName[])
    .map((name) => ({ name, before: earlier[name] ?? NaN, after: later[name] ?? NaN }))
    .filter(({ name, before, after }) => before - after && !(name === "adaptiveThreshold" && hasOneThreshold(joins)));
}

/** The threshold that is lower in the run without the broadcast, unless the side is known to fit there too. */
function thresholdAgainst(joins: Joins, { sender, other, side, otherSide, isPlanned }: Broadcast): SettingName[] {
  const { weighing } = other[otherSide];
  const name = !isPlanned && weighing.isMeasured ? "adaptiveThreshold" : "staticThreshold";
  const { shuffle, estimate, files } = sizesOf(other, otherSide);
  const weighed = name === "adaptiveThreshold" ? shuffle : undefined;
  const most = isPlanned ? (estimate ?? (files && files * MOST_ESTIMATE_PER_FILE_BYTE)) : weighed;
  const limit = other.settings[name];
  // The sender's side may have been weighed by either threshold.
  const sendersLimit = isPlanned ? sender.settings.staticThreshold : sender[side].weighing.limit;
  if (obeyedHintOf(sender) || limit >= sendersLimit || (most ?? Infinity) <= limit) return [];
  return [hasOneThreshold(joins) ? "staticThreshold" : name];
}

function forHashing({ before, after }: Joins): SettingName[] {
  const hashed = [before, after].filter(({ choice }) => choice.strategy === "shuffled-hash");
  const [join] = hashed;
  if (!join || obeyedHintOf(join)) return [];
  if (firstStrategyOf(join) !== "shuffled-hash" || join.settings.preferSortMerge)
    return join.settings.localMapThreshold > 0 ? ["localMapThreshold", "advisorySize", "ruleExcluded"] : [];
  const isAgainstBroadcast = [before, after].some(({ choice }) => isBroadcast(choice.strategy));
  return isAgainstBroadcast ? [] : ["preferSortMerge", "hashFactor", "staticThreshold", "shufflePartitions"];
}

export function decidingSettings(
  joins: Joins,
  broadcasts: readonly Broadcast[],
  mayDemotionDiffer: boolean,
): SettingChange[] {
  const deciding = new Set<SettingName>([
    ...broadcasts.flatMap((broadcast) => thresholdAgainst(joins, broadcast)),
    ...forHashing(joins),
    ...(mayDemotionDiffer ? (["ratio", "shufflePartitions", "ruleExcluded"] as const) : []),
    haveSameFirstPlan(joins) ? "adaptive" : "hintsDisabled",
  ]);
  return changedSettings(joins).filter(({ name }) => deciding.has(name));
}
