// What a join would become: the same replay, with a setting or a hint changed.
import {
  bySide,
  isBroadcast,
  sameChoice,
  type BySide,
  type Choice,
  type Side,
  type UserHint,
} from "../../../../shared/src/joins";
import { NEVER, replay } from "../../../../shared/src/replan";
import { resolveSettings, type Settings, type StatedSettings } from "../../../../shared/src/settings";
import type { SideEvidence } from "../evidence/joins";
import { measure } from "../evidence/stages";
import { EVEN, type Chance } from "./chances";
import { only, SETTLED_BY, type Departure, type Departures } from "./departures";
import { ANY_COURSE, futureTimelines } from "./latitude";
import type { Agreed, JudgedJoin } from "./model";
import { questionsOf, staticChoiceOf, type SideQuestions } from "./questions";
import { Worlds } from "./worlds";

export interface Change {
  readonly settings?: StatedSettings;
  /** Takes the place of the user's hints on both sides. */
  readonly hints?: BySide<UserHint | undefined>;
}

const known = (agreed: Agreed, chance: Chance): Chance => (agreed === undefined ? chance : Number(agreed));

/** With another partition count only the size and the rows still hold. */
function repartitioned(side: SideEvidence, partitions: number): SideEvidence {
  const { stage } = side;
  return stage?.exchange?.origin === "planner"
    ? { ...side, stage: { ...stage, ...measure(stage, partitions, {}) } }
    : side;
}

/** A setting that the change states is no longer in doubt. */
function stillInDoubt(needed: readonly Departure[], changed: StatedSettings): Departures {
  return only(...needed.filter((departure) => !SETTLED_BY[departure]?.some((name) => changed[name] !== undefined)));
}

/** Keeps what the run proved wherever the change leaves the question as it was. */
function carriedOver(
  join: JudgedJoin,
  side: Side,
  asked: SideQuestions,
  after: Settings,
  change: Change,
): SideQuestions {
  const before = join.environment.settings;
  const same = (...names: (keyof Settings)[]): boolean => names.every((name) => before[name] === after[name]);
  const { mostlyEmpty, allSmall, fits } = join.verdict[side];
  const { kind, isReestimated } = join[side];
  const sameThresholds = same("adaptiveThreshold", "staticThreshold");
  const small = same("localMapThreshold", "advisorySize", "partitions", "conversion", "wideningFactor")
    ? allSmall
    : undefined;
  // A side that was broadcast, or streamed past a broadcast, may get a shuffle of its own.
  const mayGetStage = kind === "derived" && isBroadcast(join.choice.strategy) && !after.ruleExcluded;
  const mayFitEarly =
    isReestimated &&
    (after.staticThreshold > before.staticThreshold || after.adaptiveThreshold > before.adaptiveThreshold);
  return {
    ...asked,
    userHint: after.hintsDisabled ? undefined : (change.hints ?? join.intent.hints)[side],
    isStage: mayGetStage ? EVEN : asked.isStage,
    mostlyEmpty: known(same("ratio", "partitions", "ruleExcluded") ? mostlyEmpty : undefined, asked.mostlyEmpty),
    allSmall: { ifFull: known(small, asked.allSmall.ifFull), ifEmpty: known(small, asked.allSmall.ifEmpty) },
    fitsBefore: mayFitEarly && asked.fitsBefore === 0 ? EVEN : asked.fitsBefore,
    fitsAfter:
      mayGetStage && !sameThresholds
        ? EVEN
        : asked.fitsAfter === undefined
          ? undefined
          : known(sameThresholds ? fits : undefined, asked.fitsAfter),
  };
}

export function settingsAfter({ environment }: JudgedJoin, changed: StatedSettings = {}): Settings {
  return resolveSettings({ ...environment.stated, ...changed }, environment.version);
}

/** Every possible outcome, the most likely first. */
export function predict(join: JudgedJoin, change: Change): Choice[] {
  const changed = change.settings ?? {};
  const after = settingsAfter(join, changed);
  const isAdaptive =
    changed.adaptive === undefined
      ? join.phase !== "static"
      : changed.adaptive === 1 && join.environment.version >= 300;
  const isRepartitioned = after.partitions !== join.environment.settings.partitions;
  const evidence = isRepartitioned
    ? { ...join, ...bySide((side) => repartitioned(join[side], after.partitions)) }
    : join;
  const asked = questionsOf(evidence, after, isAdaptive);
  const sides = bySide((side) => carriedOver(join, side, asked[side], after, change));
  const doubts = stillInDoubt(join.verdict.needed, changed);
  const timelines = !isAdaptive ? [NEVER] : doubts.has("plan-rejected") ? ANY_COURSE : futureTimelines(join);
  const leftIsSmaller = isBroadcast(staticChoiceOf(join).strategy) && change.hints ? EVEN : asked.leftIsSmaller;

  const outcomes: { choice: Choice; weight: number }[] = [];
  const worlds = new Worlds(join, { ...asked, ...sides, leftIsSmaller }, !change.hints);
  for (const stages of worlds.stages(doubts)) {
    for (const { value: facts, weight: share } of worlds.around(stages.value, doubts)) {
      for (const timeline of timelines) {
        const { strategy, buildSide } = replay(facts, timeline).decision;
        const outcome = outcomes.find(({ choice }) => sameChoice(choice, { strategy, buildSide }));
        if (outcome) outcome.weight += stages.weight * share;
        else outcomes.push({ choice: { strategy, buildSide }, weight: stages.weight * share });
      }
    }
  }
  return outcomes.sort((a, b) => b.weight - a.weight).map(({ choice }) => choice);
}

/** The joins that another run could give, where the order of stages decided this one. */
export function otherOutcomes(join: JudgedJoin): Choice[] {
  return join.verdict.race === "no" ? [] : predict(join, {}).filter((outcome) => !sameChoice(outcome, join.choice));
}
