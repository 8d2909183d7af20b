// Which call or `JOIN` of a program each join of a plan came from. A wrong line is worse than none.

import { type BySide, bySide } from "../../../../shared/src/joins";
import { MAX_MATCHED_JOINS } from "../../read/limits";
import { splitOutsideBrackets } from "../../read/plan/conditions";
import { attributesIn, columnName } from "../../read/plan/join-arguments";
import { type Plan, liveJoinsOf } from "../../read/plan/model";
import type { PlanNode } from "../../read/plan/node";
import type { Source } from "../../read/plan/scans";
import type { CodeJoin, CodeStyle, Operand, Program } from "../../read/python/model";
import { groupBy } from "../../text/group-by";
import { compareFigures } from "../../text/lists";
import { type Planned, fitOf } from "./code-fit";
import { childOn } from "./inputs";
import { Subtrees } from "./subtrees";

export interface CodeMatch {
  /** One for each place that fits equally well. */
  readonly candidates: readonly CodeJoin[];
  /** The one place serves other joins too, so an edit there would change them all. */
  readonly isShared: boolean;
  readonly style: CodeStyle | undefined;
}

interface Contest {
  readonly node: PlanNode;
  best: readonly CodeJoin[];
  readonly hasTable: boolean;
}

const placeOf = ({ path, at }: CodeJoin): string => `${at.start} ${path}`;
const isSettled = ({ best }: Contest): boolean => new Set(best.map(placeOf)).size === 1;

function plannedAt(node: PlanNode, subtrees: Subtrees): Planned | undefined {
  const { type, leftKeys, rightKeys, condition } = subtrees.argumentsOf(node);
  const inputs = bySide((side) => childOn(node, side));
  if (!type || !inputs.left || !inputs.right) return undefined;
  const columnsIn = (text: string): string[] => attributesIn(text).map((each) => columnName(each).toLowerCase());
  const rights = splitOutsideBrackets(rightKeys, ", ");
  const keys = leftKeys ? splitOutsideBrackets(leftKeys, ", ").map((key, at) => `${key} ${rights[at]}`) : [condition];
  // Spark cuts a long path short.
  const nameOf = (source: Source | undefined): string | undefined =>
    source?.name.endsWith("...") ? undefined : source?.name.toLowerCase();
  return {
    type,
    tables: bySide((side) => subtrees.sourcesOf(inputs[side] as PlanNode).map(nameOf)),
    keys: keys.map(columnsIn).filter((columns) => columns.length > 0),
  };
}

function contestFor(node: PlanNode, program: Program, subtrees: Subtrees): Contest[] {
  const planned = plannedAt(node, subtrees);
  const fits = program.joins.flatMap((code) => {
    const fit = planned && fitOf(code, planned);
    return fit ? [{ code, ...fit }] : [];
  });
  const [first] = fits.sort((a, b) => compareFigures(b.score, a.score));
  if (!first) return [];
  const best = fits.filter(({ score }) => compareFigures(score, first.score) === 0).map(({ code }) => code);
  return [{ node, best, hasTable: first.hasTable }];
}

const joinsBelow = ({ left, right }: CodeJoin): CodeJoin[] => [...left.joins, ...right.joins];

/** A join that feeds another in the plan feeds it in the code too. */
function narrowByOrder(contests: readonly Contest[]): void {
  const byNode = new Map(contests.map((contest) => [contest.node, contest]));
  const narrow = (contest: Contest, test: (code: CodeJoin) => boolean): void => {
    if (contest.best.some(test)) contest.best = contest.best.filter(test);
  };
  const pairs = contests.flatMap((below) => {
    let node = below.node.parent;
    while (node && node.operator.kind !== "join") node = node.parent;
    const above = node && byNode.get(node);
    return above ? [{ above, below }] : [];
  });
  for (const { above, below } of pairs)
    if (isSettled(above)) narrow(below, (code) => above.best.some((each) => joinsBelow(each).includes(code)));
  for (const { above, below } of pairs.toReversed())
    if (isSettled(below)) narrow(above, (code) => joinsBelow(code).some((each) => below.best.includes(each)));
}

/** Keys alone fit many joins, so they prove a match only with code that no other join of the plan has a claim to. */
function withoutContested(contests: readonly Contest[]): Contest[] {
  const claims = groupBy(
    contests.filter(isSettled).flatMap((contest) => contest.best.map((code) => ({ code, contest }))),
    ({ code }) => code,
  );
  const isFree = (code: CodeJoin, own: Contest): boolean =>
    code.mayRepeat || (claims.get(code) ?? []).every(({ contest }) => contest === own);
  return contests
    .map((contest) => {
      const isPlentiful =
        isSettled(contest) && contest.best.every((code) => (claims.get(code)?.length ?? 0) <= contest.best.length);
      return contest.hasTable || isPlentiful
        ? contest
        : { ...contest, best: contest.best.filter((code) => isFree(code, contest)) };
    })
    .filter(({ best }) => best.length > 0);
}

export function matchCode(plan: Plan, program: Program): Map<PlanNode, CodeMatch> {
  const joins = program.joins.length > 0 ? liveJoinsOf(plan) : [];
  if (joins.length === 0 || joins.length > MAX_MATCHED_JOINS) return new Map();
  const subtrees = new Subtrees(plan);
  const all = joins.flatMap((node) => contestFor(node, program, subtrees));
  narrowByOrder(all);
  const contests = withoutContested(all);
  const reached = groupBy(program.joins, placeOf);
  const served = groupBy(contests.filter(isSettled), ({ best }) => placeOf(best[0] as CodeJoin));
  return new Map(
    contests.map(({ node, best }) => {
      const code = best[0] as CodeJoin;
      // SQL says that all uses of a CTE change. A frame that is used twice gives no such warning.
      const isUsedTwice = code.form.kind === "call" && (served.get(placeOf(code))?.length ?? 0) > 1;
      const isShared = code.mayRepeat || isUsedTwice || (reached.get(placeOf(code))?.length ?? 0) > 1;
      const candidates = [...new Map(best.map((each) => [placeOf(each), each])).values()];
      return [node, { candidates, isShared, style: program.styles.get(code.path) }];
    }),
  );
}

/** The one call that a match stands for, if it is a call. */
export function soleCallOf(match: CodeMatch | undefined): (CodeJoin & { operands: BySide<Operand> }) | undefined {
  const [code, other] = match?.candidates ?? [];
  return code?.form.kind === "call" && !other ? { ...code, operands: code.form.operands } : undefined;
}
