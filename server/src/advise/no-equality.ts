// Joins whose strategy follows from their condition.
import { SIDES } from "../../../shared/src/joins";
import { buildSize, offer } from "../edit/offers";
import { isBounded } from "../read/plan/statistics";
import type { Join } from "../infer/verdict/model";
import { rowsText, sideName } from "../present/words/names";
import type { Detector, Finding } from "./model";

/** Every streamed row is compared with each of these, so a few are harmless. */
const COSTLY_BUILD_ROWS = 10_000;

function builtRows({ choice, ...sides }: Join): Join["left"]["size"]["rows"] | undefined {
  const rows = choice.buildSide && sides[choice.buildSide].broadcast?.statistics.rows;
  return rows && isBounded(rows) ? rows : undefined;
}

function cost(join: Join): { text: string; severity: Finding["severity"] } {
  const { strategy, buildSide } = join.choice;
  const rows = builtRows(join);
  const isAskedFor = join.verdict.step === "replicate-hint";
  const isCostly = strategy === "cartesian" ? !isAskedFor : (rows?.min ?? 0) >= COSTLY_BUILD_ROWS;
  const built = buildSide
    ? `${rows ? `the ${rowsText(rows)}` : "every row"} of ${sideName(join, buildSide)}`
    : "every row of the other side";
  return { text: `each row is compared with ${built}`, severity: isCostly ? "warning" : undefined };
}

export const nestedLoop: Detector = (join) => {
  const { strategy } = join.choice;
  if (strategy !== "cartesian" && strategy !== "broadcast-nested-loop") return undefined;
  const { text, severity } = cost(join);
  const { condition } = join.args;
  if (join.keys === "equality") {
    return {
      code: "single-join-nested-loop",
      severity,
      text: `A scalar subquery's join must check for a second match, which sort-merge cannot do. Its side was not small enough to broadcast by size, so ${text} despite the equality. Aggregate in the subquery, as with \`max\`, to get an ordinary join.`,
      offer: offer(join, "SHUFFLE_HASH", "right"),
    };
  }
  if ((join.type === "LeftAnti" || join.type === "ExistenceJoin") && condition.includes(" OR isnull(")) {
    return {
      code: "not-in-nested-loop",
      severity,
      text: `\`NOT IN\` ${join.type === "LeftAnti" ? "on several columns" : "under `OR`"} must treat a null as a possible match, which no hash or sort can do, so ${text}. \`NOT EXISTS\` gives an equi-join, and the same rows if the columns hold no nulls.`,
    };
  }
  const hasCondition = condition.includes("#");
  const isUnprinted = !hasCondition && join.owner.plan.details.isEmpty && join.type === null;
  const cause =
    hasCondition || isUnprinted
      ? "The condition has no equality between the two sides that holds for every match"
      : "The join has no condition";
  const remedy = condition.includes(" OR ")
    ? "Split the `OR` into a union of equi-joins."
    : "An added equality, such as on a day or a bucket, gives a hash or sort-merge join.";
  const small = strategy === "cartesian" ? SIDES.find((side) => isBounded(buildSize(join, side).bytes)) : undefined;
  return {
    code: "nested-loop",
    severity,
    text: `${cause}, so ${text}.${hasCondition ? ` ${remedy}` : ""}`,
    offer: small && offer(join, "BROADCAST", small),
  };
};

export const nullAware: Detector = (join) =>
  join.keys === "null-aware"
    ? {
        code: "null-aware-broadcast",
        text: `A one-column \`NOT IN\` always broadcasts its subquery, here ${sideName(join, "right")} (${buildSize(join, "right").text}), whatever the threshold or hints. \`NOT EXISTS\` can be shuffled, and gives the same rows if the columns hold no nulls.`,
      }
    : undefined;
