// Trouble with the side that is held in memory.
import { canBroadcast, canHash, isBroadcast, opposite, type Side } from "../../../shared/src/joins";
import { MiB } from "../../../shared/src/setting-values";
import { sizeOf, type Size } from "../infer/sizes";
import { isDemoting, type JudgedJoin } from "../infer/verdict/model";
import { isBounded, type Bounds } from "../read/plan/statistics";
import { given } from "../text/lists";
import type { Finding } from "./finding";
import { hintOn, hintOnEitherSide } from "./hint-remedies";

type WhyBuilt = "user-hint" | "other-demoted" | "first-or-other-demoted" | "rule-hint";

export type BuildSideFinding =
  | Finding<
      "large-broadcast",
      { side: Side; size: Size; limit: number; resultLimit: number | undefined; skipsDriver: boolean }
    >
  | Finding<"larger-side-built", { side: Side; built: Bounds; streamed: Bounds; cause: WhyBuilt }>;

/** The driver and every executor hold a broadcast, so it hurts well before Spark refuses it. */
const DANGEROUS_SHARE = 1 / 8;
/** From this share of the driver's limit on results, a little growth can fail the query. */
const NEAR_RESULT_LIMIT = 1 / 2;
/** Sides that are closer in size than this factor cost about the same to build. */
const MUCH_LARGER = 2;
/** A smaller hash table fits any executor, and is built in a moment. */
const COSTLY_BUILD = 100 * MiB;

export function largeBroadcast(join: JudgedJoin): BuildSideFinding | undefined {
  const side = join.choice.buildSide;
  if (!side || !isBroadcast(join.choice.strategy)) return undefined;
  // Spark's limit is on the hash table, not on its input.
  const table = join[side].broadcast?.statistics;
  const size: Size =
    table && isBounded(table.bytes) ? { basis: "measured", bytes: table.bytes, rows: table.rows } : sizeOf(join[side]);
  const { maxBroadcast: limit, maxResultSize } = join.environment.settings;
  const { skipsDriver } = join[side];
  // A small hash table is mostly empty pages, and says little of the rows in it.
  const strainsDriver =
    !skipsDriver && maxResultSize > 0 && size.bytes.min >= Math.max(COSTLY_BUILD, maxResultSize * NEAR_RESULT_LIMIT);
  if (size.bytes.min < limit * DANGEROUS_SHARE && !strainsDriver) return undefined;
  const resultLimit = strainsDriver ? maxResultSize : undefined;
  const remedies = given(hintOnEitherSide(join, "MERGE"));
  return { code: "large-broadcast", severity: "warning", side, size, limit, resultLimit, skipsDriver, remedies };
}

function whyBuilt(join: JudgedJoin, side: Side): WhyBuilt {
  if (join[side].userHint) return "user-hint";
  if (!isBroadcast(join.choice.strategy)) return "rule-hint";
  return isDemoting(join.verdict[opposite(side)].hint) ? "other-demoted" : "first-or-other-demoted";
}

export function largerSideBuilt(join: JudgedJoin): BuildSideFinding | undefined {
  const { type, keys, choice, environment } = join;
  const side = choice.buildSide;
  if (!side || !type || keys !== "equality" || environment.engine) return undefined;
  const other = opposite(side);
  const [built, streamed] = [join[side].size.bytes, join[other].size.bytes];
  const couldSwap = isBroadcast(choice.strategy)
    ? canBroadcast(type, other)
    : canHash({ type, keys, version: environment.version }, other);
  if (!couldSwap || built.min <= streamed.max * MUCH_LARGER) return undefined;
  return {
    code: "larger-side-built",
    severity: built.min >= COSTLY_BUILD ? "warning" : undefined,
    side,
    built,
    streamed,
    cause: whyBuilt(join, side),
    remedies: given(hintOn(join, "BROADCAST", other)),
  };
}
