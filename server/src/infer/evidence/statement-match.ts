// Which statement of a script a plan came from. Only its joins, and those of its views, may be edited.
import type { StatedSettings } from "../../../../shared/src/settings";
import { MAX_MATCHED_JOINS } from "../../read/limits";
import { liveJoinsOf, type Plan } from "../../read/plan/model";
import type { Script, Statement } from "../../read/sql/model";
import { settingsBefore } from "../../read/sql/settings";
import { withViews } from "../../read/sql/views";
import { compareFigures } from "../../text/lists";
import { agreement, footprintOf } from "./footprint";
import { queryMatcher } from "./query-match";
import { Subtrees } from "./subtrees";

export type Mismatch = "no-match" | "several-match" | "too-many-joins";

export interface StatementMatch {
  /** Without the statements that the plan is not of. */
  readonly script: Script;
  /** What the script sets before the statement. */
  readonly settings: StatedSettings;
  readonly mismatch: Mismatch | undefined;
  /** How well the statement fits, the weightiest figure first. */
  readonly score?: readonly number[];
}

interface Contender {
  readonly statement: Statement;
  readonly part: Script;
  readonly score: readonly number[];
}

function partOf(script: Script, statements: readonly Statement[]): Script {
  const inOrder = statements.toSorted((a, b) => a.start - b.start);
  return {
    ...script,
    selects: inOrder.flatMap(({ selects }) => selects),
    joins: inOrder.flatMap(({ joins }) => joins),
  };
}

const bestFirst = (a: Contender, b: Contender): number => compareFigures(b.score, a.score);

export function matchStatement(plan: Plan, script: Script): StatementMatch {
  const unmatched = (mismatch?: Mismatch): StatementMatch => ({
    script: { ...script, joins: [] },
    settings: {},
    mismatch,
  });
  const joins = liveJoinsOf(plan);
  if (joins.length === 0) return unmatched();
  if (script.isCut || joins.length * script.joins.length > MAX_MATCHED_JOINS ** 2) return unmatched("too-many-joins");
  // To paste one query above a plan is to say that they belong together.
  const isVouchedFor = script.path === undefined && script.statements.filter(({ joins }) => joins.length).length <= 1;
  if (isVouchedFor) return { script, settings: {}, mismatch: undefined };

  const subtrees = new Subtrees(plan);
  const footprint = footprintOf(plan, subtrees);
  const scans = plan.nodes.filter(({ operator }) => operator.kind === "scan");
  const match = queryMatcher(script, joins, scans, subtrees);
  const contenders = script.statements.flatMap((statement): Contender[] => {
    const all = withViews(statement);
    const figures = statement.selects.length > 0 && agreement(footprint, statement, all.slice(1));
    if (!figures) return [];
    const part = partOf(script, all);
    return [{ statement, part, score: [match(part.joins).size, ...figures] }];
  });
  const [best] = contenders.sort(bestFirst);
  if (!best) return unmatched("no-match");

  const tied = contenders.filter((other) => bestFirst(best, other) === 0);
  const last = tied.at(-1) ?? best;
  // Statements that differ only in what they do with one view still agree on its joins.
  const shared = best.part.joins.filter((join) => tied.every(({ part }) => part.joins.includes(join)));
  if (tied.length > 1 && shared.length === 0) return unmatched("several-match");
  const [first, later] = [settingsBefore(script, best.statement), settingsBefore(script, last.statement)];
  const agreed = Object.entries(first).filter(([name, value]) => later[name as keyof StatedSettings] === value);
  return {
    script: { ...best.part, joins: shared },
    settings: Object.fromEntries(agreed),
    mismatch: undefined,
    score: best.score,
  };
}
