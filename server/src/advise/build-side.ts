// Trouble with the side that is held in memory.
import { canBroadcast, canHash, isBroadcast, opposite, type Side } from "../../../shared/src/joins";
import { MiB } from "../../../shared/src/setting-values";
import type { JoinEvidence, PlanEvidence } from "../infer/evidence/joins";
import { rowsInto } from "../infer/flow";
import { sizeOf, weigh, type Size } from "../infer/sizes";
import { isDemoting, type JudgedJoin } from "../infer/verdict/model";
import { exactly, isBounded, type Bounds } from "../read/plan/statistics";
import { given } from "../text/lists";
import type { Finding } from "./finding";
import { hintOn, hintOnEitherSide } from "./hint-remedies";
import { rewrite, type Remedy } from "./remedy";

type WhyBuilt = "user-hint" | "other-demoted" | "first-or-other-demoted" | "rule-hint" | "vendor";

export type BuildSideFinding =
  | Finding<
      "large-broadcast",
      { side: Side; size: Size; limit: number; resultLimit: number | undefined; skipsDriver: boolean }
    >
  | Finding<"broadcast-failed", { side: Side; how: "timeout" | "size"; isOneOfSeveral: boolean }>
  | Finding<
      "inflated-hash-table",
      { side: Side; bytes: number; expected: number; basis: "data" | "files" | "threshold" }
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

/** A hash table is a few times its compressed files as a rule. */
const INFLATED = 8;

/** Spark reports a broadcast's size once it is built. */
function hashTableOf(join: JoinEvidence): Bounds | undefined {
  const { broadcastBytes } = join.measured;
  const printed = join.choice.buildSide && join[join.choice.buildSide].broadcast?.statistics.bytes;
  return broadcastBytes ? exactly(broadcastBytes) : printed && isBounded(printed) ? printed : undefined;
}

function againstBroadcast(join: JudgedJoin, side: Side): Remedy[] {
  return given(hintOnEitherSide(join, "MERGE"), rewrite(join.keys === "null-aware" ? "not-exists" : "shrink", side));
}

const BROADCAST_FAILURE =
  /execute broadcast in|Cannot broadcast the table|to build and broadcast|spark\.driver\.maxResultSize/;

export function failedBroadcast(join: JudgedJoin, { annotations, joins }: PlanEvidence): BuildSideFinding | undefined {
  const message = annotations.failure?.message ?? "";
  const isUnbuilt = (each: JoinEvidence): boolean => isBroadcast(each.choice.strategy) && !hashTableOf(each);
  const side = join.choice.buildSide;
  if (!side || !isUnbuilt(join) || !BROADCAST_FAILURE.test(message)) return undefined;
  return {
    code: "broadcast-failed",
    severity: "warning",
    side,
    how: message.includes("execute broadcast in") ? "timeout" : "size",
    isOneOfSeveral: joins.some((other) => other.node !== join.node && isUnbuilt(other)),
    remedies: againstBroadcast(join, side),
  };
}

export function inflatedHashTable(join: JudgedJoin): BuildSideFinding | undefined {
  const [side, bytes] = [join.choice.buildSide, hashTableOf(join)?.min];
  if (!side || !bytes || bytes < COSTLY_BUILD || join.verdict.step !== "broadcast-by-size") return undefined;
  const { bytes: weighed, limit } = weigh(join, side);
  const files = join[side].sources.length === 1 ? join.measured[`${side}FileBytes`] : undefined;
  const basis = isBounded(weighed) ? "data" : files && files <= limit ? "files" : "threshold";
  const expected = { data: weighed.max, files: files ?? limit, threshold: limit }[basis];
  // With no size within the threshold, a hint that the file does not show explains it as well.
  const isBySize = basis !== "threshold" || join.intent.hintsAre === "shown";
  if (!isBySize || bytes < INFLATED * expected) return undefined;
  const severity = bytes > join.environment.maxBuildSize ? "warning" : "information";
  return {
    code: "inflated-hash-table",
    severity,
    side,
    bytes,
    expected,
    basis,
    remedies: againstBroadcast(join, side),
  };
}

export function largeBroadcast(join: JudgedJoin): BuildSideFinding | undefined {
  const side = join.choice.buildSide;
  if (!side || !isBroadcast(join.choice.strategy)) return undefined;
  // Spark's limit is on the hash table, not on its input.
  const table = hashTableOf(join);
  const size: Size = table ? { basis: "measured", bytes: table, rows: rowsInto(join, side) } : sizeOf(join[side]);
  const { maxBroadcast: limit, maxResultSize } = join.environment.settings;
  const { skipsDriver } = join[side];
  // A small hash table is mostly empty pages, and says little of the rows in it.
  const strainsDriver =
    !skipsDriver && maxResultSize > 0 && size.bytes.min >= Math.max(COSTLY_BUILD, maxResultSize * NEAR_RESULT_LIMIT);
  if (size.bytes.min < limit * DANGEROUS_SHARE && !strainsDriver) return undefined;
  const resultLimit = strainsDriver ? maxResultSize : undefined;
  const remedies = againstBroadcast(join, side);
  return { code: "large-broadcast", severity: "warning", side, size, limit, resultLimit, skipsDriver, remedies };
}

function whyBuilt(join: JudgedJoin, side: Side): WhyBuilt {
  if (join[side].userHint) return "user-hint";
  if (join.environment.engine) return "vendor";
  if (!isBroadcast(join.choice.strategy)) return "rule-hint";
  return isDemoting(join.verdict[opposite(side)].hint) ? "other-demoted" : "first-or-other-demoted";
}

export function largerSideBuilt(join: JudgedJoin): BuildSideFinding | undefined {
  const { type, keys, choice, environment } = join;
  const side = choice.buildSide;
  if (!side || !type || keys !== "equality") return undefined;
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
    remedies: environment.engine ? [rewrite("swap-sides", other)] : given(hintOn(join, "BROADCAST", other)),
  };
}
