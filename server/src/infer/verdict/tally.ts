// Sums up the worlds that could have produced the join.
import { RULE_HINTS, type RuleHint } from "../../../../shared/src/joins";
import type { StageFacts } from "../../../../shared/src/selection";
import type { Agreed, Confidence, SideVerdict } from "./model";

/** An answer is likely from this share of the weight. */
const LIKELY = 0.75;

/** The weight behind each answer to one question. */
export class Votes<Answer> {
  private readonly weights = new Map<Answer, number>();
  total = 0;

  add(answer: Answer, weight: number): void {
    this.weights.set(answer, this.weightOf(answer) + weight);
    this.total += weight;
  }

  get count(): number {
    return this.weights.size;
  }

  /** The heaviest first. `order` settles ties. */
  ranked(order: readonly Answer[] = [...this.weights.keys()]): Answer[] {
    return order.filter((answer) => this.weights.has(answer)).sort((a, b) => this.weightOf(b) - this.weightOf(a));
  }

  confidenceIn(answer: Answer | undefined): Confidence {
    if (answer === undefined) return "unknown";
    return this.count === 1 ? "certain" : this.weightOf(answer) >= LIKELY * this.total ? "likely" : "unknown";
  }

  private weightOf(answer: Answer): number {
    return this.weights.get(answer) ?? 0;
  }
}

/** The answers that worlds gave to a yes-or-no question. */
class Agreement {
  private mayBeYes = false;
  private mayBeNo = false;

  /** A world that does not say allows both. */
  add(answer: boolean | undefined): void {
    this.mayBeYes ||= answer !== false;
    this.mayBeNo ||= answer !== true;
  }

  get answer(): Agreed {
    return this.mayBeYes === this.mayBeNo ? undefined : this.mayBeYes;
  }
}

/** What only a replayed world tells of a side. */
interface Replayed {
  readonly cameInTime: boolean;
  readonly fits: boolean;
}

export class SideTally {
  readonly hints = new Votes<RuleHint>();
  private readonly cameInTime: Partial<Record<RuleHint, Agreement>> = {};
  private readonly mostlyEmpty = new Agreement();
  private readonly allSmall = new Agreement();
  private readonly fits = new Agreement();

  add(hint: RuleHint, weight: number, stage: StageFacts | undefined, replayed?: Replayed): void {
    this.hints.add(hint, weight);
    if (replayed) (this.cameInTime[hint] ??= new Agreement()).add(replayed.cameInTime);
    this.mostlyEmpty.add(stage?.mostlyEmpty);
    this.allSmall.add(stage?.allSmall);
    this.fits.add(replayed?.fits);
  }

  /** Without `mayGuess` there is nothing but priors, which name no favourite. */
  verdict(mayGuess: boolean, isSettled: boolean): SideVerdict {
    const possible = this.hints.ranked(RULE_HINTS);
    const [best] = possible;
    const confidence = mayGuess || possible.length === 1 ? this.hints.confidenceIn(best) : "unknown";
    const hint = best && confidence !== "unknown" ? best : null;
    const cameInTime = hint && isSettled ? this.cameInTime[hint]?.answer : undefined;
    return {
      hint,
      confidence,
      possible,
      applied: cameInTime === undefined ? "unknown" : cameInTime ? "yes" : "no",
      mostlyEmpty: this.mostlyEmpty.answer,
      allSmall: this.allSmall.answer,
      fits: this.fits.answer,
    };
  }
}
