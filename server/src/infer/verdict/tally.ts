// Sums up the worlds that could have produced the join.
import { RULE_HINTS, type RuleHint, type Side } from "../../../../shared/src/joins";
import type { Step } from "../../../../shared/src/planner";
import type { StageFacts } from "../../../../shared/src/selection";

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

/** A hint is likely from this share of the weight. */
const LIKELY = 0.75;

/** Shared between verdicts: what a large file keeps in memory is what slows its analysis down. */
const ALONE = new Map<RuleHint | undefined, readonly RuleHint[]>(RULE_HINTS.map((hint) => [hint, [hint]]));

/** Bit 1: some world said no. Bit 2: some world said yes. */
type Seen = number;
const seen = (value: Agreed): Seen => (value === undefined ? 3 : value ? 2 : 1);
const agreed = (answers: Seen): Agreed => (answers === 1 || answers === 2 ? answers === 2 : undefined);

class SideTally {
  private readonly weights = [0, 0, 0, 0];
  private readonly inTime = [0, 0, 0, 0];
  private mostlyEmpty = 0;
  private allSmall = 0;
  private fits = 0;
  /** One bit for each possible hint. */
  hints = 0;

  /** `cameInTime` and `fits` are left out for a world that was not replayed. */
  add(hint: RuleHint, weight: number, stage: StageFacts | undefined, cameInTime?: boolean, fits?: boolean): void {
    const index = RULE_HINTS.indexOf(hint);
    this.weights[index] = (this.weights[index] ?? 0) + weight;
    if (cameInTime !== undefined) this.inTime[index] = (this.inTime[index] ?? 0) | seen(cameInTime);
    this.mostlyEmpty |= seen(stage?.mostlyEmpty);
    this.allSmall |= seen(stage?.allSmall);
    this.fits |= seen(fits);
    this.hints |= 1 << index;
  }

  /** Without `mayGuess` there is nothing but priors, which name no favourite. */
  verdict(mayGuess: boolean, isSettled: boolean): SideVerdict {
    const weightOf = (hint: RuleHint): number => this.weights[RULE_HINTS.indexOf(hint)] ?? 0;
    const found = RULE_HINTS.filter((hint) => weightOf(hint) > 0);
    const possible =
      (found.length === 1 ? ALONE.get(found[0]) : undefined) ?? found.toSorted((a, b) => weightOf(b) - weightOf(a));
    const best = possible[0] ?? "NONE";
    const total = this.weights.reduce((sum, weight) => sum + weight);
    const confidence =
      possible.length === 1 ? "certain" : mayGuess && weightOf(best) >= LIKELY * total ? "likely" : "unknown";
    const cameInTime =
      confidence !== "unknown" && isSettled ? agreed(this.inTime[RULE_HINTS.indexOf(best)] ?? 0) : undefined;
    return {
      hint: confidence === "unknown" ? null : best,
      confidence,
      possible,
      applied: cameInTime === undefined ? "unknown" : cameInTime ? "yes" : "no",
      mostlyEmpty: agreed(this.mostlyEmpty),
      allSmall: agreed(this.allSmall),
      fits: agreed(this.fits),
    };
  }
}

export class Tally implements Record<Side, SideTally> {
  readonly left = new SideTally();
  readonly right = new SideTally();
  /** The weight of the worlds that gave the join shown. */
  total = 0;
  /** Of that, the worlds in which another order of stages gives another join. */
  raced = 0;
  private readonly steps: { readonly step: Step; weight: number }[] = [];

  addStep(step: Step, weight: number): void {
    const known = this.steps.find((each) => each.step === step);
    if (known) known.weight += weight;
    else this.steps.push({ step, weight });
    this.total += weight;
  }

  possibleHints(): number {
    return this.left.hints | (this.right.hints << RULE_HINTS.length);
  }

  likeliestStep(): { step: Step | undefined; confidence: Confidence } {
    const [best, second] = this.steps.length > 1 ? this.steps.toSorted((a, b) => b.weight - a.weight) : this.steps;
    return {
      step: best?.step,
      confidence: best && !second ? "certain" : best && best.weight >= LIKELY * this.total ? "likely" : "unknown",
    };
  }
}
