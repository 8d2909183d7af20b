// The open questions about a side, each answered by the chance that it holds. Exactly 0 and 1 are proofs from the
// bounds. Anything between is a prior, which only ranks the possible answers.
import { fitsThreshold, isHashedBySize } from "../../../../shared/src/planner";
import { isAllSmall, isMostlyEmpty } from "../../../../shared/src/selection";
import type { Settings } from "../../../../shared/src/settings";
import type { Stage } from "../evidence/stages";
import { isBounded, middle, type Bounds } from "../../read/plan/statistics";

export type Chance = number;
export const EVEN: Chance = 0.5;

/** A prior stays this far from 0 and 1, so that the plan shown can overrule it. */
const PRIOR_MARGIN = 0.05;
/** The share of join keys that we take to repeat; the others are unique. */
const REPEATING_KEYS = 0.6;
/** With fewer rows than it takes on average to fill the ratio, a stage is mostly empty unless its keys spread evenly. */
const EMPTY_WITH_FEW_ROWS: Chance = 0.85;
/** Filling every partition takes endless keys on average, so a ratio of 1 is taken as this. */
const HIGHEST_RATIO = 0.999;

export const awayFromCertain = (chance: number, margin = PRIOR_MARGIN): Chance =>
  Math.min(1 - margin, Math.max(margin, chance));
const between = (isPossible: boolean, isCertain: boolean, prior: Chance = EVEN): Chance =>
  isCertain ? 1 : isPossible ? prior : 0;

export function chanceFits({ min, max }: Bounds, threshold: number): Chance {
  return between(fitsThreshold(min, threshold), fitsThreshold(max, threshold));
}

export function chanceLeftIsSmaller(left: Bounds, right: Bounds): Chance {
  return between(left.min < right.max, left.max < right.min);
}

export function chanceHashedBySize(own: Bounds, other: Bounds, settings: Settings): Chance {
  return between(isHashedBySize(own.min, other.max, settings), isHashedBySize(own.max, other.min, settings));
}

/** How many distinct keys it takes, on average, to fill the share `ratio` of the partitions. */
const keysToFill = (partitions: number, ratio: number): number =>
  -partitions * Math.log(1 - Math.min(ratio, HIGHEST_RATIO));

export function chanceMostlyEmpty({ nonEmpty, partitions, rows }: Stage, settings: Settings): Chance {
  const fewest = Math.max(1, nonEmpty.min);
  const isPossible = fewest <= nonEmpty.max && isMostlyEmpty(fewest, partitions ?? Infinity, settings);
  const isCertain = partitions !== undefined && nonEmpty.min > 0 && isMostlyEmpty(nonEmpty.max, partitions, settings);
  if (!isPossible || isCertain || !isBounded(rows)) return between(isPossible, isCertain);
  // For a key that repeats, every order of magnitude of distinct values is as likely.
  const needed = keysToFill(partitions ?? settings.partitions, settings.ratio);
  const count = Math.max(2, middle(rows));
  return count < needed ? EMPTY_WITH_FEW_ROWS : awayFromCertain((REPEATING_KEYS * Math.log(needed)) / Math.log(count));
}

/** Shuffle files are compressed, and the fullest partition holds more than the average: the two about cancel out. */
export function chanceAllSmall(
  { largest, bytes, rows, partitions }: Stage,
  mostlyEmpty: boolean,
  settings: Settings,
): Chance {
  // Spark has no partition sizes at all for a stage that read no input.
  const isCertain = isAllSmall(largest.max, settings) && rows.max > 0;
  const isPossible = isAllSmall(largest.min, settings);
  if (!isPossible || isCertain || !isBounded(bytes)) return between(isPossible, isCertain);
  const count = partitions ?? settings.partitions;
  // The middle of the counts that are possible: geometric among few partitions, else half of all.
  const used = Math.max(1, mostlyEmpty ? Math.sqrt(count * settings.ratio) : count / 2);
  return awayFromCertain(1 / (1 + (middle(bytes) / used / settings.localMapThreshold) ** 2));
}
