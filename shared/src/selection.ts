// DynamicJoinSelection: the hint that AQE adds to one side of a join once that side's shuffle has finished.
import { canBroadcast, isEquiJoin, type JoinShape, type RuleHint, type Side } from "./joins";
import type { Settings } from "./settings";
import { CONVERSION_SINCE } from "./version";

/** What the rule reads from a finished shuffle stage. */
export interface StageFacts {
  readonly mostlyEmpty: boolean;
  readonly allSmall: boolean;
}

export function isMostlyEmpty(nonEmpty: number, partitions: number, { ratio }: Settings): boolean {
  return nonEmpty > 0 && nonEmpty / partitions < ratio;
}

export function isAllSmall(largestPartition: number, settings: Settings): boolean {
  return canPreferHash(settings) && largestPartition * settings.wideningFactor <= settings.localMapThreshold;
}

export function canPreferHash({ advisorySize, localMapThreshold, conversion }: Settings): boolean {
  return conversion && advisorySize <= localMapThreshold;
}

/** The side whose empty partitions keep `side` from being broadcast, if any can. */
export function demotingSide({ type, version }: JoinShape, side: Side): "own" | "other" | undefined {
  if (version < 303) return "own";
  if (!canBroadcast(type, side)) return undefined;
  return type === "LeftOuter" || type === "RightOuter" || type === "LeftAnti" ? "other" : "own";
}

/** `own` and `other` are undefined for a side that is not a finished shuffle stage. */
export function selectHint(
  shape: JoinShape,
  side: Side,
  own: StageFacts | undefined,
  other: StageFacts | undefined,
): RuleHint {
  if (!own || shape.version < 300 || !isEquiJoin(shape)) return "NONE";
  const by = demotingSide(shape, side);
  const demoted = by === "own" ? own.mostlyEmpty : by === "other" && !own.mostlyEmpty && other?.mostlyEmpty === true;
  if (own.allSmall && shape.version >= 302 && shape.version < CONVERSION_SINCE)
    return demoted ? "SHUFFLE_HASH" : "PREFER_SHUFFLE_HASH";
  return demoted ? "NO_BROADCAST_HASH" : "NONE";
}
