// Hints that name a side of a join, and that Spark passed over.
import {
  canBroadcast,
  canHash,
  isInnerLike,
  opposite,
  SIDES,
  type JoinType,
  type Side,
  type UserHint,
} from "../../../shared/src/joins";
import type { JudgedJoin } from "../infer/verdict/model";
import { hintsOn } from "../read/sql/side-hints";
import { given } from "../text/lists";
import type { Finding } from "./finding";
import { hintOn } from "./hint-remedies";

export type WhyIgnored =
  "null-aware" | "not-inner" | "no-equality" | "single" | "collated" | "unsendable" | "unhashable";

export type IgnoredHintFinding =
  | Finding<"hint-wrong-side", { hint: UserHint; side: Side; type: JoinType; why: WhyIgnored }>
  | Finding<"hint-out-of-reach", { hint: UserHint; side: Side; barrier: "CTE" | "subquery" }>;

function whyIgnored(join: JudgedJoin, type: JoinType, hint: UserHint, side: Side): WhyIgnored | undefined {
  const { keys, environment } = join;
  if (keys === "null-aware") return hint === "BROADCAST" && side === "right" ? undefined : "null-aware";
  if (hint === "SHUFFLE_REPLICATE_NL") return isInnerLike(type) ? undefined : "not-inner";
  if (keys === "none") return hint === "BROADCAST" ? undefined : "no-equality";
  if (hint === "MERGE") return type === "LeftSingle" ? "single" : undefined;
  if (keys === "unhashable") return "collated";
  if (hint === "BROADCAST") return canBroadcast(type, side) ? undefined : "unsendable";
  return canHash({ type, keys, version: environment.version }, side) ? undefined : "unhashable";
}

export function wrongSide(join: JudgedJoin): IgnoredHintFinding | undefined {
  const { type, environment, choice } = join;
  // A MERGE's hint is meant for whichever of its joins can use it.
  if (!type || environment.engine || join.rowChange?.isMerge) return undefined;
  for (const side of SIDES) {
    const hint = join[side].userHint;
    const why = hint && whyIgnored(join, type, hint, side);
    if (!why) continue;
    const instead = !choice.buildSide && (hintOn(join, "SHUFFLE_HASH", side) ?? hintOn(join, hint, opposite(side)));
    return { code: "hint-wrong-side", severity: "warning", hint, side, type, why, remedies: given(instead) };
  }
  return undefined;
}

export function outOfReach(join: JudgedJoin): IgnoredHintFinding | undefined {
  const written = join.intent.inQuery?.join;
  if (!written) return undefined;
  for (const side of SIDES.filter((each) => !join[each].userHint)) {
    for (const { hint, barrier } of hintsOn(written, side, join.environment.version)) {
      if (!barrier) continue;
      const remedies = given(hintOn(join, hint, side));
      return { code: "hint-out-of-reach", severity: "warning", hint, side, barrier, remedies };
    }
  }
  return undefined;
}
