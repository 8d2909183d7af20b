// Partitions that AQE takes for skewed, and why it did not split one.
import { canBroadcast, isShuffleJoin, opposite, SIDES, type JoinType, type Side } from "../../../shared/src/joins";
import { sizeSettingAtLeast } from "../../../shared/src/setting-values";
import { canSplit, MOST_EXACT_PARTITIONS, skewLimit } from "../../../shared/src/skew";
import { medianOf } from "../infer/evidence/stages";
import type { JudgedJoin } from "../infer/verdict/model";
import { onlyInputOf } from "../read/plan/model";
import { given } from "../text/lists";
import type { Finding } from "./finding";
import { hintOn } from "./hint-remedies";
import { rewrite, type SettingRemedy } from "./remedy";
import { tuning } from "./setting-remedies";

export interface Skew {
  readonly side: Side;
  readonly largest: number;
  readonly median: number;
}

export type WhyUnsplit = Readonly<
  | { kind: "join-type"; type: JoinType }
  | { kind: "old-version" | "other-not-shuffled" | "repartitioned" | "switched-off" | "one-map-task" }
  | { kind: "advisory-size"; advisorySize: number }
  | { kind: "extra-shuffle"; reliedOnBy: string }
>;

export type SkewFinding =
  | Finding<"skew-not-split", { skew: Skew; why: WhyUnsplit }>
  | Finding<"skew-unseen", { partitions: number }>
  | Finding<"skew-split", { skew: Skew | undefined; threshold: number; factor: number }>;

/** The advised advisory size cuts the largest partition into about this many tasks. */
const PIECES = 4;

function skewOn(join: JudgedJoin, side: Side): Skew | undefined {
  const { runs, partitions, largest } = join[side].stage ?? {};
  if (!runs || !partitions || !largest) return undefined;
  const median = medianOf(runs, partitions);
  return largest.max > skewLimit(median, join.environment.settings)
    ? { side, largest: largest.max, median }
    : undefined;
}

/** What keeps AQE from splitting a partition of this side, however large it is. */
export function barToSplitting(join: JudgedJoin, side: Side): WhyUnsplit | undefined {
  const { type, choice, reliedOnBy } = join;
  const { settings, version } = join.environment;
  if (type && !canSplit(type, side)) return { kind: "join-type", type };
  if (choice.strategy === "shuffled-hash" && version < 302) return { kind: "old-version" };
  if (join[opposite(side)].kind !== "stage") return { kind: "other-not-shuffled" };
  if (SIDES.some((each) => join[each].stage?.exchange?.origin !== "planner")) return { kind: "repartitioned" };
  if (!settings.skewEnabled) return { kind: "switched-off" };
  return reliedOnBy && !settings.forceSkew ? { kind: "extra-shuffle", reliedOnBy: reliedOnBy.name } : undefined;
}

function whyUnsplit(join: JudgedJoin, { side, largest }: Skew): WhyUnsplit {
  const { advisorySize } = join.environment.settings;
  return (
    barToSplitting(join, side) ??
    (advisorySize >= largest ? { kind: "advisory-size", advisorySize } : { kind: "one-map-task" })
  );
}

/** Only the first half of an aggregate keeps the hot key's rows out of the shuffle that a forced split adds. */
const sumsUpFirst = ({ reliedOnBy }: JudgedJoin): boolean =>
  reliedOnBy?.operator.kind === "aggregate" && onlyInputOf(reliedOnBy)?.operator.kind === "aggregate";

function settingAgainst(join: JudgedJoin, { kind }: WhyUnsplit, { largest }: Skew): SettingRemedy | undefined {
  if (kind === "switched-off") return tuning("skewEnabled", "true");
  if (kind === "advisory-size") return tuning("advisorySize", sizeSettingAtLeast(largest / PIECES));
  return kind === "extra-shuffle" && join.environment.version >= 303 && sumsUpFirst(join)
    ? tuning("forceSkew", "true")
    : undefined;
}

/** Only where the file lists the sizes, which then look even whatever the data is. */
function averaged(join: JudgedJoin): SkewFinding | undefined {
  const partitions = SIDES.map((side) => join[side].stage).find((stage) => stage?.runs)?.partitions ?? 0;
  return partitions > MOST_EXACT_PARTITIONS ? { code: "skew-unseen", severity: "information", partitions } : undefined;
}

export function skew(join: JudgedJoin): SkewFinding | undefined {
  const { type, args, choice, phase, environment } = join;
  // From 4.2 the streamed side of a broadcast join can be split too.
  if (!isShuffleJoin(choice.strategy) && !args.isSkewSplit) return undefined;
  const skews = given(...SIDES.filter((side) => !join[side].broadcast).map((side) => skewOn(join, side)));
  const unsplit = skews.find(({ side }) => !args.isSkewSplit || (type && !canSplit(type, side)));
  if (unsplit && phase === "settled" && !environment.engine) {
    const why = whyUnsplit(join, unsplit);
    const other = opposite(unsplit.side);
    const broadcast = type && canBroadcast(type, other) && hintOn(join, "BROADCAST", other);
    const remedies = given(broadcast, settingAgainst(join, why, unsplit), rewrite("salt", unsplit.side));
    return { code: "skew-not-split", severity: "warning", skew: unsplit, why, remedies };
  }
  if (!args.isSkewSplit) return averaged(join);
  const { skewThreshold: threshold, skewFactor: factor } = environment.settings;
  return { code: "skew-split", severity: "information", skew: skews[0], threshold, factor };
}
