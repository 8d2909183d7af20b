// Why the strategy that won did so, and the cases in which we cannot tell.
import { isBroadcast, SIDES, type Choice, type Side } from "../../../shared/src/joins";
import { fits } from "../infer/sizes";
import type { Departure } from "../infer/verdict/departures";
import { isDemoting, needsOnly, type JudgedJoin } from "../infer/verdict/model";
import { predict } from "../infer/verdict/predict";
import { isBounded } from "../read/plan/statistics";
import { given } from "../text/lists";
import type { Finding } from "./finding";
import { hintOnEitherSide } from "./hint-remedies";
import { openConditionsOn } from "./open-conditions";

export type ChoiceFinding =
  | Finding<"inputs-unmatched", { sides: readonly Side[]; isShapeLost: boolean }>
  | Finding<"join-choice", { by: "planner"; needsLocalMap: boolean }>
  | Finding<"join-choice", { by: "vendor"; engine: string; apacheChoices: readonly Choice[] }>
  | Finding<"unexplained-join", { doubt: "contradicted" }>
  | Finding<"unexplained-join", { doubt: "not-by-default"; causes: readonly Departure[]; small: Side | undefined }>
  | Finding<"demoted-too-late", { side: Side }>
  | Finding<"not-run">;

/** A longer list of what Spark might pick says nothing. */
const MOST_CHOICES_NAMED = 2;

export function unmatched(join: JudgedJoin): ChoiceFinding | undefined {
  const sides = SIDES.filter((side) => join[side].kind === "unmatched");
  return sides.length ? { code: "inputs-unmatched", sides, isShapeLost: join.node.tree.shapeLost } : undefined;
}

export function byVendor(join: JudgedJoin): ChoiceFinding | undefined {
  const { engine } = join.environment;
  if (!engine) return undefined;
  const canTell =
    join.type && join.choice.strategy !== "unknown" && SIDES.some((side) => isBounded(join[side].size.bytes));
  const outcomes = canTell ? predict(join, {}) : [];
  const apacheChoices = outcomes.length <= MOST_CHOICES_NAMED ? outcomes : [];
  return { code: "join-choice", by: "vendor", engine, apacheChoices };
}

export function unexplained(join: JudgedJoin): ChoiceFinding | undefined {
  const { verdict, choice } = join;
  if (verdict.isUnexplained) return { code: "unexplained-join", doubt: "contradicted" };
  if (verdict.needed.length === 0 || needsOnly(verdict, "plan-rejected") || needsOnly(verdict, "local-map"))
    return undefined;
  const small = SIDES.find(
    (side) => choice.strategy === "sort-merge" && fits(join, side) && !isDemoting(verdict[side].hint),
  );
  return { code: "unexplained-join", doubt: "not-by-default", causes: verdict.needed, small };
}

export function tooLate(join: JudgedJoin): ChoiceFinding | undefined {
  const { strategy, buildSide: side } = join.choice;
  if (!side || !isBroadcast(strategy)) return undefined;
  const { hint, applied } = join.verdict[side];
  if (!isDemoting(hint) || applied !== "no") return undefined;
  return { code: "demoted-too-late", side, remedies: given(hintOnEitherSide(join, "MERGE")) };
}

export function notRun(join: JudgedJoin): ChoiceFinding | undefined {
  const isPending = join.phase === "unrun" || join.phase === "running";
  return isPending && SIDES.some((side) => openConditionsOn(join, side).length > 0) ? { code: "not-run" } : undefined;
}

export function winner({ verdict, choice }: JudgedJoin): ChoiceFinding {
  const needsLocalMap = needsOnly(verdict, "local-map") && choice.strategy === "shuffled-hash";
  return { code: "join-choice", by: "planner", needsLocalMap };
}
