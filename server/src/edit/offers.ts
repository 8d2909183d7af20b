// The hints that Spark would accept on a join, and what each would make of it.
import {
  bySide,
  canBroadcast,
  canHash,
  isFiltering,
  opposite,
  sameChoice,
  SIDES,
  type Choice,
  type Side,
  type UserHint,
} from "../../../shared/src/joins";
import { isBounded, UNBOUNDED, type Bounds } from "../read/plan/statistics";
import type { Join } from "../infer/verdict/model";
import { predict } from "../infer/verdict/predict";
import { sizeText } from "../present/words/names";
import { outranks, rivalsOf, targetOn, type Target } from "./targets";

export interface Offer {
  readonly hint: UserHint;
  readonly side: Side;
  readonly target: Target;
}

export interface PromisedOffer extends Offer {
  /** A null build side is not promised. */
  readonly outcome: Choice;
  readonly isPin: boolean;
}

/** The best figure for what a hash table of this side would hold. */
export function buildSize(join: Join, side: Side): { bytes: Bounds; text: string } {
  const { size, broadcast, estimate, stage } = join[side];
  if (isBounded(size.bytes) && !stage?.isImpossible) return { bytes: size.bytes, text: sizeText(size.bytes) };
  const table = broadcast?.statistics.bytes ?? UNBOUNDED;
  if (isBounded(table)) return { bytes: table, text: `${sizeText(table)} as a hash table` };
  if (isBounded(estimate.bytes) && !estimate.isPlaceholder)
    return { bytes: estimate.bytes, text: `estimated ${sizeText(estimate.bytes)}` };
  return { bytes: size.bytes, text: "size unknown" };
}

export function isTooLargeToBuild(join: Join, hint: UserHint, side: Side): boolean {
  const { runs, largest } = join[side].stage ?? {};
  // A shuffled hash join builds one partition at a time. Unless we know better, one may hold everything.
  const total = hint === "SHUFFLE_HASH" ? runs?.reduce((sum, run) => sum + run.bytes * run.count, 0) : undefined;
  const share = total && largest ? largest.max / total : 1;
  const limit = Math.min(
    join.options.maxBuildSize,
    hint === "BROADCAST" ? join.environment.settings.maxBroadcast : Infinity,
  );
  return buildSize(join, side).bytes.min * share > limit;
}

function isAccepted(join: Join, hint: UserHint, side: Side): boolean {
  const { type, keys, choice, environment, intent } = join;
  const { version, settings } = environment;
  if (!type || choice.strategy === "unknown" || settings.hintsDisabled || version < (hint === "BROADCAST" ? 202 : 300))
    return false;
  if (keys === "null-aware" || keys === "unhashable") return false;
  // Without the query a semi or anti join may come from a subquery, whose outer side takes no hint.
  const isSubquery = intent.inQuery
    ? intent.inQuery.join.type === "subquery"
    : type === "ExistenceJoin" || type === "LeftSingle";
  if ((isSubquery && version < 304) || (side === "left" && (isSubquery || (!intent.inQuery && isFiltering(type)))))
    return false;
  switch (hint) {
    case "BROADCAST":
      return canBroadcast(type, side) || (keys === "none" && choice.buildSide === side);
    case "MERGE":
      return keys === "equality" && type !== "LeftSingle";
    case "SHUFFLE_HASH":
      return keys === "equality" && canHash({ type, keys, version }, side);
    case "SHUFFLE_REPLICATE_NL":
      return choice.strategy === "cartesian";
  }
}

/** Undefined unless Spark would act on the hint, the run did not have it already, and the side is small enough. */
export function offer(join: Join, hint: UserHint, side: Side): Offer | undefined {
  const builds = hint === "BROADCAST" || hint === "SHUFFLE_HASH";
  const isInForce = join[side].userHint === hint || (!builds && join[opposite(side)].userHint === hint);
  if (isInForce || !isAccepted(join, hint, side) || (builds && isTooLargeToBuild(join, hint, side))) return undefined;
  const target = targetOn(join, side);
  if (target.kind === "query" && rivalsOf(join, hint, side).some(({ isShared }) => isShared))
    return {
      hint,
      side,
      target: { kind: "nameless", reason: "a hint in a CTE would outrank it, and other joins may rely on that one" },
    };
  return { hint, side, target };
}

/** A hint that names no build side works from either; one with a name is preferred. */
export function offerOnEitherSide(join: Join, hint: UserHint): Offer | undefined {
  const offers = [offer(join, hint, "right"), offer(join, hint, "left")];
  return offers.find((found) => found && found.target.kind !== "nameless") ?? offers.find((found) => found);
}

function promise(join: Join, made: Offer): PromisedOffer[] {
  const { hint, side } = made;
  const other = join[opposite(side)].userHint;
  const survives = other !== undefined && !outranks(other, hint);
  const [first, ...rest] = predict(join, {
    hints: bySide((each) => (each === side ? hint : survives ? other : undefined)),
  });
  if (!first || rest.some(({ strategy }) => strategy !== first.strategy)) return [];
  // AQE would build the other side whatever this hint says.
  if (!rest.length && first.buildSide === opposite(side)) return [];
  const outcome = { strategy: first.strategy, buildSide: rest.length ? null : first.buildSide };
  return [{ ...made, outcome, isPin: sameChoice({ ...first, buildSide: first.buildSide && side }, join.choice) }];
}

/** Broadcasts first, and the smaller side before the larger. */
export function offersFor(join: Join): PromisedOffer[] {
  const weight = (side: Side): number => Math.min(buildSize(join, side).bytes.max, Number.MAX_VALUE);
  const sides = SIDES.toReversed().sort((a, b) => weight(a) - weight(b));
  return [
    ...sides.map((side) => offer(join, "BROADCAST", side)),
    offerOnEitherSide(join, "MERGE"),
    ...sides.map((side) => offer(join, "SHUFFLE_HASH", side)),
    offerOnEitherSide(join, "SHUFFLE_REPLICATE_NL"),
  ].flatMap((made) => (made ? promise(join, made) : []));
}
