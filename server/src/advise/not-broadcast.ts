// Why a side that looks small enough was not broadcast.
import {
  canBroadcast,
  isShuffleJoin,
  opposite,
  SIDES,
  type JoinType,
  type Side,
  type UserHint,
} from "../../../shared/src/joins";
import { sizeSettingAtLeast } from "../../../shared/src/setting-values";
import { DEFAULTS } from "../../../shared/src/settings";
import { soleScanUnder } from "../infer/evidence/columns";
import type { PlanEvidence } from "../infer/evidence/joins";
import { fits, sizeOf, weigh, type Weighing } from "../infer/sizes";
import type { Departure } from "../infer/verdict/departures";
import { isDemoting, needsOnly, type JudgedJoin } from "../infer/verdict/model";
import { inlineText } from "../read/plan/details";
import type { PlanNode } from "../read/plan/node";
import { isBounded, type Bounds } from "../read/plan/statistics";
import { given } from "../text/lists";
import type { Finding } from "./finding";
import { hintOn, isTooLargeToBuild } from "./hint-remedies";
import { rewrite, type SettingRemedy } from "./remedy";
import { settingFor } from "./setting-remedies";

/** A side, with the size that Spark compared and the threshold. */
export interface WeighedSide extends Weighing {
  readonly side: Side;
}

export type NotBroadcastFinding =
  | Finding<"demoted-broadcast", { passed: WeighedSide; fits: boolean; alternatives: readonly Departure[] }>
  | Finding<"hint-override", { passed: WeighedSide | undefined; hint: UserHint; on: Side; isUsers: boolean }>
  | Finding<"full-outer", { passed: WeighedSide | undefined }>
  | Finding<"broadcast-disabled", { passed: WeighedSide; isSmall: boolean }>
  | Finding<"preserved-side", { passed: WeighedSide; type: JoinType }>
  | Finding<"preserved-side", { passed: undefined; side: Side; type: JoinType }>
  | Finding<"extra-shuffle", { passed: WeighedSide; repartitioned: Side | undefined; reliedOnBy: string | undefined }>
  | Finding<"unknown-size", { side: Side; placeholder: Bounds | undefined }>
  | Finding<"over-threshold", { passed: WeighedSide; otherIs: "weighed" | "unweighed" | "barred" }>
  | Finding<"unexplained-join", { doubt: "maybe-demoted"; passed: WeighedSide; causes: readonly Departure[] }>;

type Found = NotBroadcastFinding | undefined;

/** What people expect to be broadcast, whatever the threshold was. */
const USUAL_THRESHOLD = DEFAULTS.staticThreshold;

const weighed = (join: JudgedJoin, side: Side): WeighedSide => ({ side, ...weigh(join, side) });
const mayBroadcast = (join: JudgedJoin, side: Side): boolean =>
  join.type !== null && canBroadcast(join.type, side) && !join[side].isBarred;
const looksSmall = ({ bytes, limit }: Weighing): boolean => bytes.max <= Math.max(USUAL_THRESHOLD, limit);

/** The sides that were passed over, the smaller first. Beside a broadcast, only one that is smaller still. */
function passedOver(join: JudgedJoin): Side[] {
  const { strategy, buildSide } = join.choice;
  const size = (side: Side): number => weigh(join, side).bytes.max;
  if (isShuffleJoin(strategy)) return size("left") < size("right") ? ["left", "right"] : ["right", "left"];
  return strategy === "broadcast-hash" && buildSide && size(opposite(buildSide)) < weigh(join, buildSide).bytes.min
    ? [opposite(buildSide)]
    : [];
}

/** Those among them that the join type and the threshold allow. */
const broadcastable = (join: JudgedJoin): Side[] =>
  passedOver(join).filter((side) => mayBroadcast(join, side) && fits(join, side));

const undemoted = (join: JudgedJoin): Side | undefined =>
  broadcastable(join).find((side) => !isDemoting(join.verdict[side].hint));

function higherThreshold(
  join: JudgedJoin,
  { side, isMeasured }: WeighedSide,
  bytes: number,
): SettingRemedy | undefined {
  if (isTooLargeToBuild(join, "BROADCAST", side)) return undefined;
  // The adaptive threshold leaves the first plan alone, so it is the safer one to raise.
  const name = isMeasured && join.environment.version >= 302 ? "adaptiveThreshold" : "staticThreshold";
  return settingFor(join, name, sizeSettingAtLeast(bytes), { strategy: "broadcast-hash" });
}

export function demoted(join: JudgedJoin): Found {
  const { verdict } = join;
  const side = passedOver(join).find((each) => {
    const { bytes, limit } = weigh(join, each);
    const { hint, applied } = verdict[each];
    return isDemoting(hint) && applied !== "no" && mayBroadcast(join, each) && bytes.min <= limit;
  });
  if (!side || verdict.step === "merge-hint") return undefined;
  return {
    code: "demoted-broadcast",
    passed: weighed(join, side),
    fits: fits(join, side),
    alternatives: verdict[side].confidence === "likely" ? verdict.alternatives : [],
    remedies: given(
      hintOn(join, "BROADCAST", side),
      settingFor(join, "ratio", "0", { strategy: "broadcast-hash", buildSide: side }),
    ),
  };
}

/** A vendor's choice is not replayed, so there it is the query's hint that names the strategy shown. */
function decidingHint({ verdict: { step }, environment, choice, left, right }: JudgedJoin): UserHint | undefined {
  if (!environment.engine)
    return step === "merge-hint" ? "MERGE" : step === "shuffle-hash-hint" ? "SHUFFLE_HASH" : undefined;
  const asking =
    choice.strategy === "sort-merge" ? "MERGE" : choice.strategy === "shuffled-hash" ? "SHUFFLE_HASH" : undefined;
  return [left.userHint, right.userHint].includes(asking) ? asking : undefined;
}

export function hintOverride(join: JudgedJoin): Found {
  const { verdict, choice } = join;
  const hint = decidingHint(join);
  if (!hint) return undefined;
  const side = undemoted(join);
  const hinted = SIDES.find((each) => join[each].userHint === hint);
  const byRule = choice.buildSide && verdict[choice.buildSide].hint === "SHUFFLE_HASH" ? choice.buildSide : undefined;
  const on = hinted ?? (side && byRule);
  if (!on || (!hinted && verdict.stepConfidence === "unknown")) return undefined;
  const remedies = given(side && hintOn(join, "BROADCAST", side));
  return { code: "hint-override", passed: side && weighed(join, side), hint, on, isUsers: on === hinted, remedies };
}

export function fullOuter(join: JudgedJoin): Found {
  const [side] = passedOver(join);
  if (join.type !== "FullOuter" || !side) return undefined;
  const passed = looksSmall(weigh(join, side)) ? weighed(join, side) : undefined;
  const remedies = given(passed && join.choice.strategy === "sort-merge" && hintOn(join, "SHUFFLE_HASH", side));
  return { code: "full-outer", passed, remedies };
}

export function disabled(join: JudgedJoin): Found {
  const side = passedOver(join).find((each) => mayBroadcast(join, each) && weigh(join, each).limit < 0);
  // Before the run, an adaptive threshold of its own can still bring a broadcast.
  if (!side || (join.phase === "unrun" && join.environment.settings.adaptiveThreshold >= 0)) return undefined;
  const passed = weighed(join, side);
  const isSmall = looksSmall(passed);
  return {
    code: "broadcast-disabled",
    passed,
    isSmall,
    remedies: given(
      (isSmall || !isBounded(passed.bytes)) && hintOn(join, "BROADCAST", side),
      isSmall && higherThreshold(join, passed, USUAL_THRESHOLD),
    ),
  };
}

export function preserved(join: JudgedJoin): Found {
  const [side] = passedOver(join);
  const { type, choice } = join;
  if (join.left.isBarred) return undefined;
  if (!side || !type || type === "FullOuter" || mayBroadcast(join, side) || !looksSmall(weigh(join, side)))
    return undefined;
  const remedies = given(choice.strategy === "sort-merge" && hintOn(join, "SHUFFLE_HASH", side));
  return { code: "preserved-side", passed: weighed(join, side), type, remedies };
}

/** Before the run nothing shows which side is small, and the user may expect the wrong one to be broadcast. */
export function preservedUnsized(join: JudgedJoin): Found {
  const { type, choice } = join;
  const side = type === "LeftOuter" ? "left" : type === "RightOuter" ? "right" : undefined;
  if (!type || !side || !isShuffleJoin(choice.strategy) || join.phase === "settled" || join.rowChange) return undefined;
  return isBounded(weigh(join, side).bytes) ? undefined : { code: "preserved-side", passed: undefined, side, type };
}

export function extraShuffle(join: JudgedJoin): Found {
  const repartitioned = SIDES.find((each) => join[each].isHidden === true);
  const side = (repartitioned ?? needsOnly(join.verdict, "plan-rejected")) && undemoted(join);
  if (!side) return undefined;
  return {
    code: "extra-shuffle",
    passed: weighed(join, side),
    repartitioned,
    reliedOnBy: join.reliedOnBy?.name,
    remedies: given(hintOn(join, "BROADCAST", side)),
  };
}

const isRdd = ({ plan }: PlanEvidence, top: PlanNode | undefined): boolean => {
  const scan = soleScanUnder(top);
  // Delta Lake's copy of a MERGE's source keeps its size.
  return scan !== undefined && /^ ExistingRDD(?! mergeMaterializedSource)/.test(inlineText(plan, scan));
};

export function unknownSize(join: JudgedJoin, plan: PlanEvidence): Found {
  const side = passedOver(join).find((each) => {
    const { estimate, top } = join[each];
    const hasNoSize = isBounded(estimate.bytes) ? estimate.isPlaceholder : isRdd(plan, top);
    return mayBroadcast(join, each) && hasNoSize && !weigh(join, each).isMeasured;
  });
  if (!side) return undefined;
  const { isPlaceholder, bytes } = join[side].estimate;
  const remedies = [rewrite("give-size", side)];
  return { code: "unknown-size", side, placeholder: isPlaceholder ? bytes : undefined, remedies };
}

export function overThreshold(join: JudgedJoin): Found {
  const side = passedOver(join).find((each) => mayBroadcast(join, each));
  if (!side || join.verdict.step?.endsWith("-hint") || join[side].estimate.isPlaceholder) return undefined;
  const passed = weighed(join, side);
  const { bytes, limit, isMeasured } = passed;
  if (limit < 0 || (isBounded(bytes) ? bytes.min <= limit : isMeasured)) return undefined;
  const other = opposite(side);
  const isBuildable = sizeOf(join[side]).bytes.max <= join.environment.maxBuildSize;
  return {
    code: "over-threshold",
    passed,
    otherIs: !mayBroadcast(join, other) ? "barred" : isBounded(weigh(join, other).bytes) ? "weighed" : "unweighed",

    remedies: isBounded(bytes)
      ? given(isBuildable && hintOn(join, "BROADCAST", side), higherThreshold(join, passed, bytes.max))
      : [],
  };
}

/** For a join that no other reason fits: a side is small, but its demotion is no likelier than other causes. */
export function causeInDoubt(join: JudgedJoin): Found {
  const { step, alternatives } = join.verdict;
  const side = broadcastable(join).find((each) => join.verdict[each].possible.some(isDemoting));
  if (!side || step !== "sort-merge") return undefined;
  return {
    code: "unexplained-join",
    doubt: "maybe-demoted",
    passed: weighed(join, side),
    causes: alternatives,
    remedies: given(hintOn(join, "BROADCAST", side)),
  };
}
