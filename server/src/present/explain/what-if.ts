import { isBroadcast, sameChoice, SIDES, type Choice } from "../../../../shared/src/joins";
import { SETTINGS } from "../../../../shared/src/settings";
import { isBounded } from "../../read/plan/statistics";
import { code, listed, sentences } from "../../text/quote";
import type { Join } from "../../infer/verdict/model";
import { predict, settingsAfter, whatIfOutcomes, whatIfSettings } from "../../infer/verdict/predict";
import { staticChoiceOf } from "../../infer/verdict/questions";
import { choiceName } from "../words/names";

/** The outcomes under the `what if` lines, where they differ from those of the same run again. */
export function changedOutcomes(join: Join): Choice[] | undefined {
  const outcomes = whatIfOutcomes(join);
  const asBefore = outcomes && predict(join, {});
  const isSame =
    outcomes?.length === asBefore?.length &&
    outcomes?.every((outcome) => asBefore?.some((old) => sameChoice(old, outcome)));
  return isSame ? undefined : outcomes;
}

function changesUnseenPlan(join: Join): boolean {
  const before = join.environment.settings;
  const after = settingsAfter(join, whatIfSettings(join));
  const hasEstimates = SIDES.every((side) => isBounded(join[side].estimate.bytes));
  const movesThreshold = isBroadcast(staticChoiceOf(join).strategy)
    ? after.staticThreshold < before.staticThreshold
    : after.staticThreshold > before.staticThreshold;
  return !hasEstimates && (movesThreshold || after.preferSortMerge !== before.preferSortMerge);
}

export function whatIfText(join: Join): string | undefined {
  const outcomes = changedOutcomes(join);
  const isUnseen = join.owner.annotations.whatIf.length > 0 && changesUnseenPlan(join);
  if (!outcomes && !isUnseen) return undefined;
  const settings = join.owner.annotations.whatIf.map(({ name, text }) =>
    code(`${SETTINGS[name].key.replace(/.*\./, "")}=${text}`),
  );
  return sentences(
    `**What if** ${listed(settings)}: ${outcomes ? `a ${listed(outcomes.map(choiceName), "or a")}` : "no change during the run"}.`,
    isUnseen && "The plan made before the run may change, from estimates that this file does not show.",
  );
}
