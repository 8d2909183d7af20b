import type { Step } from "../../../shared/src/planner";
import type { Join } from "../infer/verdict/model";
import { HEADLINES, type Finding } from "./model";

const WINNERS: Partial<Record<Step, string>> = {
  "broadcast-hint": "A hint asks for the broadcast",
  "broadcast-by-size": "Within the broadcast threshold",
  "shuffle-hash-hint": "Hashed by a hint",
  "hash-preferred": "Small partitions, so hashed",
  "hash-by-size": "Much smaller side hashed",
  "sort-merge": "No side was broadcast",
};

/** A finding in a few words. */
export function headlineOf({ verdict, environment }: Join, { code }: Finding): string {
  if (code !== "join-choice") return HEADLINES[code];
  if (environment.engine) return `Chosen by ${environment.engine}`;
  const winner = verdict.step && verdict.stepConfidence !== "unknown" ? WINNERS[verdict.step] : undefined;
  return winner ? winner + (verdict.stepConfidence === "likely" ? " (likely)" : "") : HEADLINES[code];
}
