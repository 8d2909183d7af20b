// A plan's joins as their code shows them. Only a join with one sure place is shown there.
import { SIDES } from "../../../shared/src/joins";
import { gravestFirst, type Code } from "../advise/collect";
import { matchCode, soleCallOf } from "../infer/evidence/code-match";
import type { Program } from "../read/python/model";
import { evidenceFor, type Analysis } from "../report/analysis";
import { joinAt, worstFirst, type JoinReport, type Report, type SourcePlace } from "../report/model";
import { groupBy } from "../text/group-by";
import { given } from "../text/lists";
import { contains } from "../text/span";
import { actionsFor, type Action } from "./actions";
import { explainJoin, headingOf } from "./explain/join";
import { runsOf, toMarkdown } from "./explain/render";
import { headlineOf } from "./findings/headlines";
import { messageOn } from "./findings/messages";
import { locate, nameInDetail } from "./navigate/locate";
import { flowText, shareText } from "./words/costs";
import { joinName, SHORT_STRATEGY_NAMES, sideLabel } from "./words/names";
import { setStatement } from "./words/remedies";

export type PlacedJoin = JoinReport & { readonly source: SourcePlace };

/** Code is read with a file's last plan alone. */
const joinsOf = ({ plans }: Report): JoinReport[] => plans.slice(-1).flatMap(worstFirst);

const placedJoins = (report: Report): PlacedJoin[] =>
  joinsOf(report).filter((join): join is JoinReport & PlacedJoin => join.source !== undefined);

const placesOf = ({ source, possibleSources }: JoinReport): readonly SourcePlace[] =>
  source ? [source] : possibleSources;

/** The files that hold a join. */
export const codePathsOf = (report: Report): string[] => [
  ...new Set(placedJoins(report).map(({ source }) => source.path)),
];

/** Where to start reading: the worst join that has a place. */
export const firstPlaceOf = (report: Report): SourcePlace | undefined => placedJoins(report)[0]?.source;

export function coverageOf(report: Report): { joins: number; found: number; possible: number } {
  const joins = joinsOf(report);
  const possible = joins.filter(({ possibleSources }) => possibleSources.length > 0).length;
  return { joins: joins.length, found: placedJoins(report).length, possible };
}

/** Much cheaper than analysing the plan with the program. */
export const holdsAJoin = ({ plans }: Analysis, program: Program): boolean =>
  plans.slice(-1).some(({ plan }) => matchCode(plan, program).size > 0);

/** The plan's tables and keys, in lower case. Code that names none of them cannot be matched. */
export function cluesOf(report: Report): string[] {
  const names = joinsOf(report).flatMap((join) => SIDES.flatMap((side) => [...join[side].tables, ...join[side].keys]));
  return [...new Set(names.flatMap((name) => name?.toLowerCase().split(".").at(-1) || []))];
}

/** Where the join comes from whose name is at `offset` of the plan file. */
export function codePlacesAt(analysis: Analysis, offset: number): readonly SourcePlace[] {
  const found = locate(analysis, offset);
  const join = found && joinAt(found.report, found.operator);
  if (!join) return [];
  const { detail, evidence, node, operator } = found;
  const name = detail ? analysis.cleaned.toSource(nameInDetail(evidence.plan, detail, node)) : operator.at;
  return contains(name, offset) ? placesOf(join) : [];
}

/** The joins of each line of a file, from 1, the worst first. */
export const joinsByLine = (report: Report, path: string): ReadonlyMap<number, readonly PlacedJoin[]> =>
  groupBy(
    placedJoins(report).filter(({ source }) => source.path === path),
    ({ source }) => source.line,
  );

/** "sort-merge · 200k → 2.4M rows · 61%". Where a line has several joins, each starts with what it brings in. */
export function lensText(join: JoinReport, isAlone: boolean): string {
  const { choice, cost, findings } = join;
  const measures = given(flowText(join), cost && shareText(cost.share) + (cost.sharedWith > 0 ? " (shared)" : ""));
  const parts = [
    SHORT_STRATEGY_NAMES[choice.strategy],
    ...(measures.length ? measures : [headlineOf(join, findings[0])]),
  ];
  return (isAlone ? "" : `${sideLabel(join, "right")}: `) + parts.join(" · ");
}

export const hoverInCode = (join: JoinReport): string =>
  toMarkdown({ ...explainJoin(join), heading: headingOf(join, false) });

/** Without markup. A full stop inside a quoted name ends nothing. */
function firstSentence(message: string): string {
  let sentence = "";
  for (const { style, text } of runsOf(message)) {
    const end = style === "code" ? -1 : text.indexOf(". ");
    if (end >= 0) return sentence + text.slice(0, end + 1);
    sentence += text;
  }
  return sentence;
}

export function warningsInCode(join: JoinReport, isAlone: boolean): { code: Code; message: string }[] {
  return gravestFirst(join.findings.filter(({ severity, isMuted }) => severity === "warning" && !isMuted)).map(
    (finding) => {
      // In the plan the sentence follows the join's name. Here nothing comes before it.
      const message = messageOn(join, finding).replace(/^It /, "This join ").replace(/^Its /, "This join's ");
      return { code: finding.code, message: (isAlone ? "" : `${joinName(join)}: `) + firstSentence(message) };
    },
  );
}

/** The advised one first. What would change the plan file alone is offered there. */
export function actionsInCode(analysis: Analysis, join: JoinReport): Action[] {
  // A hint in SQL needs its `-- proposed:` line to keep the verdicts. One in a call does not, and is then a single undo.
  const needsProposal = !soleCallOf(evidenceFor(analysis, join).join.inProgram);
  const actions = actionsFor(analysis, join).flatMap((action): Action[] => {
    if (action.kind !== "edit") return action.kind === "capture" ? [] : [action];
    const inCode = action.files.filter(({ path }) => path !== null);
    const isHere = inCode.every(({ path }) => path === join.source?.path);
    const title = isHere ? action.title.replace(/ \(edits .*\)$/, "") : action.title;
    return inCode.length === 0 ? [] : [{ ...action, title, files: needsProposal ? action.files : inCode }];
  });
  const remedy = join.advice?.remedy;
  const isAdvisedSetting = (action: Action): boolean =>
    action.kind === "copy" && remedy?.kind === "setting" && action.text === setStatement(remedy);
  return actions.sort((a, b) => Number(isAdvisedSetting(b)) - Number(isAdvisedSetting(a)));
}
