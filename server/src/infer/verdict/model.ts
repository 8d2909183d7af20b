import type { BySide, RuleHint } from "../../../../shared/src/joins";
import type { Step } from "../../../../shared/src/planner";
import type { JoinEvidence } from "../evidence/joins";
import type { Departure } from "./departures";

export type Confidence = "certain" | "likely" | "unknown";

/** The answer that every remaining world gives, or undefined where they differ. */
export type Agreed = boolean | undefined;

export interface SideVerdict {
  /** Null when unknown. */
  readonly hint: RuleHint | null;
  readonly confidence: Confidence;
  /** The most likely first. */
  readonly possible: readonly RuleHint[];
  readonly applied: "yes" | "no" | "unknown";
  readonly mostlyEmpty: Agreed;
  readonly allSmall: Agreed;
  readonly fits: Agreed;
}

export interface Verdict extends BySide<SideVerdict> {
  /** The step of the planner's ladder that most likely decided. Undefined where we cannot replay the choice. */
  readonly step: Step | undefined;
  readonly stepConfidence: Confidence;
  /** Whether another order of stages would have given another join. */
  readonly race: "yes" | "maybe" | "no";
  /** At least one of these holds, since no world fits the assumptions. */
  readonly needed: readonly Departure[];
  /** Each of these would give the same plan with other hints, and so keeps an inference from being certain. */
  readonly alternatives: readonly Departure[];
  /** Nothing that the file leaves open explains the join. */
  readonly isUnexplained: boolean;
}

/** A join that ran or will run, with the verdict on it. */
export interface JudgedJoin extends JoinEvidence {
  readonly verdict: Verdict;
}

export const isDemoting = (hint: RuleHint | null): boolean => hint === "NO_BROADCAST_HASH" || hint === "SHUFFLE_HASH";
export const addsHint = ({ hint }: SideVerdict): boolean => hint !== null && hint !== "NONE";
export const needsOnly = ({ needed }: Verdict, departure: Departure): boolean =>
  needed.length === 1 && needed[0] === departure;
