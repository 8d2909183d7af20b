// Why a side that looks small enough was not broadcast.
import { canBroadcast, isBroadcast, isShuffleJoin, opposite, SIDES, type Side } from "../../../shared/src/joins";
import { sizeSettingAtLeast } from "../../../shared/src/setting-values";
import { DEFAULTS, SETTINGS } from "../../../shared/src/settings";
import { buildSize, isTooLargeToBuild, offer } from "../edit/offers";
import type { Lever } from "../edit/setting-fixes";
import { isBounded, middle } from "../read/plan/statistics";
import { formatBytes, formatPercent } from "../text/quantities";
import { capitalised, code, sentences } from "../text/quote";
import { PLAN_REJECTED } from "../infer/verdict/departures";
import type { Join } from "../infer/verdict/model";
import { fits, weigh } from "../infer/verdict/weigh";
import { causesText, whatToState } from "../present/words/assumptions";
import { emptinessText, emptySideFor, isDemoting } from "../present/words/hints";
import { sideName, sizeText, TYPE_NAMES } from "../present/words/names";
import type { Detector, Finding } from "./model";

/** What people expect to be broadcast, whatever the threshold was. */
const USUAL_THRESHOLD = DEFAULTS.staticThreshold;

const mayBroadcast = ({ type }: Join, side: Side): boolean => type !== null && canBroadcast(type, side);
const looksSmall = (join: Join, side: Side): boolean =>
  weigh(join, side).bytes.max <= Math.max(USUAL_THRESHOLD, weigh(join, side).limit);
const subject = (join: Join, side: Side): string => capitalised(sideName(join, side));

/** The sides that were passed over, the smaller first. Beside a broadcast, only one that is smaller still. */
function passedOver(join: Join): Side[] {
  const { strategy, buildSide } = join.choice;
  const size = (side: Side): number => Math.min(weigh(join, side).bytes.max, Number.MAX_VALUE);
  if (isShuffleJoin(strategy)) return size("left") < size("right") ? ["left", "right"] : ["right", "left"];
  return strategy === "broadcast-hash" && buildSide && size(opposite(buildSide)) < weigh(join, buildSide).bytes.min
    ? [opposite(buildSide)]
    : [];
}

/** Those among them that the join type and the threshold allow. */
const broadcastable = (join: Join): Side[] =>
  passedOver(join).filter((side) => mayBroadcast(join, side) && fits(join, side));

function smallEnough(join: Join, side: Side): string {
  const { bytes, limit } = weigh(join, side);
  return `${subject(join, side)} is small enough to broadcast (${sizeText(bytes)}${limit < 0 ? "" : `, limit ${formatBytes(limit)}`})`;
}

function thresholdLever(join: Join, side: Side, bytes: number): Lever | undefined {
  if (isTooLargeToBuild(join, "BROADCAST", side)) return undefined;
  // The adaptive threshold leaves the first plan alone, so it is the safer one to raise.
  const name =
    weigh(join, side).isMeasured && join.environment.version >= 302 ? "adaptiveThreshold" : "staticThreshold";
  return { name, value: sizeSettingAtLeast(bytes), aim: { strategy: "broadcast-hash" } };
}

export function demotionText(join: Join, side: Side): string {
  const { settings } = join.environment;
  const empty = emptySideFor(join, side) ?? side;
  const emptiness = emptinessText(join[empty].stage, settings, empty === side ? "its" : `the ${empty} side's`);
  return `${emptiness}, and below ${formatPercent(settings.ratio)} AQE avoids a broadcast`;
}

const demoted: Detector = (join) => {
  const { verdict, choice } = join;
  const side = passedOver(join).find((each) => {
    const { bytes, limit } = weigh(join, each);
    return (
      isDemoting(verdict[each].hint) && verdict[each].applied !== "no" && mayBroadcast(join, each) && bytes.min <= limit
    );
  });
  if (!side || verdict.step === "merge-hint") return undefined;
  const opening = fits(join, side)
    ? `${smallEnough(join, side)}, but Spark ${isBroadcast(choice.strategy) ? "passed it over" : "kept the shuffle"}`
    : `${subject(join, side)} cannot be broadcast, whatever its size`;
  const rivals =
    verdict[side].confidence === "likely" && verdict.rivals
      ? ` ${capitalised(causesText(verdict.rivals))} would give the same plan.`
      : "";
  return {
    code: "demoted-broadcast",
    text: `${opening}: ${demotionText(join, side)}.${rivals}`,
    offer: offer(join, "BROADCAST", side),
    lever: { name: "ratio", value: "0", aim: { strategy: "broadcast-hash", buildSide: side } },
  };
};

const hintOverride: Detector = (join) => {
  const { step } = join.verdict;
  const hint = step === "merge-hint" ? "MERGE" : step === "shuffle-hash-hint" ? "SHUFFLE_HASH" : undefined;
  const side = broadcastable(join).find((each) => !isDemoting(join.verdict[each].hint));
  const hinted = SIDES.find((each) => join[each].userHint === hint);
  const byRule =
    join.choice.buildSide !== null && join.verdict[join.choice.buildSide].hint === "SHUFFLE_HASH"
      ? join.choice.buildSide
      : undefined;
  const winner = hinted ?? (side && byRule);
  if (!hint || !winner) return undefined;
  const cause = `${hinted ? "the query's" : "AQE's"} ${hint} hint on ${sideName(join, winner)}`;
  return {
    code: "hint-override",
    text: side
      ? `${smallEnough(join, side)}, but ${cause} comes before any broadcast by size.`
      : `${capitalised(cause)} decides, whatever the sizes.`,
    offer: side && offer(join, "BROADCAST", side),
  };
};

const fullOuter: Detector = (join) => {
  const [side] = passedOver(join);
  if (join.type !== "FullOuter" || !side) return undefined;
  const opening = looksSmall(join, side) ? `${smallEnough(join, side)}, but a` : "A";
  return {
    code: "full-outer",
    text: `${opening} full outer join keeps the unmatched rows of both sides, so neither can be broadcast, with or without a hint.`,
    offer:
      looksSmall(join, side) && join.choice.strategy === "sort-merge" ? offer(join, "SHUFFLE_HASH", side) : undefined,
  };
};

const disabled: Detector = (join) => {
  const side = passedOver(join).find((each) => mayBroadcast(join, each) && weigh(join, each).limit < 0);
  if (!side) return undefined;
  const { bytes, setting, limit } = weigh(join, side);
  // Before the run, an adaptive threshold of its own can still bring a broadcast.
  if (join.phase === "unrun" && join.environment.settings.adaptiveThreshold >= 0) return undefined;
  const cause = `the threshold was ${limit} (${code(SETTINGS[setting].key)})`;
  const isSmall = looksSmall(join, side);
  return {
    code: "broadcast-disabled",
    text: isSmall
      ? `${subject(join, side)} is only ${sizeText(bytes)}, but it was not broadcast because ${cause}.`
      : `Nothing is broadcast by size, because ${cause}.`,
    offer: isSmall || !isBounded(bytes) ? offer(join, "BROADCAST", side) : undefined,
    lever: isSmall ? thresholdLever(join, side, USUAL_THRESHOLD) : undefined,
  };
};

const preserved: Detector = (join) => {
  const [side] = passedOver(join);
  if (!side || !join.type || join.type === "FullOuter" || mayBroadcast(join, side) || !looksSmall(join, side))
    return undefined;
  const other = opposite(side);
  return {
    code: "preserved-side",
    text: `${smallEnough(join, side)}, but it is the preserved side of this ${TYPE_NAMES[join.type]} join: only the ${other} side can be broadcast, and no hint changes that.`,
    offer: join.choice.strategy === "sort-merge" ? offer(join, "SHUFFLE_HASH", side) : undefined,
  };
};

const extraShuffle: Detector = (join) => {
  const hidden = SIDES.find((each) => join[each].isHidden === true);
  const side = broadcastable(join).find((each) => !isDemoting(join.verdict[each].hint));
  if (!side || (!hidden && join.verdict.dropped !== PLAN_REJECTED)) return undefined;
  const cause = hidden
    ? `the planner raised the count of the repartition on ${sideName(join, hidden)}, and a new plan would run that repartition again. Drop it, or ask for ${join[hidden].stage?.partitions} partitions`
    : join.reliedOnBy
      ? `the ${code(join.reliedOnBy.name)} above relies on this join's partitioning`
      : "the new plan would have had one, most likely for another join";
  return {
    code: "extra-shuffle",
    text: `${smallEnough(join, side)}, but AQE adopts no plan that adds a shuffle: ${cause}.`,
    offer: offer(join, "BROADCAST", side),
  };
};

const unknownSize: Detector = (join) => {
  const side = passedOver(join).find(
    (each) => mayBroadcast(join, each) && join[each].estimate.isPlaceholder && !weigh(join, each).isMeasured,
  );
  return (
    side && {
      code: "unknown-size",
      text: `Spark does not know the size of ${sideName(join, side)}: ${sizeText(join[side].estimate.bytes)} is its placeholder, which is over any threshold. \`ANALYZE TABLE\`, or caching and counting a DataFrame, gives it a size.`,
      offer: offer(join, "BROADCAST", side),
    }
  );
};

function overThreshold(join: Join): Finding | undefined {
  const side = passedOver(join).find((each) => mayBroadcast(join, each));
  if (!side || join.verdict.step?.endsWith("-hint") || join[side].estimate.isPlaceholder) return undefined;
  const { bytes, limit, setting, isMeasured } = weigh(join, side);
  const threshold = `${code(SETTINGS[setting].key)} (${formatBytes(limit)})`;
  if (limit < 0 || bytes.max <= limit) return undefined;
  if (!isBounded(bytes)) {
    if (isMeasured) return undefined;
    const which = mayBroadcast(join, opposite(side)) ? "both sides" : sideName(join, side);
    return {
      code: "over-threshold",
      text: `Spark estimated ${which} above ${threshold}. \`EXPLAIN COST\` prints the estimates.`,
    };
  }
  if (bytes.min <= limit) return undefined;
  const which =
    mayBroadcast(join, opposite(side)) && isBounded(weigh(join, opposite(side)).bytes) ? ", the smaller side," : "";
  const tooLarge = isTooLargeToBuild(join, "BROADCAST", side);
  return {
    code: "over-threshold",
    text: `${subject(join, side)}${which} is ${isMeasured ? "" : "an estimated "}${sizeText(bytes)}: ${formatBytes(middle(bytes) - limit)} over ${threshold}.${tooLarge ? " It is too large to force a broadcast; filter it or select fewer columns." : ""}`,
    offer: buildSize(join, side).bytes.max <= join.options.maxBuildSize ? offer(join, "BROADCAST", side) : undefined,
    lever: thresholdLever(join, side, bytes.max),
  };
}

/** For a join that no other reason fits: a side is small, but its demotion is no likelier than other causes. */
export const causeInDoubt: Detector = (join) => {
  const { step, rivals } = join.verdict;
  const side = broadcastable(join).find((each) => join.verdict[each].possible.some(isDemoting));
  if (!side || step !== "sort-merge") return undefined;
  const others = rivals ? `, but ${causesText(rivals)} would give the same plan` : "";
  return {
    code: "unexplained-join",
    text: sentences(
      `${smallEnough(join, side)}, yet Spark kept the shuffle. AQE may have demoted it${others}.`,
      whatToState(join, rivals),
    ),
    offer: offer(join, "BROADCAST", side),
  };
};

/** The most telling first. */
export const NOT_BROADCAST: readonly Detector[] = [
  demoted,
  hintOverride,
  fullOuter,
  disabled,
  extraShuffle,
  preserved,
  unknownSize,
  overThreshold,
];
