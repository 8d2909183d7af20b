// Every finding, and which one leads.
import type { PlanEvidence } from "../infer/evidence/joins";
import type { JudgedJoin } from "../infer/verdict/model";
import { given, lowestBy } from "../text/lists";
import {
  failedBroadcast,
  inflatedHashTable,
  largeBroadcast,
  largerSideBuilt,
  type BuildSideFinding,
} from "./build-side";
import { byVendor, notRun, tooLate, unexplained, unmatched, winner, type ChoiceFinding } from "./choice";
import { rowExplosion, type ExplosionFinding } from "./explosion";
import { badAnnotation, type FileFinding } from "./file";
import { SEVERITIES } from "./finding";
import { hotKey, type HotKeyFinding } from "./hot-key";
import { outOfReach, wrongSide, type IgnoredHintFinding } from "./ignored-hints";
import { keyCast, type KeyCastFinding } from "./key-cast";
import { bucketsUnused, pruningLost, type LayoutFinding } from "./layout";
import { spill, tooFewPartitions, type LoadFinding } from "./load";
import { nestedLoop, nullAware, type NoEqualityFinding } from "./no-equality";
import {
  causeInDoubt,
  demoted,
  disabled,
  extraShuffle,
  fullOuter,
  hintOverride,
  overThreshold,
  preserved,
  preservedUnsized,
  unknownSize,
  type NotBroadcastFinding,
} from "./not-broadcast";
import {
  idleThreshold,
  impossibleStatistics,
  misnamedRule,
  queryFailed,
  removedJoins,
  type PlanWideFinding,
  type StatisticsFinding,
} from "./plan-wide";
import { bookkeeping, rowChange, type RowChangeFinding } from "./row-change";
import { skew, type SkewFinding } from "./skew";
import { partitioningUnused, storagePartitioned, type StoragePartitionFinding } from "./storage-partitions";
import { unboundedState, type StreamStateFinding } from "./stream-state";
import { unresolvedHints, type UnresolvedHintFinding } from "./unresolved-hints";

export type JoinFinding =
  | ChoiceFinding
  | NotBroadcastFinding
  | NoEqualityFinding
  | IgnoredHintFinding
  | BuildSideFinding
  | SkewFinding
  | ExplosionFinding
  | HotKeyFinding
  | LoadFinding
  | KeyCastFinding
  | LayoutFinding
  | RowChangeFinding
  | StoragePartitionFinding
  | StreamStateFinding
  | StatisticsFinding;

/** A finding that belongs to no one join. */
export type GeneralFinding = PlanWideFinding | UnresolvedHintFinding | FileFinding;

export type Code = (JoinFinding | GeneralFinding)["code"];

type Detector = (join: JudgedJoin, plan: PlanEvidence) => JoinFinding | undefined;

/** Where one of these holds, any other reason would be a guess or beside the point. */
const SOLE_REASONS: readonly Detector[] = [bookkeeping, unmatched, nestedLoop, nullAware, unexplained];
/** Why an equi-join is not the broadcast that one might expect, or is one that it should not be. */
const REASONS: readonly Detector[] = [
  tooLate,
  demoted,
  hintOverride,
  fullOuter,
  disabled,
  extraShuffle,
  preserved,
  unknownSize,
  overThreshold,
];
/** What the tables' format makes of a join, whatever decided its strategy. */
const CONTEXTS: readonly Detector[] = [rowChange, storagePartitioned];
/** A cause stands before what it can bring on. */
const TROUBLES: readonly Detector[] = [
  failedBroadcast,
  keyCast,
  rowExplosion,
  unboundedState,
  hotKey,
  skew,
  wrongSide,
  outOfReach,
  largeBroadcast,
  inflatedHashTable,
  largerSideBuilt,
  tooFewPartitions,
  spill,
  bucketsUnused,
  partitioningUnused,
  pruningLost,
  impossibleStatistics,
];

/** The reason that stands highest here leads. */
const LEADS: readonly Code[] = [
  // A side was passed over, and we know why.
  "demoted-too-late",
  "demoted-broadcast",
  "hint-override",
  "row-change",
  "storage-partitioned",
  "full-outer",
  "broadcast-disabled",
  "extra-shuffle",
  "preserved-side",
  "unknown-size",
  // That an estimate was too high says little about a join that AQE has yet to plan.
  "not-run",
  "over-threshold",
  // Only where it is no warning: a warning has a diagnostic of its own.
  "larger-side-built",
  "join-choice",
];

/** These name the strategy that won, so `join-choice` would repeat them. */
const NAMES_THE_WINNER: ReadonlySet<Code> = new Set(["hint-override", "demoted-too-late"]);

const detect = (detectors: readonly Detector[], join: JudgedJoin, plan: PlanEvidence): JoinFinding[] =>
  given(...detectors.map((detector) => detector(join, plan)));

function reasonsFor(join: JudgedJoin, plan: PlanEvidence): JoinFinding[] {
  const [sole] = detect(SOLE_REASONS, join, plan);
  if (sole) return [sole];
  const vendor = byVendor(join);
  const reasons = (vendor ?? join.verdict.step) && join.keys === "equality" ? detect(REASONS, join, plan) : [];
  if (vendor) return given(reasons[0], vendor);
  const needsWinner = join.choice.buildSide !== null && !reasons.some(({ code }) => NAMES_THE_WINNER.has(code));
  const found = given(...reasons, notRun(join), needsWinner && winner(join));
  return found.length > 0 ? found : [causeInDoubt(join) ?? winner(join)];
}

/** On a join that carries another's multiplied rows, these would blame the victim. */
const FROM_TOO_MANY_ROWS: ReadonlySet<Code> = new Set(["spill", "too-few-partitions"]);

/** The main reason for the strategy comes first. */
export function findingsOnJoin(
  join: JudgedJoin,
  plan: PlanEvidence,
  isCarrier: boolean,
): [JoinFinding, ...JoinFinding[]] {
  const own = reasonsFor(join, plan);
  const reasons = [...own, ...detect(CONTEXTS, join, plan).filter(({ code }) => code !== own[0]?.code)];
  const troubles = detect(TROUBLES, join, plan).filter(({ code }) => !isCarrier || !FROM_TOO_MANY_ROWS.has(code));
  const candidates = [...reasons, ...troubles.filter(({ severity }) => !severity)];
  // A sole reason is not in the table, and so comes before all that are.
  const lead = lowestBy(candidates, ({ code }) => LEADS.indexOf(code)) ?? winner(join);
  const others = given(...reasons, ...troubles, preservedUnsized(join));
  return [lead, ...others.filter((finding) => finding !== lead)];
}

/** Warnings, then other troubles, then the reasons for the strategy. */
export function gravestFirst<Found extends JoinFinding>(findings: readonly Found[]): Found[] {
  const gravity = ({ severity }: Found): number => (severity ? SEVERITIES.indexOf(severity) : SEVERITIES.length);
  return findings.toSorted((a, b) => gravity(a) - gravity(b));
}

export function findingsOnPlan(evidence: PlanEvidence): GeneralFinding[] {
  return [
    ...queryFailed(evidence),
    ...unresolvedHints(evidence),
    ...misnamedRule(evidence).map(badAnnotation),
    ...idleThreshold(evidence),
    ...removedJoins(evidence),
  ];
}
