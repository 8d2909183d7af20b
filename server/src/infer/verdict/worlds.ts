// A world answers every open question. This lists the worlds that the evidence allows, in two halves: the facts that
// the rule reads, which the verdict is about, and the circumstances that then decide the join.
import type { BySide, JoinShape, Side, UserHint } from "../../../../shared/src/joins";
import type { JoinFacts, SideFacts } from "../../../../shared/src/replan";
import type { StageFacts } from "../../../../shared/src/selection";
import type { JoinEvidence } from "../evidence/joins";
import type { Chance } from "./chances";
import {
  HIDDEN_HINT,
  LOCAL_MAP,
  RATIO,
  RULE_EXCLUDED,
  SORT_NOT_PREFERRED,
  THRESHOLD,
  VERSION,
  type Departures,
} from "./departures";
import { chanceAllSmallIfSet, unseenHintsOn } from "./latitude";
import type { Questions, SideQuestions } from "./questions";

export interface Weighted<T> {
  readonly value: T;
  readonly weight: number;
  /** The assumptions that must fail for this to be so. */
  readonly departures: Departures;
}

/** Undefined for a side that the rule does not see as a stage. */
export type Stages = BySide<StageFacts | undefined>;

const weighted = <T>(value: T, weight = 1, departures = 0): Weighted<T> => ({ value, weight, departures });
const YES = [weighted(true)];
const NO = [weighted(false)];

/** `departure`, if it is allowed, makes the impossible answer possible. */
function answers(chance: Chance, departure: Departures): readonly Weighted<boolean>[] {
  if (chance > 0 && chance < 1) return [weighted(true, chance), weighted(false, 1 - chance)];
  const proven = chance === 1 ? YES : NO;
  return departure ? [...proven, weighted(chance === 0, 1, departure)] : proven;
}

export class Worlds {
  constructor(
    private readonly join: JoinEvidence,
    private readonly questions: Questions,
    /** False where the caller has replaced the query's hints. */
    private readonly mayHideHints = true,
  ) {}

  stages(allowed: Departures): Weighted<Stages>[] {
    const all: Weighted<Stages>[] = [];
    const rights = this.stagesOn("right", allowed);
    for (const left of this.stagesOn("left", allowed)) {
      for (const right of rights)
        all.push(
          weighted(
            { left: left.value, right: right.value },
            left.weight * right.weight,
            left.departures | right.departures,
          ),
        );
    }
    return all;
  }

  /** Visits the worlds with these stages until `visit` returns true, and says whether it did. */
  some(
    stages: Stages,
    allowed: Departures,
    visit: (facts: JoinFacts, weight: number, departures: Departures) => boolean,
  ): boolean {
    const rights = this.circumstancesOn("right", stages.right, allowed);
    const smaller = answers(this.questions.leftIsSmaller, 0);
    const shapes = this.shapes(allowed);
    for (const left of this.circumstancesOn("left", stages.left, allowed)) {
      for (const right of rights) {
        for (const shape of shapes) {
          for (const order of smaller) {
            const facts: JoinFacts = {
              shape: shape.value,
              left: left.value,
              right: right.value,
              smaller: order.value ? "left" : "right",
            };
            if (
              visit(
                facts,
                left.weight * right.weight * order.weight,
                left.departures | right.departures | shape.departures,
              )
            )
              return true;
          }
        }
      }
    }
    return false;
  }

  private shapes(allowed: Departures): Weighted<JoinShape>[] {
    const shapes = this.questions.shapes.map((shape) => weighted(shape));
    if (!(allowed & VERSION)) return shapes;
    const { rivalVersions } = this.join.environment;
    return [
      ...shapes,
      ...shapes.flatMap(({ value }) => rivalVersions.map((version) => weighted({ ...value, version }, 1, VERSION))),
    ];
  }

  private stagesOn(side: Side, allowed: Departures): Weighted<StageFacts | undefined>[] {
    const asked = this.questions[side];
    const found: Weighted<StageFacts | undefined>[] = [];
    if (asked.isStage < 1) found.push(weighted(undefined, 1 - asked.isStage));
    else if (allowed & RULE_EXCLUDED) found.push(weighted(undefined, 1, RULE_EXCLUDED));
    if (asked.isStage === 0) return found;
    for (const empty of answers(asked.mostlyEmpty, allowed & RATIO)) {
      for (const small of answers(asked.allSmall[empty.value ? 1 : 0], allowed & LOCAL_MAP)) {
        const ifSet = small.departures ? chanceAllSmallIfSet(this.join, side) : 0.5;
        const weight = (asked.isStage * empty.weight * small.weight * ifSet) / (1 - ifSet);
        found.push(
          weighted({ mostlyEmpty: empty.value, allSmall: small.value }, weight, empty.departures | small.departures),
        );
      }
    }
    return found;
  }

  private hintsOn(side: Side, { userHint }: SideQuestions, allowed: Departures): Weighted<UserHint | undefined>[] {
    const isExpected = this.join.intent.hintsAre === "doubtful";
    const written = weighted(userHint);
    if (userHint || !this.mayHideHints || !(isExpected || allowed & HIDDEN_HINT)) return [written];
    return [
      written,
      ...unseenHintsOn(this.join, side).map((hint) =>
        isExpected ? weighted(hint, 0.2) : weighted(hint, 1, HIDDEN_HINT),
      ),
    ];
  }

  private circumstancesOn(side: Side, stage: StageFacts | undefined, allowed: Departures): Weighted<SideFacts>[] {
    const asked = this.questions[side];
    const found: Weighted<SideFacts>[] = [];
    // Whatever the threshold, a side that went through its shuffle was not broadcast before the run.
    const wasShuffled = asked.fitsBefore === 0 && asked.isStage === 1;
    for (const hint of this.hintsOn(side, asked, allowed)) {
      for (const before of answers(asked.fitsBefore, wasShuffled ? 0 : allowed & THRESHOLD)) {
        for (const after of asked.fitsAfter === undefined
          ? before.value
            ? YES
            : NO
          : answers(asked.fitsAfter, allowed & THRESHOLD)) {
          for (const hashed of answers(asked.hashBySize, allowed & SORT_NOT_PREFERRED)) {
            const facts = {
              userHint: hint.value,
              stage,
              fitsBefore: before.value,
              fitsAfter: after.value,
              hashBySize: hashed.value,
            };
            const weight = hint.weight * before.weight * after.weight * hashed.weight;
            found.push(
              weighted(facts, weight, hint.departures | before.departures | after.departures | hashed.departures),
            );
          }
        }
      }
    }
    return found;
  }
}
