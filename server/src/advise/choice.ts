// Why the strategy that won did so, and the cases in which we cannot tell.
import { isBroadcast, SIDES } from "../../../shared/src/joins";
import { offerOnEitherSide } from "../edit/offers";
import { isBounded } from "../read/plan/statistics";
import { formatBytes } from "../text/quantities";
import { capitalised, code, listed, sentences } from "../text/quote";
import { LOCAL_MAP, PLAN_REJECTED } from "../infer/verdict/departures";
import type { Join } from "../infer/verdict/model";
import { predict } from "../infer/verdict/predict";
import { fits, weigh } from "../infer/verdict/weigh";
import { causesText, whatToState } from "../present/words/assumptions";
import { isDemoting, openConditions } from "../present/words/hints";
import { choiceName, sideName, sizeText, STRATEGY_NAMES } from "../present/words/names";
import type { Detector, Finding } from "./model";
import { demotionText } from "./not-broadcast";

export const unmatched: Detector = (join) => {
  const sides = SIDES.filter((side) => join[side].kind === "unmatched");
  if (sides.length === 0) return undefined;
  const text = join.node.tree.shapeLost
    ? "The tree's indentation was lost in the paste, so this join's inputs cannot be matched. Copy the plan again as plain text."
    : `The text does not show what feeds ${sides.length === 2 ? "either side" : `the ${sides[0]} side`}, so ${sides.length === 2 ? "its inputs" : "that input"} cannot be matched with a stage.`;
  return { code: "inputs-unmatched", text };
};

export const byVendor: Detector = (join) => {
  const { engine } = join.environment;
  if (!engine) return undefined;
  const outcomes = join.type && join.choice.strategy !== "unknown" ? predict(join, {}) : [];
  const answer =
    outcomes.length > 0 && outcomes.length <= 2 && SIDES.some((side) => isBounded(join[side].size.bytes))
      ? ` It would pick a ${listed(outcomes.map(choiceName), "or a")}.`
      : "";
  return {
    code: "join-choice",
    text: `${engine} chooses joins its own way, so this verdict is Apache Spark's.${answer}`,
  };
};

export const unexplained: Detector = (join) => {
  const { dropped, isUnexplained } = join.verdict;
  const strategy = STRATEGY_NAMES[join.choice.strategy];
  if (isUnexplained) {
    return {
      code: "unexplained-join",
      text: `By what this file states, Spark would not choose a ${strategy} here. Check that the settings, the query and the stage lines are those of this run.`,
    };
  }
  if (!dropped || dropped === PLAN_REJECTED || dropped === LOCAL_MAP) return undefined;
  const small = SIDES.find((side) => fits(join, side) && !isDemoting(join.verdict[side].hint));
  const puzzle =
    small && join.choice.strategy === "sort-merge"
      ? `${capitalised(sideName(join, small))} is only ${sizeText(weigh(join, small).bytes)}. `
      : "";
  return {
    code: "unexplained-join",
    text: `${puzzle}The defaults do not give a ${strategy} here; ${causesText(dropped)} would. ${whatToState(join, dropped)}`.trimEnd(),
  };
};

export const tooLate: Detector = (join) => {
  const side = join.choice.buildSide;
  if (
    !side ||
    !isBroadcast(join.choice.strategy) ||
    !isDemoting(join.verdict[side].hint) ||
    join.verdict[side].applied !== "no"
  )
    return undefined;
  return {
    code: "demoted-too-late",
    text: `${capitalised(sideName(join, side))} would be demoted, but was broadcast first: ${demotionText(join, side)}.`,
    offer: offerOnEitherSide(join, "MERGE"),
  };
};

export const notRun: Detector = (join) => {
  if (join.phase !== "unrun" && join.phase !== "running") return undefined;
  const [left, right] = SIDES.map((side) => listed(openConditions(join, side)));
  const conditions =
    left === right
      ? [left && `Each side is ${left}.`]
      : [left && `The left side is ${left}.`, right && `The right side is ${right}.`];
  if (!left && !right) return undefined;
  const state =
    join.phase === "unrun"
      ? "This plan has not run, so AQE can still change the join."
      : "This plan is still running, so AQE can still change the join.";
  const howTo =
    'For the final plan, call `collect()` and then `explain("formatted")` on the same DataFrame, or copy the details in the SQL tab.';
  return { code: "not-run", text: [state, ...conditions.filter(Boolean), howTo].join(" ") };
};

function winnerText(join: Join): string {
  const { choice, verdict, environment } = join;
  const side = choice.buildSide;
  if (choice.strategy === "unknown") return `Joinsight does not know how ${code(join.node.name)} is chosen.`;
  if (!verdict.step) return "The text does not show this join's type, so its choice cannot be replayed.";
  if (join.keys === "unhashable")
    return "Its keys are collated strings that cannot be hashed, which forces sort-merge despite any hint.";
  if (!side) {
    if (verdict.step.endsWith("-hint")) return "A hint in the query decides.";
    const lacksSizes = SIDES.some((each) => !isBounded(join[each].size.bytes));
    return sentences(
      "No side was broadcast: each was too large, demoted or not allowed.",
      lacksSizes ? '`explain("formatted")` on Spark 3.3 or later prints the sizes.' : undefined,
    );
  }
  const name = sideName(join, side);
  const { bytes, limit, isMeasured } = weigh(join, side);
  const limitText =
    environment.settings.localMapThreshold > 0 ? ` (${formatBytes(environment.settings.localMapThreshold)})` : "";
  switch (verdict.step) {
    case "broadcast-hint":
      return `A BROADCAST hint on ${name} decides, whatever its size.`;
    case "broadcast-by-size":
      return isBounded(bytes)
        ? `${capitalised(name)} is ${isMeasured ? "" : "an estimated "}${sizeText(bytes)}, within the broadcast threshold (${formatBytes(limit)}).`
        : `Spark ${isMeasured ? "measured" : "estimated"} ${name} within the broadcast threshold (${formatBytes(limit)})${join.intent.hintsAre === "shown" || isMeasured ? "" : ", unless a hint asked for it"}.`;
    case "hash-by-size":
      return `Sort-merge is not preferred, and ${name} is much the smaller side, so it is hashed.`;
    default:
      return join[side].userHint
        ? `The query's SHUFFLE_HASH hint on ${name} decides.`
        : `Every partition of ${name} is within the local map threshold${limitText}, so AQE hashes it and saves both sorts.`;
  }
}

export function winner(join: Join): Finding {
  const unstated =
    join.verdict.dropped === LOCAL_MAP && join.choice.strategy === "shuffled-hash"
      ? `The defaults never do that. ${whatToState(join, LOCAL_MAP)}`
      : "";
  return { code: "join-choice", text: sentences(winnerText(join), unstated) };
}
