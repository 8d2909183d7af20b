import {
  builds,
  isHint,
  isSetting,
  type HintRemedy,
  type Obstacle,
  type Remedy,
  type SettingRemedy,
} from "../../advise/remedy";
import { assignmentText } from "../../edit/what-if";
import { dataFrameCall, hintComment } from "../../read/annotations/proposal-line";
import type { JoinReport } from "../../report/model";
import { code, sentences } from "../../text/quote";
import { sideName } from "./names";

const AIMS = {
  BROADCAST: "To broadcast",
  MERGE: "For a sort-merge join",
  SHUFFLE_HASH: "To hash",
  SHUFFLE_REPLICATE_NL: "For a cartesian product",
} as const;

export const OBSTACLES: Readonly<Record<Obstacle, string>> = {
  "no-alias": "it has no name of its own in the query; wrap it in a subquery with an alias",
  "no-match": "no single join of the query matches this one",
  "no-name": "the plan shows no name for it",
  "same-table": "both sides read this table, and the plan shows no aliases",
  "unwritable-name": "its name cannot stand in a SQL comment",
  "hint-in-cte": "a hint in a CTE would outrank it, and other joins may rely on that one",
};

export const setStatement = (setting: SettingRemedy): string => `SET ${assignmentText(setting)};`;

/** A finding's hint, and its setting unless that changes the strategy of every query. */
export function remediesText(join: JoinReport, remedies: readonly Remedy[] = []): string {
  const [setting, hint] = [remedies.find(isSetting), remedies.find(isHint)];
  return sentences(
    setting && !setting.changesStrategy && `Try ${code(setStatement(setting))}.`,
    hint && hintSentence(join, hint),
  );
}

function hintSentence(join: JoinReport, { hint, side, target }: HintRemedy): string {
  const name = sideName(join, side);
  const aim = builds(hint) ? `${AIMS[hint]} ${name}` : AIMS[hint];
  if (target.kind === "nameless")
    return `${aim}: ${code(dataFrameCall(hint))} on ${builds(hint) ? "it" : name}. No SQL hint is offered: ${OBSTACLES[target.obstacle]}.`;
  return `${aim}: ${code(hintComment({ hint, name: target.name }))}${target.kind === "table" ? ", with its alias if it has one" : ""}.`;
}
