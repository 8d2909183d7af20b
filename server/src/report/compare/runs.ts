// Pairs the queries of two runs by their joins, and compares each pair.

import type { GeneralFinding } from "../../advise/collect";
import { compareFigures } from "../../text/lists";
import type { PlanReport, Reported } from "../model";
import { signatureOf, tablesUnder, withoutDates } from "./identity";
import { compareJoins, isNotable, unpairedJoins } from "./joins";
import { type QueryPair, type RunComparison, type RunPlan, type Status, hasRegressed } from "./model";
import { pairUp } from "./pairing";

/** Queries that share less of their tables than this are not one query that was edited. */
const LEAST_SHARED = 0.5;

const shapeOf = ({ plan }: RunPlan<unknown>): string => [...new Set(plan.joins.map(signatureOf))].sort().join("\n");

const tablesOf = ({ plan }: RunPlan<unknown>): Set<string> => new Set(plan.joins.flatMap(tablesUnder));

function likeness(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = [...a].filter((table) => b.has(table)).length;
  return shared / (a.size + b.size - shared);
}

/** Two queries that are each other's one nearest. */
function editedPairs<Plan extends RunPlan<unknown>>(gone: readonly Plan[], added: readonly Plan[]): [Plan, Plan][] {
  const tables = new Map([...gone, ...added].map((each) => [each, tablesOf(each)]));
  const nearest = (one: Plan, others: readonly Plan[]): Plan | undefined => {
    const scored = others.map((other) => ({
      other,
      score: likeness(tables.get(one) ?? new Set(), tables.get(other) ?? new Set()),
    }));
    const [best, second] = scored.sort((a, b) => b.score - a.score);
    return best && best.score >= LEAST_SHARED && best.score !== second?.score ? best.other : undefined;
  };
  return gone.flatMap((before): [Plan, Plan][] => {
    const after = nearest(before, added);
    return after && nearest(after, gone) === before ? [[before, after]] : [];
  });
}

const failureOf = ({ findings }: PlanReport): Reported<GeneralFinding> | undefined =>
  findings.find(({ code, isMuted }) => code === "query-failed" && !isMuted);

/** Each list is in the order in which its queries ran. */
export function compareRuns<Origin>(
  before: readonly RunPlan<Origin>[],
  after: readonly RunPlan<Origin>[],
): RunComparison<Origin> {
  const { pairs, gone, added, ambiguous } = pairUp(before, after, [
    { key: (each) => `${withoutDates(each.name)}\n${shapeOf(each)}`, keepsOrder: true },
    { key: shapeOf, keepsOrder: true },
    // To name two lone queries is to say that they are one.
    { key: () => (before.length === 1 && after.length === 1 ? "" : undefined) },
  ]);
  const edited = editedPairs(gone, added);
  const isEdited = new Set(edited.flat());
  const alone = (status: Status, run: "before" | "after", plans: readonly RunPlan<Origin>[]): QueryPair<Origin>[] =>
    plans
      .filter((each) => !isEdited.has(each))
      .map((each) => ({
        status,
        before: undefined,
        after: undefined,
        [run]: each,
        failure: run === "after" && !before.some(({ plan }) => failureOf(plan)) ? failureOf(each.plan) : undefined,
        joins: unpairedJoins(status, run, each.plan.joins),
      }));
  const queries = [
    ...[...pairs, ...edited].map(([earlier, later]): QueryPair<Origin> => ({
      status: "paired",
      before: earlier,
      after: later,
      failure: failureOf(earlier.plan) ? undefined : failureOf(later.plan),
      joins: compareJoins(earlier.plan, later.plan),
    })),
    ...alone("new", "after", added),
    ...alone("gone", "before", gone),
    ...alone("ambiguous", "before", ambiguous.before),
    ...alone("ambiguous", "after", ambiguous.after),
  ];
  const gravity = (query: QueryPair<Origin>): number[] =>
    [query.failure !== undefined, hasRegressed(query), query.status === "paired" && query.joins.some(isNotable)].map(
      Number,
    );
  return { queries: queries.sort((a, b) => compareFigures(gravity(b), gravity(a))) };
}
