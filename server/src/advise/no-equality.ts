// Joins whose strategy follows from their condition.
import { SIDES } from "../../../shared/src/joins";
import { sizeOf } from "../infer/sizes";
import type { JudgedJoin } from "../infer/verdict/model";
import { conjunctsOf } from "../read/plan/conditions";
import { isBounded, type Bounds } from "../read/plan/statistics";
import { given } from "../text/lists";
import type { Finding } from "./finding";
import { hintOn } from "./hint-remedies";
import { rewrite, type Rewrite } from "./remedy";

export interface Loop {
  /** The rows that each streamed row is compared with. */
  readonly builtRows: Bounds | undefined;
}

/** `hinted`: a hint asked for the product, whatever the condition is. */
type Condition = "none" | "unprinted" | "hinted" | "array" | "disjunction" | "inequality";
type NotIn = "one-column" | "several-columns" | "under-or";

export type NoEqualityFinding =
  | Finding<"single-join-nested-loop", Loop>
  | Finding<"not-in-nested-loop", Loop & { form: NotIn }>
  | Finding<"nested-loop", Loop & { condition: Condition }>
  | Finding<"null-aware-broadcast">;

/** Every streamed row is compared with each of these, so a few are harmless. */
const COSTLY_BUILD_ROWS = 10_000;

const REWRITES: Partial<Record<Condition, Rewrite>> = {
  hinted: "remove-hint",
  array: "explode",
  disjunction: "union-of-joins",
  inequality: "add-equality",
};

function conditionOf({ args: { condition }, lacksDetails, type, keys, left, right }: JudgedJoin): Condition {
  if (keys === "equality" || [left.userHint, right.userHint].includes("SHUFFLE_REPLICATE_NL")) return "hinted";
  if (conjunctsOf(condition).some((each) => each.startsWith("array_contains("))) return "array";
  if (condition.includes("#")) return condition.includes(" OR ") ? "disjunction" : "inequality";
  return lacksDetails || type === null ? "unprinted" : "none";
}

function notInOf({ type, args }: JudgedJoin): NotIn | undefined {
  const columns = conjunctsOf(args.condition).filter((each) => each.includes(" OR isnull(")).length;
  if (columns === 0) return undefined;
  if (type === "ExistenceJoin") return "under-or";
  return type === "LeftAnti" ? (columns > 1 ? "several-columns" : "one-column") : undefined;
}

export function nestedLoop(join: JudgedJoin): NoEqualityFinding | undefined {
  const { strategy, buildSide } = join.choice;
  if (strategy !== "cartesian" && strategy !== "broadcast-nested-loop") return undefined;
  const rows = buildSide && join[buildSide].broadcast?.statistics.rows;
  const builtRows = rows && isBounded(rows) ? rows : undefined;
  const isCostly =
    strategy === "cartesian" ? join.verdict.step !== "replicate-hint" : (builtRows?.min ?? 0) >= COSTLY_BUILD_ROWS;
  const loop = { builtRows, severity: isCostly ? ("warning" as const) : undefined };
  if (join.type === "LeftSingle" && join.keys === "equality")
    return {
      code: "single-join-nested-loop",
      ...loop,
      remedies: given(hintOn(join, "SHUFFLE_HASH", "right"), rewrite("aggregate-subquery")),
    };
  const form = notInOf(join);
  if (form) return { code: "not-in-nested-loop", ...loop, form, remedies: [rewrite("not-exists")] };
  const small = SIDES.find((side) => strategy === "cartesian" && isBounded(sizeOf(join[side]).bytes));
  const condition = conditionOf(join);
  const how = condition === "hinted" && join.keys !== "equality" ? undefined : REWRITES[condition];
  // A broadcast still compares every pair, so the rewrite comes first.
  const remedies = given(how && rewrite(how), small && hintOn(join, "BROADCAST", small));
  return { code: "nested-loop", ...loop, condition, remedies };
}

export const nullAware = ({ keys }: JudgedJoin): NoEqualityFinding | undefined =>
  keys === "null-aware" ? { code: "null-aware-broadcast" } : undefined;
