// The joins of one query in two runs: what changed in each, and which change came first.

import { type UserHint, sameChoice } from "../../../../shared/src/joins";
import { compareFigures } from "../../text/lists";
import type { JoinReport, PlanReport } from "../model";
import { causeOf, isPlannedBroadcast } from "./cause";
import { costClassOf, mayBeInherited, multipliesRows, warningsOn, worseIn } from "./differences";
import { areSwapped, pairJoins } from "./identity";
import { type Difference, type JoinPair, type Status, earlierSide } from "./model";

const UNCHANGED = {
  isSwapped: false,
  cause: undefined,
  regressions: [],
  improvements: [],
  inherits: false,
  proposal: undefined,
};

const HINTED: Readonly<Record<UserHint, (join: JoinReport) => boolean>> = {
  BROADCAST: isPlannedBroadcast,
  MERGE: ({ choice }) => choice.strategy === "sort-merge",
  SHUFFLE_HASH: ({ choice }) => choice.strategy === "shuffled-hash",
  SHUFFLE_REPLICATE_NL: ({ choice }) => choice.strategy === "cartesian",
};

/** Keyed by operator: what has happened to the joins of the later run below it, on each side. */
class Below {
  readonly changed = new Set<number>();
  readonly multiplied = new Set<number>();

  constructor(private readonly plan: PlanReport) {}

  note(join: JoinReport, marks: Set<number>): void {
    const { operators } = this.plan;
    for (let id = operators[join.operator]?.parent; id !== undefined && !marks.has(id); id = operators[id]?.parent)
      marks.add(id);
  }
}

function comparePair(before: JoinReport, after: JoinReport, below: Below): JoinPair {
  const isSwapped = areSwapped(before, after);
  const buildSide = before.choice.buildSide && earlierSide(isSwapped, before.choice.buildSide);
  const isOther =
    !sameChoice({ ...before.choice, buildSide }, after.choice) || costClassOf(before) !== costClassOf(after);
  const cause = isOther ? causeOf({ before, after }, isSwapped, below.changed.has(after.operator)) : undefined;

  const inherits = below.multiplied.has(after.operator);
  const isOwnCause =
    cause?.kind === "size"
      ? after[cause.side].tables.length === 1
      : cause?.kind !== "join-below" && cause?.kind !== "unknown";
  const isInherited = (each: Difference): boolean =>
    inherits && (each.code === "slower-strategy" ? !isOwnCause : mayBeInherited(each));
  // Either run's plan may come again tomorrow.
  const isChance = (each: Difference): boolean =>
    cause?.kind === "order" && (each.code === "slower-strategy" || mayBeInherited(each));
  const regressions = worseIn(after, before).filter((each) => !isInherited(each) && !isChance(each));
  const improvements = worseIn(before, after).filter((each) => !isChance(each));

  const hint = before.proposed !== after.proposed ? before.proposed : undefined;
  const proposal = hint && { hint, tookEffect: HINTED[hint](after) };
  return { status: "paired", before, after, isSwapped, cause, regressions, improvements, inherits, proposal };
}

export const unpairedJoins = (status: Status, run: "before" | "after", joins: readonly JoinReport[]): JoinPair[] =>
  joins.map((join) => ({ ...UNCHANGED, status, before: undefined, after: undefined, [run]: join }));

export const isNotable = ({ status, cause, regressions, improvements, proposal }: JoinPair): boolean =>
  status !== "paired" || cause !== undefined || proposal !== undefined || regressions.length + improvements.length > 0;

export function compareJoins(before: PlanReport, after: PlanReport): JoinPair[] {
  const { pairs, gone, added, ambiguous } = pairJoins(before, after);
  const below = new Below(after);
  const earlierOf = new Map(pairs.map(([earlier, later]) => [later, earlier]));
  const isAdded = new Set(added);
  const regressed = new Set<number>();
  // From the leaves up, so that a cause is known before the joins that it reaches.
  const compared = after.joins.toReversed().flatMap((later): JoinPair[] => {
    const earlier = earlierOf.get(later);
    if (!earlier && !isAdded.has(later)) return [];
    const regressions = warningsOn(later).map((finding): Difference => ({ code: "finding", finding }));
    const pair: JoinPair = earlier
      ? comparePair(earlier, later, below)
      : { ...UNCHANGED, status: "new", before: undefined, after: later, regressions };
    if (pair.cause ?? !earlier) below.note(later, below.changed);
    if (pair.regressions.some(multipliesRows)) below.note(later, below.multiplied);
    if (pair.regressions.length > 0) below.note(later, regressed);
    return [pair];
  });
  const gravity = (pair: JoinPair): number[] => [
    Number(pair.regressions.length > 0),
    Number(pair.regressions.length > 0 && !regressed.has(pair.after?.operator ?? -1)),
    Number(isNotable(pair)),
    -((pair.after ?? pair.before)?.rank ?? 0),
  ];
  return [
    ...compared,
    ...unpairedJoins("gone", "before", gone),
    ...unpairedJoins("ambiguous", "before", ambiguous.before),
    ...unpairedJoins("ambiguous", "after", ambiguous.after),
  ].sort((a, b) => compareFigures(gravity(b), gravity(a)));
}
