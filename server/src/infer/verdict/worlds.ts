// A world answers every open question. This lists the worlds that the evidence allows, in two halves: the facts that
// the rule reads, which the verdict is about, and the circumstances that then decide the join.
import type { BySide, JoinShape, Side, UserHint } from "../../../../shared/src/joins";
import type { JoinFacts, SideFacts } from "../../../../shared/src/replan";
import type { StageFacts } from "../../../../shared/src/selection";
import type { JoinEvidence } from "../evidence/joins";
import type { Chance } from "./chances";
import { NO_DEPARTURES, only, union, type Departure, type Departures } from "./departures";
import { chanceAllSmallIfSet, unseenHintsOn } from "./latitude";
import type { Questions } from "./questions";

export interface Weighted<T> {
  readonly value: T;
  readonly weight: number;
  /** The assumptions that must fail for this to be so. */
  readonly departures: Departures;
}

/** Undefined for a side that the rule does not see as a stage. */
export type Stages = BySide<StageFacts | undefined>;

/** The query has hints that we could not place: each kind may be on this side, at this weight against none. */
const UNPLACED_HINT = 0.2;

const weighted = <T>(value: T, weight = 1, departures = NO_DEPARTURES): Weighted<T> => ({ value, weight, departures });

/** `value`, which holds where all the `parts` do. */
function jointly<T>(value: T, ...parts: Weighted<unknown>[]): Weighted<T> {
  let [weight, departures] = [1, NO_DEPARTURES];
  for (const part of parts) {
    weight *= part.weight;
    departures = union(departures, part.departures);
  }
  return { value, weight, departures };
}

/** `departure`, if it is allowed, makes the impossible answer possible. */
function answers(chance: Chance, allowed = NO_DEPARTURES, departure?: Departure): Weighted<boolean>[] {
  if (chance > 0 && chance < 1) return [weighted(true, chance), weighted(false, 1 - chance)];
  const proven = weighted(chance === 1);
  return departure && allowed.has(departure) ? [proven, weighted(!proven.value, 1, only(departure))] : [proven];
}

export class Worlds {
  constructor(
    private readonly join: JoinEvidence,
    private readonly questions: Questions,
    /** False where the caller has replaced the query's hints. */
    private readonly mayHideHints = true,
  ) {}

  /** What the rule may have read from the two sides. */
  *stages(allowed: Departures): Generator<Weighted<Stages>> {
    const rights = this.stagesOn("right", allowed);
    for (const left of this.stagesOn("left", allowed))
      for (const right of rights) yield jointly({ left: left.value, right: right.value }, left, right);
  }

  /** The worlds in which the rule read these stages. */
  *around(stages: Stages, allowed: Departures): Generator<Weighted<JoinFacts>> {
    const rights = this.circumstancesOn("right", stages.right, allowed);
    const orders = this.orders();
    const shapes = this.shapes(allowed);
    for (const left of this.circumstancesOn("left", stages.left, allowed))
      for (const right of rights)
        for (const shape of shapes)
          for (const order of orders) {
            const { smaller, smallerShuffle } = order.value;
            const facts: JoinFacts = {
              shape: shape.value,
              left: left.value,
              right: right.value,
              smaller,
              smallerShuffle,
            };
            yield jointly(facts, left, right, order, shape);
          }
  }

  private orders(): Weighted<Pick<JoinFacts, "smaller" | "smallerShuffle">>[] {
    const { leftIsSmaller, leftShuffleIsSmaller } = this.questions;
    const sideIf = ({ value }: Weighted<boolean>): Side => (value ? "left" : "right");
    const found: Weighted<Pick<JoinFacts, "smaller" | "smallerShuffle">>[] = [];
    for (const size of answers(leftIsSmaller))
      for (const shuffle of leftShuffleIsSmaller === undefined ? [weighted(size.value)] : answers(leftShuffleIsSmaller))
        found.push(jointly({ smaller: sideIf(size), smallerShuffle: sideIf(shuffle) }, size, shuffle));
    return found;
  }

  private shapes(allowed: Departures): Weighted<JoinShape>[] {
    const { shapes } = this.questions;
    const assumed = shapes.map((shape) => weighted(shape));
    if (!allowed.has("version")) return assumed;
    const inOtherVersions = (shape: JoinShape): Weighted<JoinShape>[] =>
      this.join.environment.otherVersions.map((version) => weighted({ ...shape, version }, 1, only("version")));
    return assumed.concat(...shapes.map(inOtherVersions));
  }

  private stagesOn(side: Side, allowed: Departures): Weighted<StageFacts | undefined>[] {
    const asked = this.questions[side];
    const found: Weighted<StageFacts | undefined>[] = [];
    if (asked.isStage < 1) found.push(weighted(undefined, 1 - asked.isStage));
    else if (allowed.has("rule-excluded")) found.push(weighted(undefined, 1, only("rule-excluded")));
    if (asked.isStage === 0) return found;
    for (const empty of answers(asked.mostlyEmpty, allowed, "ratio"))
      for (const small of answers(asked.allSmall[empty.value ? "ifEmpty" : "ifFull"], allowed, "local-map")) {
        const odds = small.departures.size > 0 ? this.oddsOfAllSmall(side) : 1;
        const facts = { mostlyEmpty: empty.value, allSmall: small.value };
        found.push(jointly(facts, weighted(true, asked.isStage * odds), empty, small));
      }
    return found;
  }

  private oddsOfAllSmall(side: Side): number {
    const chance = chanceAllSmallIfSet(this.join, side);
    return chance / (1 - chance);
  }

  private hintsOn(side: Side, allowed: Departures): Weighted<UserHint | undefined>[] {
    const { userHint } = this.questions[side];
    const isExpected = this.join.intent.hintsAre === "doubtful";
    const written = weighted(userHint);
    if (userHint || !this.mayHideHints || !(isExpected || allowed.has("hidden-hint"))) return [written];
    const unseen = (hint: UserHint): Weighted<UserHint> =>
      isExpected ? weighted(hint, UNPLACED_HINT) : weighted(hint, 1, only("hidden-hint"));
    return [written, ...unseenHintsOn(this.join, side).map(unseen)];
  }

  private circumstancesOn(side: Side, stage: StageFacts | undefined, allowed: Departures): Weighted<SideFacts>[] {
    const { fitsBefore, fitsAfter, isStage, hashBySize, isSmallBelow } = this.questions[side];
    // Whatever the threshold, a side that went through its shuffle was not broadcast before the run.
    const wasShuffled = fitsBefore === 0 && isStage === 1;
    const befores = answers(fitsBefore, allowed, wasShuffled ? undefined : "threshold");
    const afters = fitsAfter === undefined ? undefined : answers(fitsAfter, allowed, "threshold");
    const bySizes = answers(hashBySize, allowed, "sort-not-preferred");
    const belows = answers(isSmallBelow);
    const found: Weighted<SideFacts>[] = [];
    for (const hint of this.hintsOn(side, allowed))
      for (const before of befores)
        for (const after of afters ?? [weighted(before.value)])
          for (const bySize of bySizes)
            for (const below of belows) {
              const facts = {
                userHint: hint.value,
                isBarred: this.join[side].isBarred,
                stage,
                fitsBefore: before.value,
                fitsAfter: after.value,
                hashBySize: bySize.value,
                isSmallBelow: below.value,
              };
              found.push(jointly(facts, hint, before, after, bySize, below));
            }
    return found;
  }
}
