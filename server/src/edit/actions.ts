// Everything that we offer to do about one join.
import { SIDES } from "../../../shared/src/joins";
import type { Analysis, ReportedJoin } from "../report/analysis";
import type { TextEdit } from "../text/span";
import { sideName, unquoted } from "../present/words/names";
import { hintFixes, type HintFix } from "./hint-fixes";
import { assignmentText, whatIfEdit, workingLevers } from "./setting-fixes";

export type Action = { readonly title: string } & (
  | {
      readonly kind: "edit";
      readonly planEdits: readonly TextEdit[];
      readonly neighbourEdits: readonly TextEdit[];
      readonly isPreferred: boolean;
    }
  | { readonly kind: "copy"; readonly text: string; readonly notice: string }
  | { readonly kind: "capture" }
  | { readonly kind: "unavailable"; readonly reason: string }
);

function hintAction(join: ReportedJoin, fix: HintFix, isPreferred: boolean): Action {
  const { title, target, planEdits, neighbourEdits } = fix;
  // Beside a query, a comment alone would look as if the query had been changed.
  if (target.kind === "nameless" && join.owner.script)
    return { kind: "unavailable", title, reason: `The query is left alone: ${target.reason}.` };
  return { kind: "edit", title, planEdits, neighbourEdits, isPreferred };
}

function dataFrameAction(join: ReportedJoin, { dataFrameCall, side }: HintFix): Action {
  const subject = sideName(join, side, unquoted);
  return {
    kind: "copy",
    title: `Copy ${dataFrameCall} for ${subject}`,
    text: dataFrameCall,
    notice: `Copied. Call it on the DataFrame of the ${side} side, before the join.`,
  };
}

function settingActions(analysis: Analysis, join: ReportedJoin): Action[] {
  const idle =
    analysis.plans.find(({ evidence }) => evidence === join.owner)?.findings.flatMap(({ lever }) => lever ?? []) ?? [];
  const hasStage = SIDES.some((side) => join[side].stage);
  return [...workingLevers(join).map(({ lever }) => lever), ...(hasStage ? idle : [])].flatMap((lever): Action[] => {
    const assignment = assignmentText(lever);
    const edit = lever.aim || idle.includes(lever) ? whatIfEdit(analysis, join, lever) : undefined;
    const copy: Action = {
      kind: "copy",
      title: `Copy SET ${assignment}`,
      text: `SET ${assignment};`,
      notice: "Copied. Run it before the query.",
    };
    return edit
      ? [
          { kind: "edit", title: `What if ${assignment}`, planEdits: [edit], neighbourEdits: [], isPreferred: false },
          copy,
        ]
      : [copy];
  });
}

/** The remedy for the main finding comes first. */
export function actionsFor(analysis: Analysis, join: ReportedJoin): Action[] {
  const isUndecided = SIDES.some((side) => join.verdict[side].confidence !== "certain");
  const remedy = join.findings.find(({ offer }) => offer)?.offer;
  const isRemedy = ({ hint, side }: HintFix): boolean => hint === remedy?.hint && side === remedy.side;
  const fixes = hintFixes(analysis, join).sort((a, b) => Number(isRemedy(b)) - Number(isRemedy(a)));
  return [
    ...fixes.map((fix) => hintAction(join, fix, isRemedy(fix))),
    ...settingActions(analysis, join),
    ...(isUndecided
      ? [{ kind: "capture", title: "Copy the capture snippet, to make this verdict certain" } as const]
      : []),
    ...fixes.map((fix) => dataFrameAction(join, fix)),
  ];
}
