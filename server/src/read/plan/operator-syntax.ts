// Tells an operator from the same word in prose, by what follows its name.
import { JOIN_TYPES } from "../../../../shared/src/joins";
import { testAt } from "../../text/lines";

const JOIN_ARGUMENTS = `(\\(skew=true\\))? (\\[.*#|\\(\\d+\\)|\\(.*#|(Gpu)?Build(Left|Right),|(${JOIN_TYPES.join("|")})(\\(\\S*\\))?(,| (Gpu)?Build| \\(\\w+\\)))`;

const FOLLOWERS = {
  /** Enough to be a join even with no tree below it. */
  alone: new RegExp(JOIN_ARGUMENTS, "y"),
  join: new RegExp(`${JOIN_ARGUMENTS}|( (${JOIN_TYPES.join("|")}))? *$`, "my"),
  other: / *$|[([]| [[(\dA-Z']| .*[#=]| (true|false|local|coalesced|parquet)/my,
};

export function standsAsOperator(text: string, nameEnd: number, as: keyof typeof FOLLOWERS = "alone"): boolean {
  return testAt(FOLLOWERS[as], text, nameEnd);
}
