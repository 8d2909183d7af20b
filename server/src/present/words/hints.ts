// The verdict on a side, and the numbers behind it, in words.
import { opposite, type RuleHint, type Side } from "../../../../shared/src/joins";
import { canPreferHash, demotingSide, isMostlyEmpty } from "../../../../shared/src/selection";
import type { Settings } from "../../../../shared/src/settings";
import type { Stage } from "../../infer/evidence/stages";
import { isBounded } from "../../read/plan/statistics";
import { formatBytes, formatCount, formatPercent } from "../../text/quantities";
import { listed } from "../../text/quote";
import type { Join } from "../../infer/verdict/model";
import { shapesOf } from "../../infer/verdict/questions";
import type { SideVerdict } from "../../infer/verdict/tally";
import { exactBoundsText, rowsText } from "./names";

export const hintName = (hint: RuleHint): string => (hint === "NONE" ? "none" : hint);
export const isDemoting = (hint: RuleHint | null): boolean => hint === "NO_BROADCAST_HASH" || hint === "SHUFFLE_HASH";
export const addsHint = ({ hint }: SideVerdict): boolean => hint !== null && hint !== "NONE";

export function verdictText({ hint, confidence, possible, applied }: SideVerdict, emphasis = ""): string {
  if (hint === null) return `unknown: ${listed(possible.map(hintName), "or")}`;
  const others = confidence === "likely" ? `; else ${listed(possible.slice(1).map(hintName), "or")}` : "";
  if (hint === "NONE") return `none (${confidence}${others})`;
  return `${emphasis}${hint}${emphasis} (${confidence}${applied === "no" ? ", but it did not count" : ""}${others})`;
}

/** The side whose emptiness demotes `side`. */
export function emptySideFor(join: Join, side: Side): Side | undefined {
  const [shape] = shapesOf(join);
  const by = shape && demotingSide(shape, side);
  return by && (by === "own" ? side : opposite(side));
}

export function fewestThatIsFull(partitions: number, settings: Settings): number {
  const estimate = Math.ceil(partitions * settings.ratio);
  return (
    [estimate - 1, estimate].find((count) => count > 0 && !isMostlyEmpty(count, partitions, settings)) ?? estimate + 1
  );
}

function fewerThan(stage: Stage | undefined, settings: Settings, whose: string): string {
  const count = stage?.partitions;
  if (count === undefined)
    return `fewer than ${formatPercent(settings.ratio)} of ${whose || "its "}partitions hold data`;
  return `fewer than ${formatCount(fewestThatIsFull(count, settings))} of ${whose}${formatCount(count)} partitions hold data`;
}

/** What would decide a side that is still open. */
export function openConditions(join: Join, side: Side): string[] {
  const { possible } = join.verdict[side];
  const { settings } = join.environment;
  const splits = (test: (hint: RuleHint) => boolean): boolean => possible.some(test) && !possible.every(test);
  const empty = emptySideFor(join, side);
  const conditions: string[] = [];
  if (empty && splits(isDemoting)) {
    const condition = fewerThan(join[empty].stage, settings, empty === side ? "" : `the ${empty} side's `);
    conditions.push(
      `demoted if ${condition}${empty === side || join.verdict[side].mostlyEmpty === false ? "" : ", unless so few of its own do"}`,
    );
  }
  if (splits((hint) => hint.endsWith("SHUFFLE_HASH"))) {
    const limit = canPreferHash(settings) ? formatBytes(settings.localMapThreshold) : "the local map threshold";
    conditions.push(`hashed if no partition exceeds ${limit}`);
  }
  return conditions;
}

export function nonEmptyText({ nonEmpty, partitions }: Stage): string | undefined {
  if (!isBounded(nonEmpty) || (nonEmpty.min <= 1 && nonEmpty.max === partitions && partitions > 1)) return undefined;
  const count = exactBoundsText(nonEmpty);
  return partitions === undefined ? count : `${count} of ${formatCount(partitions)}`;
}

/** Why a stage counts as mostly empty. `whose` is "its" or a possessive. */
export function emptinessText(stage: Stage | undefined, settings: Settings, whose: string): string {
  const { partitions, nonEmpty, rows, runs, stated } = stage ?? {};
  if (!partitions || !nonEmpty || !rows || !isMostlyEmpty(nonEmpty.max, partitions, settings)) {
    return `it seems that ${fewerThan(stage, settings, `${whose} `)}`;
  }
  const share = formatPercent(nonEmpty.max / partitions);
  return runs || stated?.nonEmptyPartitions
    ? `data lies in ${exactBoundsText(nonEmpty)} of ${whose} ${formatCount(partitions)} partitions (${share})`
    : `${rowsText(rows)} ${rows.max === 1 ? "fills" : "fill"} at most ${share} of ${whose} ${formatCount(partitions)} partitions`;
}
