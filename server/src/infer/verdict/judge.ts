// Runs the exact rule on every world, and keeps those that could have produced the join that the plan shows.
import { bySide, opposite, SIDES, type Side } from "../../../../shared/src/joins";
import type { Step } from "../../../../shared/src/planner";
import {
  CUT_SHORT,
  NEVER,
  replay,
  ruleHint,
  type JoinFacts,
  type Outcome,
  type Timeline,
} from "../../../../shared/src/replan";
import { selectHint } from "../../../../shared/src/selection";
import { NEWEST_VERIFIED_VERSION } from "../../../../shared/src/version";
import { isBounded } from "../../read/plan/statistics";
import type { JoinEvidence } from "../evidence/joins";
import {
  EXCUSES,
  inOrder,
  NO_DEPARTURES,
  oddsOf,
  only,
  openDepartures,
  union,
  type Departure,
  type Departures,
} from "./departures";
import { firstToFinish, pastTimelines } from "./latitude";
import type { JudgedJoin, SideVerdict, Verdict } from "./model";
import { questionsOf, type Questions } from "./questions";
import { SideTally, Votes } from "./tally";
import { Worlds, type Stages, type Weighted } from "./worlds";

/** A hint that we could not place would keep the rule off a side: about half as likely as not. */
const SILENCED_BY_HINT = 0.5;

const isReplayable = ({ type, choice, environment, left, right }: JoinEvidence): boolean =>
  type !== null &&
  choice.strategy !== "unknown" &&
  !environment.engine &&
  left.kind !== "unmatched" &&
  right.kind !== "unmatched";

class Judge {
  private readonly questions: Questions;
  private readonly worlds: Worlds;
  private readonly timelines: readonly Timeline[];
  /** The side that cannot have finished first. */
  private readonly laggard: Side | undefined;
  private readonly open: readonly Departure[];
  private readonly sides = bySide(() => new SideTally());
  /** Holds the worlds that gave the join shown, and no others. */
  private readonly steps = new Votes<Step>();
  /** For those worlds: does another order of stages give another join? */
  private readonly races = new Set<boolean>();
  /** Stage facts that the join shown contradicts, unless there is an excuse. */
  private readonly ruledOut: Weighted<Stages>[] = [];

  /** `granted` are the departures that another join of the plan has proved. */
  constructor(
    private readonly join: JoinEvidence,
    private readonly granted: Departures,
  ) {
    this.questions = questionsOf(join, join.environment.settings);
    this.worlds = new Worlds(join, this.questions);
    this.timelines = pastTimelines(join);
    const first = firstToFinish(join);
    this.laggard = first && opposite(first);
    this.open = openDepartures(join);
  }

  verdict(): Verdict {
    const { join, granted, steps, races } = this;
    const needed = isReplayable(join) ? this.explain() : granted;
    const isExplained = steps.count > 0;
    if (!isExplained) for (const stages of this.worlds.stages(granted)) this.countUnreplayed(stages, 1);
    const alternatives = isExplained ? this.countExcused(needed) : NO_DEPARTURES;

    const isSettled = join.phase === "settled" && isExplained;
    const hasEvidence = SIDES.some((side) => this.hasNumbers(side)) || (isSettled && this.ruledOut.length > 0);
    const { left, right } = bySide((side): SideVerdict => {
      const verdict = this.sides[side].verdict(hasEvidence && join[side].kind === "stage", isSettled);
      const isUnverified = join.environment.version > NEWEST_VERIFIED_VERSION && verdict.confidence === "certain";
      return isUnverified ? { ...verdict, confidence: "likely" } : verdict;
    });
    const [step] = steps.ranked();
    return {
      left,
      right,
      step,
      stepConfidence: steps.confidenceIn(step),
      race: !isSettled || !races.has(true) ? "no" : races.has(false) ? "maybe" : "yes",
      needed: inOrder(needed),
      alternatives: inOrder(alternatives),
      isUnexplained: isReplayable(join) && !isExplained,
    };
  }

  /** Counts the worlds that fit the assumptions or, failing those, the fewest departures. Returns the departures. */
  private explain(): Departures {
    this.countFitting(this.granted);
    const explanations = this.steps.count === 0 ? this.simplestExplanations() : [];
    for (const explanation of explanations) this.countFitting(union(this.granted, explanation));
    return explanations.reduce(union, this.granted);
  }

  /** Each departure that explains the join by itself; failing that, each pair; failing that, all at once. */
  private simplestExplanations(): Departures[] {
    const explains = (departures: Departures): boolean => {
      const allowed = union(this.granted, departures);
      return [...this.worlds.stages(allowed)].some(({ value }) => this.canFit(value, allowed));
    };
    const open = this.open.filter((departure) => !this.granted.has(departure));
    const alone = open.map((departure) => only(departure)).filter(explains);
    if (alone.length > 0) return alone;
    const pairs = open.flatMap((first, at) => open.slice(at + 1).map((second) => only(first, second))).filter(explains);
    return pairs.length > 0 ? pairs : [only(...this.open)].filter(explains);
  }

  private hasNumbers(side: Side): boolean {
    const { size, stage } = this.join[side];
    return isBounded(size.rows) || isBounded(size.bytes) || stage?.stated.nonEmptyPartitions !== undefined;
  }

  /** The first plan is evidence too: an unseen hint or setting would have shaped it. */
  private givesFirstPlan({ value: facts, departures }: Weighted<JoinFacts>): boolean {
    const { initial } = this.join;
    if (departures.size === 0 || !initial || facts.left.hashBySize || facts.right.hashBySize) return true;
    return replay(facts, NEVER).decision.strategy === initial.choice.strategy;
  }

  private isShown({ decision }: Outcome): boolean {
    const { strategy, buildSide } = this.join.choice;
    return decision.strategy === strategy && (buildSide === null || decision.buildSide === buildSide);
  }

  /** The ways in which a world can have ended in the join shown, and whether it could have ended otherwise. */
  private endingsOf(facts: JoinFacts, allowed: Departures): { outcomes: Outcome[]; isRace: boolean } {
    const mayBeCutShort = allowed.has("plan-rejected");
    const outcomes: Outcome[] = [];
    let isRace = false;
    for (const timeline of mayBeCutShort ? [...this.timelines, ...CUT_SHORT] : this.timelines) {
      const outcome = replay(facts, timeline);
      if (!this.isShown(outcome)) isRace = !mayBeCutShort;
      else if (!this.laggard || timeline[0] !== this.laggard) outcomes.push(outcome);
    }
    return { outcomes, isRace };
  }

  private canFit(stages: Stages, allowed: Departures): boolean {
    for (const world of this.worlds.around(stages, allowed))
      if (this.givesFirstPlan(world) && this.endingsOf(world.value, allowed).outcomes.length > 0) return true;
    return false;
  }

  private countFitting(allowed: Departures): void {
    const rejection = allowed.has("plan-rejected") ? only("plan-rejected") : NO_DEPARTURES;
    for (const stages of this.worlds.stages(allowed)) {
      let fits = false;
      for (const world of this.worlds.around(stages.value, allowed)) {
        if (!this.givesFirstPlan(world)) continue;
        const departures = union(union(stages.departures, world.departures), rejection);
        const { outcomes, isRace } = this.endingsOf(world.value, allowed);
        for (const outcome of outcomes) {
          this.count(world.value, outcome, stages.weight * world.weight * oddsOf(departures));
          this.races.add(isRace);
          fits = true;
        }
      }
      if (!fits) this.ruledOut.push(stages);
    }
  }

  private count(facts: JoinFacts, outcome: Outcome, weight: number): void {
    this.steps.add(outcome.decision.step, weight);
    for (const side of SIDES) {
      const hint = ruleHint(facts, side);
      const { stage, fitsAfter } = facts[side];
      this.sides[side].add(hint, weight, stage, { cameInTime: outcome[side] === hint, fits: fitsAfter });
    }
  }

  /** Counts the hints that follow from these stages under the assumptions, whatever join they would give. */
  private countUnreplayed({ value: stages, weight, departures }: Weighted<Stages>, odds: number): void {
    const share = weight * odds * oddsOf(departures) * this.timelines.length;
    const { join } = this;
    for (const side of SIDES) {
      for (const shape of this.questions.shapes) {
        const hint =
          join[side].userHint || join[side].isBarred
            ? "NONE"
            : selectHint(shape, side, stages[side], stages[opposite(side)]);
        this.sides[side].add(hint, share, stages[side]);
      }
      if (join.intent.hintsAre === "doubtful") this.sides[side].add("NONE", share * SILENCED_BY_HINT, stages[side]);
    }
  }

  /** A world is ruled out only on what the file states. Returns the excuses that, each by itself, add a hint. */
  private countExcused(needed: Departures): Departures {
    const excuses = this.open.filter((departure) => EXCUSES.has(departure));
    if (excuses.length === 0 || this.ruledOut.length === 0) return NO_DEPARTURES;
    const possibleHints = (): number => this.sides.left.hints.count + this.sides.right.hints.count;
    const assumed = possibleHints();
    const anyExcuse = union(needed, only(...excuses));
    // An excuse on top of a departure that is needed anyway is as far-fetched as all excuses at once.
    const onTop = oddsOf(needed) < 1 ? oddsOf(EXCUSES) : 1;
    let alternatives = NO_DEPARTURES;
    for (const stages of this.ruledOut) {
      if (!this.canFit(stages.value, anyExcuse)) continue;
      const alone = excuses.map((excuse) => only(excuse)).filter((excuse) => this.canFit(stages.value, excuse));
      const odds = alone.reduce((sum, excuse) => sum + oddsOf(excuse), 0) || oddsOf(EXCUSES);
      this.countUnreplayed(stages, odds * onTop);
      if (possibleHints() > assumed) alternatives = alone.reduce(union, alternatives);
    }
    return alternatives;
  }
}

export function judgeJoins(joins: readonly JoinEvidence[]): JudgedJoin[] {
  const verdictOn = (join: JoinEvidence, granted: Departures): Verdict => new Judge(join, granted).verdict();
  const needsLocalMap = ({ verdict }: JudgedJoin): boolean => verdict.needed.includes("local-map");
  const alone = joins.map((join) => ({ verdict: verdictOn(join, NO_DEPARTURES), ...join }));
  // One join that gives the local map threshold away gives it away for the whole run.
  if (!alone.some(needsLocalMap)) return alone;
  return alone.map((join) => (needsLocalMap(join) ? join : { ...join, verdict: verdictOn(join, only("local-map")) }));
}
