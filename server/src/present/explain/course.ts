// How a join came about: what AQE changed, and whether the order of stages mattered.
import { listed, sentences } from "../../text/quote";
import type { JoinReport } from "../../report/model";
import { choiceName } from "../words/names";

function changeText({ initial }: JoinReport): string | undefined {
  if (!initial) return undefined;
  return initial.isChanged
    ? `AQE changed it from a ${choiceName(initial.choice)}.`
    : "AQE kept the Initial Plan's choice.";
}

function raceText({ verdict, otherOutcomes, firstToFinish: first }: JoinReport): string | undefined {
  if (otherOutcomes.length === 0) return undefined;
  return `The outcome ${verdict.race === "yes" ? "depends" : "may depend"} on which side finishes first${first ? ` (here the ${first})` : ""}: another run can give a ${listed(otherOutcomes.slice(0, 2).map(choiceName), "or a")}.`;
}

export const courseText = (join: JoinReport): string => sentences(changeText(join), raceText(join));
