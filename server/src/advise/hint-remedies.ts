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
import { canPreferHash } from "../../../shared/src/selection";
import { soleCallOf } from "../infer/evidence/code-match";
import type { JoinEvidence } from "../infer/evidence/joins";
import { leastBytesOf, mayBeLarger } from "../infer/larger-side";
import { sizeOf } from "../infer/sizes";
import { unseenHintsOn } from "../infer/verdict/latitude";
import type { JudgedJoin } from "../infer/verdict/model";
import { predict } from "../infer/verdict/predict";
import { given } from "../text/lists";
import { hintsToRemove } from "./call-targets";
import { targetOf } from "./hint-targets";
import { builds, outranks, type HintRemedy } from "./remedy";
import { statementTakes } from "./row-change";

export function isTooLargeToBuild(join: JoinEvidence, hint: UserHint, side: Side): boolean {
  const { runs, largest } = join[side].stage ?? {};
  // A shuffled hash join builds one partition at a time. Unless we know better, one may hold everything.
  const total = hint === "SHUFFLE_HASH" ? runs?.reduce((sum, run) => sum + run.bytes * run.count, 0) : undefined;
  const share = total && largest ? largest.max / total : 1;
  const { maxBuildSize, settings } = join.environment;
  const sparks = hint === "BROADCAST" ? [settings.maxBroadcast, settings.maxResultSize || Infinity] : [];
  const limit = Math.min(maxBuildSize, ...sparks);
  return leastBytesOf(join, side) * share > limit;
}

function isAccepted(join: JudgedJoin, hint: UserHint, side: Side): boolean {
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

/** Undefined where the replays disagree on the strategy, or AQE would build the other side whatever this hint says. */
function outcomeOf(join: JudgedJoin, hint: UserHint, side: Side): Choice | undefined {
  // These two head the planner's ladder, so nothing that a run measures can overrule them.
  if (hint === "MERGE") return { strategy: "sort-merge", buildSide: null };
  if (hint === "BROADCAST")
    return { strategy: join.keys === "none" ? "broadcast-nested-loop" : "broadcast-hash", buildSide: side };
  // Only AQE's own SHUFFLE_HASH on the other side can contest this one, and that takes a local map threshold.
  const isUncontested = !canPreferHash(join.environment.settings) && join.verdict.needed.length === 0;
  if (hint === "SHUFFLE_HASH" && isUncontested) return { strategy: "shuffled-hash", buildSide: side };
  const other = join[opposite(side)].userHint;
  const survivor = other && !outranks(other, hint) ? other : undefined;
  const [first, ...rest] = predict(join, { hints: bySide((each) => (each === side ? hint : survivor)) });
  if (!first || rest.some(({ strategy }) => strategy !== first.strategy)) return undefined;
  if (rest.length > 0) return { strategy: first.strategy, buildSide: null };
  return first.buildSide === opposite(side) ? undefined : first;
}

function hintHiddenInView(join: JudgedJoin, hint: UserHint, side: Side): UserHint | undefined {
  const { hintsAre, inQuery } = join.intent;
  const other = opposite(side);
  if (hintsAre === "shown" || !inQuery?.mayBeView[other] || join[other].userHint) return undefined;
  return unseenHintsOn(join, other).find((unseen) => unseen !== hint && outranks(unseen, hint));
}

/** Undefined unless Spark would act on the hint, the run did not have it already, and a side to build is the small one. */
export function hintOn(join: JudgedJoin, hint: UserHint, side: Side): HintRemedy | undefined {
  const [own, other] = [join[side].userHint, join[opposite(side)].userHint];
  const isInForce = own === hint || (!builds(hint) && other === hint);
  if (isInForce || !isAccepted(join, hint, side) || !statementTakes(join, hint, side)) return undefined;
  const isHarmed = (each: JoinEvidence): boolean =>
    builds(hint) && (isTooLargeToBuild(each, hint, side) || mayBeLarger(each, side));
  if (isHarmed(join)) return undefined;
  const outcome = outcomeOf(join, hint, side);
  const call = soleCallOf(join.inProgram);
  const inCall = call && hintsToRemove(call, hint, side)[0]?.hint;
  return (
    outcome && {
      kind: "hint",
      hint,
      side,
      target: targetOf(join, hint, side, join.sameInQuery().some(isHarmed)),
      outcome,
      isPin: sameChoice({ strategy: outcome.strategy, buildSide: builds(hint) ? side : null }, join.choice),
      replaces: call ? inCall : (own ?? (other && outranks(other, hint) ? other : undefined)),
      unlessViewHas: hintHiddenInView(join, hint, side),
    }
  );
}

/** A hint that names no build side works from either; one with a name is preferred. */
export function hintOnEitherSide(join: JudgedJoin, hint: UserHint): HintRemedy | undefined {
  const both = given(hintOn(join, hint, "right"), hintOn(join, hint, "left"));
  const named = both.filter(({ target }) => target.kind !== "nameless");
  return named.find(({ target }) => target.kind !== "query" || !target.wraps) ?? named[0] ?? both[0];
}

/** Broadcasts first, and the smaller side before the larger. */
export function hintsFor(join: JudgedJoin): HintRemedy[] {
  const sides = SIDES.toReversed().sort((a, b) => sizeOf(join[a]).bytes.max - sizeOf(join[b]).bytes.max);
  return given(
    ...sides.map((side) => hintOn(join, "BROADCAST", side)),
    hintOnEitherSide(join, "MERGE"),
    ...sides.map((side) => hintOn(join, "SHUFFLE_HASH", side)),
    hintOnEitherSide(join, "SHUFFLE_REPLICATE_NL"),
  );
}
