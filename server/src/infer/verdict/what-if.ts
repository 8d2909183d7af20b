// What a join would become under the plan's `what if` lines.
import { isBroadcast, sameChoice, SIDES, type Choice } from "../../../../shared/src/joins";
import type { SettingName, StatedSettings } from "../../../../shared/src/settings";
import { isBounded } from "../../read/plan/statistics";
import type { JudgedJoin } from "./model";
import { predict, settingsAfter } from "./predict";
import { staticChoiceOf } from "./questions";

export interface WhatIf {
  readonly settings: readonly { readonly name: SettingName; readonly text: string }[];
  /** Undefined where the join cannot be replayed. */
  readonly outcomes: readonly Choice[] | undefined;
  /** The outcomes differ from those of the same run again. */
  readonly isChanged: boolean;
  /** The plan made before the run may change, from estimates that the file does not show. */
  readonly mayChangeFirstPlan: boolean;
}

function mayChangeFirstPlan(join: JudgedJoin, changed: StatedSettings): boolean {
  const before = join.environment.settings;
  const after = settingsAfter(join, changed);
  const hasEstimates = SIDES.every((side) => isBounded(join[side].estimate.bytes));
  const movesThreshold = isBroadcast(staticChoiceOf(join).strategy)
    ? after.staticThreshold < before.staticThreshold
    : after.staticThreshold > before.staticThreshold;
  return !hasEstimates && (movesThreshold || after.preferSortMerge !== before.preferSortMerge);
}

const areSame = (a: readonly Choice[], b: readonly Choice[]): boolean =>
  a.length === b.length && a.every((choice) => b.some((other) => sameChoice(choice, other)));

export function whatIfOf(join: JudgedJoin): WhatIf | undefined {
  const { whatIf } = join.environment;
  if (whatIf.length === 0) return undefined;
  const settings = Object.fromEntries(whatIf.map(({ name, value }) => [name, value]));
  const outcomes = join.type && join.choice.strategy !== "unknown" ? predict(join, { settings }) : undefined;
  return {
    settings: whatIf.map(({ name, text }) => ({ name, text })),
    outcomes,
    isChanged: outcomes !== undefined && !areSame(outcomes, predict(join, {})),
    mayChangeFirstPlan: mayChangeFirstPlan(join, settings),
  };
}
