import { isBroadcast, opposite } from "../../../../shared/src/joins";
import { SETTINGS } from "../../../../shared/src/settings";
import type { NotBroadcastFinding, WeighedSide } from "../../advise/not-broadcast";
import { isBounded, middle } from "../../read/plan/statistics";
import type { JoinReport } from "../../report/model";
import { formatBytes } from "../../text/quantities";
import { capitalised, code, sentences } from "../../text/quote";
import { causesText } from "../words/assumptions";
import { demotionText } from "../words/hints";
import { sideName, subject, TYPE_NAMES } from "../words/names";
import { sizeText } from "../words/sizes";
import type { Wording } from "./wording";

export function smallEnough(join: JoinReport, { side, bytes, limit }: WeighedSide): string {
  return bytes.max <= limit
    ? `${subject(join, side)} is small enough to broadcast (${sizeText(bytes)}, limit ${formatBytes(limit)})`
    : `${subject(join, side)} is only ${sizeText(bytes)}`;
}

export const NOT_BROADCAST: Wording<Exclude<NotBroadcastFinding, { code: "unexplained-join" }>> = {
  "demoted-broadcast": ({ passed, fits, alternatives }, join) => {
    const opening = fits
      ? `${smallEnough(join, passed)}, but Spark ${isBroadcast(join.choice.strategy) ? "passed it over" : "kept the shuffle"}`
      : `${subject(join, passed.side)} cannot be broadcast, whatever its size`;
    return sentences(
      `${opening}: ${demotionText(join, passed.side)}.`,
      alternatives.length > 0 && `${capitalised(causesText(alternatives))} would give the same plan.`,
    );
  },

  "hint-override": ({ passed, hint, on, isUsers }, join) => {
    const cause = `${isUsers ? "the query's" : "AQE's"} ${hint} hint on ${sideName(join, on)}`;
    return passed
      ? `${smallEnough(join, passed)}, but ${cause} comes before any broadcast by size.`
      : `${capitalised(cause)} decides, whatever the sizes.`;
  },

  "full-outer": ({ passed }, join) =>
    `${passed ? `${smallEnough(join, passed)}, but a` : "A"} full outer join keeps the unmatched rows of both sides, so neither can be broadcast, with or without a hint.`,

  "broadcast-disabled": ({ passed: { side, bytes, limit, setting }, isSmall }, join) => {
    const cause = `the threshold was ${limit} (${code(SETTINGS[setting].key)})`;
    return isSmall
      ? `${subject(join, side)} is only ${sizeText(bytes)}, but it was not broadcast because ${cause}.`
      : `Nothing is broadcast by size, because ${cause}.`;
  },

  "preserved-side": (finding, join) => {
    const side = finding.passed ? finding.passed.side : finding.side;
    const opening = finding.passed ? `${smallEnough(join, finding.passed)}, but it` : subject(join, side);
    return `${opening} is the preserved side of this ${TYPE_NAMES[finding.type]} join: only the ${opposite(side)} side can be broadcast, and no hint changes that.`;
  },

  "extra-shuffle": ({ passed, repartitioned, reliedOnBy }, join) => {
    const cause = repartitioned
      ? `the planner raised the count of the repartition on ${sideName(join, repartitioned)}, and a new plan would run that repartition again. Drop it, or ask for ${join[repartitioned].stage?.partitions} partitions`
      : reliedOnBy
        ? `the ${code(reliedOnBy)} above relies on this join's partitioning`
        : "the new plan would have had one, most likely for another join";
    return `${smallEnough(join, passed)}, but AQE adopts no plan that adds a shuffle: ${cause}.`;
  },

  "unknown-size": ({ side, placeholder }, join) =>
    placeholder
      ? `Spark does not know the size of ${sideName(join, side)}: ${sizeText(placeholder)} is its placeholder, which is over any threshold.`
      : `${subject(join, side)} is an RDD, such as \`createDataFrame\` makes. Unless it is a checkpoint, Spark has no size for it and takes it to be over any threshold.`,

  "over-threshold": ({ passed: { side, bytes, limit, setting, isMeasured }, otherIs }, join) => {
    const threshold = `${code(SETTINGS[setting].key)} (${formatBytes(limit)})`;
    if (!isBounded(bytes))
      return `Spark estimated ${otherIs === "barred" ? sideName(join, side) : "both sides"} above ${threshold}${join.areHintsShown ? "" : ", or a hint asked for this join"}. \`EXPLAIN COST\` prints the estimates.`;
    return `${subject(join, side)}${otherIs === "weighed" ? ", the smaller side," : ""} is ${isMeasured ? "" : "an estimated "}${sizeText(bytes)}: ${formatBytes(middle(bytes) - limit)} over ${threshold}.`;
  },
};
