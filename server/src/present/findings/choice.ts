import { SIDES } from "../../../../shared/src/joins";
import type { ChoiceFinding } from "../../advise/choice";
import type { NotBroadcastFinding } from "../../advise/not-broadcast";
import { listed, sentences } from "../../text/quote";
import { causesText, whatToState } from "../words/assumptions";
import { conditionsText, demotionText } from "../words/hints";
import { choiceName, STRATEGY_NAMES, subject } from "../words/names";
import { sizeText } from "../words/sizes";
import { smallEnough } from "./not-broadcast";
import { winnerText } from "./winner";
import type { Wording } from "./wording";

export const CHOICE: Wording<ChoiceFinding | Extract<NotBroadcastFinding, { code: "unexplained-join" }>> = {
  "inputs-unmatched": ({ sides, isShapeLost }) => {
    if (isShapeLost)
      return "The tree's indentation was lost in the paste, so this join's inputs cannot be matched. Copy the plan again as plain text.";
    return sides.length === SIDES.length
      ? "The text does not show what feeds either side, so its inputs cannot be matched with a stage."
      : `The text does not show what feeds the ${sides[0]} side, so that input cannot be matched with a stage.`;
  },

  "join-choice": (finding, join) =>
    finding.by === "vendor"
      ? sentences(
          `${finding.engine} chooses joins its own way, so this verdict is Apache Spark's.`,
          finding.apacheChoices.length > 0 &&
            `It would pick a ${listed(finding.apacheChoices.map(choiceName), "or a")}.`,
        )
      : sentences(
          winnerText(join),
          finding.needsLocalMap && `The defaults never do that. ${whatToState(join, ["local-map"])}`,
        ),

  "unexplained-join": (finding, join) => {
    const strategy = STRATEGY_NAMES[join.choice.strategy];
    if (finding.doubt === "contradicted")
      return `By what this file states, Spark would not choose a ${strategy} here. Check that the settings, the query and the stage lines are those of this run.`;
    const { causes } = finding;
    if (finding.doubt === "not-by-default") {
      const { small } = finding;
      return sentences(
        small && `${subject(join, small)} is only ${sizeText(join[small].weighing.bytes)}.`,
        `The defaults do not give a ${strategy} here; ${causesText(causes)} would.`,
        whatToState(join, causes),
      );
    }
    const others = causes.length ? `, but ${causesText(causes)} would give the same plan` : "";
    return sentences(
      `${smallEnough(join, finding.passed)}, yet Spark kept the shuffle. AQE may have demoted it${others}.`,
      whatToState(join, causes),
    );
  },

  "demoted-too-late": ({ side }, join) =>
    `${subject(join, side)} would be demoted, but was broadcast first: ${demotionText(join, side)}.`,

  "not-run": (_, join) => {
    const [left, right] = SIDES.map((side) => conditionsText(join, side));
    return sentences(
      `This plan ${join.phase === "unrun" ? "has not run" : "is still running"}, so AQE can still change the join.`,
      ...(left === right
        ? [`Each side is ${left}.`]
        : [left && `The left side is ${left}.`, right && `The right side is ${right}.`]),
      'For the final plan, call `collect()` and then `explain("formatted")` on the same DataFrame, or copy the details in the SQL tab.',
    );
  },
};
