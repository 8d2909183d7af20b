// What may have happened that the file does not show.
import type { Side, UserHint } from "../../../../shared/src/joins";
import { CUT_SHORT, LEFT_FIRST, NEVER, RIGHT_FIRST, TOGETHER, type Timeline } from "../../../../shared/src/replan";
import type { JoinEvidence } from "../evidence/joins";
import { awayFromCertain, chanceAllSmall, EVEN, type Chance } from "./chances";
import { staticChoiceOf } from "./questions";

const ANY_ORDER: readonly Timeline[] = [LEFT_FIRST, RIGHT_FIRST, TOGETHER];
export const ANY_COURSE: readonly Timeline[] = [...ANY_ORDER, ...CUT_SHORT];
const UNCHANGED: readonly Timeline[] = [NEVER];

/** A hint acts before the run, so only one that gives the first plan can be hiding. */
export function unseenHintsOn(join: JoinEvidence, side: Side): readonly UserHint[] {
  if (join.intent.hintsAre === "doubtful") return ["BROADCAST", "MERGE", "SHUFFLE_HASH"];
  const { strategy, buildSide } = staticChoiceOf(join);
  if (strategy === "sort-merge") return ["MERGE"];
  if (strategy === "cartesian") return ["SHUFFLE_REPLICATE_NL"];
  return buildSide !== null && buildSide !== side ? [] : [strategy === "shuffled-hash" ? "SHUFFLE_HASH" : "BROADCAST"];
}

/** The threshold's value is a guess too, so this chance stays further from 0 and 1 than other priors. */
const GUESSED_THRESHOLD_MARGIN = 0.15;

/** Whoever sets the local map threshold so that it works sets it to the advisory size or more. */
export function chanceAllSmallIfSet(join: JoinEvidence, side: Side): Chance {
  const { settings } = join.environment;
  const { stage } = join[side];
  const chance = stage ? chanceAllSmall(stage, false, { ...settings, localMapThreshold: settings.advisorySize }) : EVEN;
  return awayFromCertain(chance, GUESSED_THRESHOLD_MARGIN);
}

/** With a hidden repartition each new plan has one shuffle more, so none is adopted. */
export function futureTimelines({ left, right }: JoinEvidence): readonly Timeline[] {
  if (left.isHidden === true || right.isHidden === true) return UNCHANGED;
  return left.isHidden || right.isHidden ? [...ANY_ORDER, NEVER] : ANY_ORDER;
}

/** The courses that the run can have taken up to the plan shown. */
export function pastTimelines(join: JoinEvidence): readonly Timeline[] {
  if (join.phase === "static" || join.phase === "unrun") return UNCHANGED;
  return join.phase === "running" ? ANY_COURSE : futureTimelines(join);
}

/** Closer finishes than this can reach AQE in either order. */
const CLEAR_LEAD_MS = 100;

/** From the times on the stage lines. */
export function firstToFinish({ left, right }: JoinEvidence): Side | undefined {
  const [leftTime, rightTime] = [left.stage?.stated.finishedAtMs, right.stage?.stated.finishedAtMs];
  if (!leftTime || !rightTime) return undefined;
  return leftTime.max + CLEAR_LEAD_MS < rightTime.min
    ? "left"
    : rightTime.max + CLEAR_LEAD_MS < leftTime.min
      ? "right"
      : undefined;
}
