import type { Choice } from "../../../../shared/src/joins";
import type { JoinReport } from "../../report/model";
import { code, listed, sentences } from "../../text/quote";
import { shortKey } from "../words/assumptions";
import { choiceName } from "../words/names";

/** The outcomes under the `what if` lines, where they differ from those of the same run again. */
export const changedOutcomes = ({ whatIf }: JoinReport): readonly Choice[] | undefined =>
  whatIf?.isChanged ? whatIf.outcomes : undefined;

export function whatIfText(join: JoinReport): string | undefined {
  const { whatIf } = join;
  const outcomes = changedOutcomes(join);
  if (!whatIf || !(outcomes ?? whatIf.mayChangeFirstPlan)) return undefined;
  const settings = whatIf.settings.map(({ name, text }) => code(`${shortKey(name)}=${text}`));
  return sentences(
    `**What if** ${listed(settings)}: ${outcomes ? `a ${listed(outcomes.map(choiceName), "or a")}` : "no change during the run"}.`,
    whatIf.mayChangeFirstPlan &&
      "The plan made before the run may change, from estimates that this file does not show.",
  );
}
