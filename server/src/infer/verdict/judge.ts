// Runs the exact rule on every world, and keeps those that could have produced the join that the plan shows.
import { opposite, type BySide, type Choice, type Side } from "../../../../shared/src/joins";
import type { Step } from "../../../../shared/src/planner";
import { CUT_SHORT, NEVER, replay, ruleHint, type JoinFacts, type Timeline } from "../../../../shared/src/replan";
import { selectHint } from "../../../../shared/src/selection";
import type { JoinEvidence } from "../evidence/joins";
import { isBounded } from "../../read/plan/statistics";
import { EXCUSES, LOCAL_MAP, oddsOf, openDepartures, PLAN_REJECTED, singly, type Departures } from "./departures";
import { firstToFinish, pastTimelines } from "./latitude";
import { questionsOf, type Questions } from "./questions";
import { Tally, type Confidence, type SideVerdict } from "./tally";
import { Worlds, type Stages, type Weighted } from "./worlds";

export interface Verdict extends BySide<SideVerdict> {
  /** The step of the planner's ladder that most likely decided. Undefined where we cannot replay the choice. */
  readonly step: Step | undefined;
  readonly stepConfidence: Confidence;
  /** Whether another order of stages would have given another join. */
  readonly race: "yes" | "maybe" | "no";
  /** Assumptions of which at least one is wrong, since no world fits them all. */
  readonly dropped: Departures;
  /** Unstated things that would give the same plan, and so keep an inference from being certain. */
  readonly rivals: Departures;
  /** Nothing that the file leaves open explains the join. */
  readonly isUnexplained: boolean;
}

const matches = (decided: Choice, shown: Choice): boolean =>
  decided.strategy === shown.strategy && (shown.buildSide === null || decided.buildSide === shown.buildSide);

class Judge {
  private readonly questions: Questions;
  private readonly worlds: Worlds;
  private readonly timelines: readonly Timeline[];
  /** The side that cannot have finished first. */
  private readonly laggard: Side | undefined;
  private readonly open: Departures;
  private readonly tally = new Tally();
  /** Stage facts that the join shown contradicts, unless there is an excuse. */
  private readonly ruledOut: Weighted<Stages>[] = [];

  /** `granted` are the assumptions that another join of the plan has disproved. */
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
    const { join, granted, tally } = this;
    const isReplayable =
      join.type !== null &&
      join.choice.strategy !== "unknown" &&
      !join.environment.engine &&
      join.left.kind !== "unmatched" &&
      join.right.kind !== "unmatched";
    let dropped = granted;
    if (isReplayable) this.countFitting(granted);
    for (const explanation of isReplayable && tally.total === 0 ? this.simplestExplanations() : []) {
      dropped |= explanation;
      this.countFitting(granted | explanation);
    }
    const isExplained = tally.total > 0;
    if (!isExplained) for (const stages of this.worlds.stages(granted)) this.countUnreplayed(stages, 1);
    const rivals = isExplained ? this.countExcused(dropped) : 0;

    const isSettled = join.phase === "settled" && isExplained;
    const hasEvidence = this.hasNumbers("left") || this.hasNumbers("right") || (isSettled && this.ruledOut.length > 0);
    const { step, confidence } = tally.likeliestStep();
    return {
      left: tally.left.verdict(hasEvidence && join.left.kind === "stage", isSettled),
      right: tally.right.verdict(hasEvidence && join.right.kind === "stage", isSettled),
      step,
      stepConfidence: confidence,
      race: !isSettled || tally.raced === 0 ? "no" : tally.raced > 0.999999 * tally.total ? "yes" : "maybe",
      dropped,
      rivals,
      isUnexplained: isReplayable && !isExplained,
    };
  }

  private hasNumbers(side: Side): boolean {
    const { size, stage } = this.join[side];
    return isBounded(size.rows) || isBounded(size.bytes) || stage?.stated.nonEmptyPartitions !== undefined;
  }

  private canHaveHappened(timeline: Timeline): boolean {
    return !this.laggard || timeline[0] !== this.laggard;
  }

  private timelinesWith(allowed: Departures): readonly Timeline[] {
    return allowed & PLAN_REJECTED ? [...this.timelines, ...CUT_SHORT] : this.timelines;
  }

  /** The first plan is evidence too: an unseen hint or setting would have shaped it. */
  private givesFirstPlan(facts: JoinFacts, departures: Departures): boolean {
    const { initial } = this.join;
    return (
      departures === 0 ||
      !initial ||
      facts.left.hashBySize ||
      facts.right.hashBySize ||
      replay(facts, NEVER).decision.strategy === initial.choice.strategy
    );
  }

  private canFit(stages: Stages, allowed: Departures): boolean {
    const timelines = this.timelinesWith(allowed);
    return this.worlds.some(
      stages,
      allowed,
      (facts, _, departures) =>
        timelines.some(
          (timeline) => this.canHaveHappened(timeline) && matches(replay(facts, timeline).decision, this.join.choice),
        ) && this.givesFirstPlan(facts, departures),
    );
  }

  private countFitting(allowed: Departures): void {
    const { tally, join } = this;
    const timelines = this.timelinesWith(allowed);
    for (const stages of this.worlds.stages(allowed)) {
      const before = tally.total;
      this.worlds.some(stages.value, allowed, (facts, weight, departures) => {
        if (!this.givesFirstPlan(facts, departures)) return false;
        const share =
          stages.weight * weight * oddsOf((stages.departures | departures | (allowed & PLAN_REJECTED)) & ~LOCAL_MAP);
        const [left, right] = [ruleHint(facts, "left"), ruleHint(facts, "right")];
        const earlier = tally.total;
        let fitting = 0;
        for (const timeline of timelines) {
          const outcome = replay(facts, timeline);
          if (!matches(outcome.decision, join.choice)) continue;
          fitting++;
          if (!this.canHaveHappened(timeline)) continue;
          tally.left.add(left, share, facts.left.stage, outcome.left === left, facts.left.fitsAfter);
          tally.right.add(right, share, facts.right.stage, outcome.right === right, facts.right.fitsAfter);
          tally.addStep(outcome.decision.step, share);
        }
        if (fitting < this.timelines.length && !(allowed & PLAN_REJECTED)) tally.raced += tally.total - earlier;
        return false;
      });
      if (tally.total === before) this.ruledOut.push(stages);
    }
  }

  /** Counts the hints that follow from these stages under the assumptions, whatever join they would give. */
  private countUnreplayed({ value: stages, weight, departures }: Weighted<Stages>, odds: number): void {
    const share = weight * odds * oddsOf(departures & ~LOCAL_MAP) * this.timelines.length;
    const { join, tally } = this;
    for (const shape of this.questions.shapes) {
      tally.left.add(
        join.left.userHint ? "NONE" : selectHint(shape, "left", stages.left, stages.right),
        share,
        stages.left,
      );
      tally.right.add(
        join.right.userHint ? "NONE" : selectHint(shape, "right", stages.right, stages.left),
        share,
        stages.right,
      );
    }
    if (join.intent.hintsAre !== "doubtful") return;
    tally.left.add("NONE", share / 2, stages.left);
    tally.right.add("NONE", share / 2, stages.right);
  }

  /** A world is ruled out only on what the file states. Returns the excuses that, each by itself, add a hint. */
  private countExcused(dropped: Departures): Departures {
    const { tally } = this;
    const excuses = this.open & EXCUSES;
    const assumed = tally.possibleHints();
    let rivals = 0;
    for (const stages of excuses ? this.ruledOut : []) {
      if (!this.canFit(stages.value, dropped | excuses)) continue;
      const alone = singly(excuses).filter((excuse) => this.canFit(stages.value, excuse));
      const odds = alone.reduce((sum, excuse) => sum + oddsOf(excuse), 0) || oddsOf(EXCUSES);
      this.countUnreplayed(stages, odds * (dropped & ~LOCAL_MAP ? oddsOf(EXCUSES) : 1));
      if (tally.possibleHints() !== assumed) rivals |= alone.reduce((all, excuse) => all | excuse, 0);
    }
    return rivals;
  }

  /** Each departure that explains the join by itself; failing that, each pair; failing that, all at once. */
  private simplestExplanations(): Departures[] {
    const explains = (departures: Departures): boolean =>
      this.worlds.stages(this.granted | departures).some(({ value }) => this.canFit(value, this.granted | departures));
    const singles = singly(this.open & ~this.granted);
    const alone = singles.filter(explains);
    if (alone.length > 0) return alone;
    const pairs = singles
      .flatMap((first) => singles.filter((second) => second > first).map((second) => first | second))
      .filter(explains);
    return pairs.length > 0 ? pairs : [this.open].filter(explains);
  }
}

export function judgeJoins(joins: readonly JoinEvidence[]): Verdict[] {
  const verdicts = joins.map((join) => new Judge(join, 0).verdict());
  // One join that gives the local map threshold away gives it away for the whole run.
  if (!verdicts.some(({ dropped }) => dropped & LOCAL_MAP)) return verdicts;
  return verdicts.map((verdict, index) =>
    verdict.dropped & LOCAL_MAP ? verdict : new Judge(joins[index] as JoinEvidence, LOCAL_MAP).verdict(),
  );
}
