// How a join came about: the planner's step, what AQE changed, and whether the order of stages mattered.
import type { Step } from "../../../../shared/src/planner";
import { listed, sentences } from "../../text/quote";
import type { JoinReport } from "../../report/model";
import { choiceName } from "../words/names";

const STEPS: Readonly<Record<Step, string>> = {
  "broadcast-hint": "planner step 1, a BROADCAST hint",
  "merge-hint": "planner step 2, a MERGE hint",
  "shuffle-hash-hint": "planner step 3, a SHUFFLE_HASH hint",
  "replicate-hint": "planner step 4, a SHUFFLE_REPLICATE_NL hint",
  "broadcast-by-size": "planner step 5, a side within the threshold",
  "hash-preferred": "planner step 6, a PREFER_SHUFFLE_HASH hint",
  "hash-by-size": "planner step 6, a much smaller side",
  "sort-merge": "planner step 7, the default",
  "null-aware": "the planner's special case for `NOT IN`",
  "last-resort": "the planner's last resort",
};

function stepText({ verdict: { step, stepConfidence } }: JoinReport): string | undefined {
  if (!step || stepConfidence === "unknown") return undefined;
  return `${stepConfidence === "likely" ? "Likely decided" : "Decided"} by ${STEPS[step]}.`;
}

function changeText({ initial }: JoinReport): string | undefined {
  if (!initial) return undefined;
  return initial.isChanged
    ? `AQE changed it from a ${choiceName(initial.choice)}.`
    : "AQE kept the Initial Plan's choice.";
}

function raceText({ verdict, otherOutcomes, firstToFinish: first }: JoinReport): string | undefined {
  if (otherOutcomes.length === 0) return undefined;
  return `It ${verdict.race === "yes" ? "hung" : "may have hung"} on which side finished first${first ? ` (here the ${first})` : ""}: another run can give a ${listed(otherOutcomes.slice(0, 2).map(choiceName), "or a")}.`;
}

export const courseText = (join: JoinReport): string => sentences(stepText(join), changeText(join), raceText(join));
