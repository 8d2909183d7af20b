import type { PlanEvidence } from "../infer/evidence/joins";
import type { Join } from "../infer/verdict/model";
import { largeBroadcast, largerSideBuilt } from "./build-side";
import { byVendor, notRun, tooLate, unexplained, unmatched, winner } from "./choice";
import { outOfReach, unresolvedHints, wrongSide } from "./ignored-hints";
import type { Detector, Finding } from "./model";
import { nestedLoop, nullAware } from "./no-equality";
import { causeInDoubt, NOT_BROADCAST } from "./not-broadcast";
import { idleThreshold, impossibleStatistics, removedJoins } from "./plan-wide";
import { skew } from "./skew";

/** Where one of these holds, any other reason would be a guess or beside the point. */
const SOLE_REASONS: readonly Detector[] = [unmatched, nestedLoop, nullAware, unexplained];
const REASONS: readonly Detector[] = [tooLate, ...NOT_BROADCAST];
const TROUBLES: readonly Detector[] = [
  wrongSide,
  outOfReach,
  largeBroadcast,
  largerSideBuilt,
  skew,
  impossibleStatistics,
];

function detect(detectors: readonly Detector[], join: Join): Finding[] {
  const found: Finding[] = [];
  for (const detector of detectors) {
    const finding = detector(join);
    if (finding) found.push(finding);
  }
  return found;
}

function reasonsFor(join: Join): [Finding, ...Finding[]] {
  for (const detector of SOLE_REASONS) {
    const sole = detector(join);
    if (sole) return [sole];
  }
  const vendor = byVendor(join);
  const reasons = (vendor ?? join.verdict.step) && join.keys === "equality" ? detect(REASONS, join) : [];
  if (vendor) return reasons[0] ? [reasons[0], vendor] : [vendor];
  // That an estimate was too high says little about a join that AQE has yet to plan.
  const pending = notRun(join);
  if (pending) reasons.splice(reasons[0]?.code === "over-threshold" ? 0 : reasons.length, 0, pending);
  const saysWhatWon = reasons.some(({ code }) => code === "hint-override" || code === "demoted-too-late");
  const [first = causeInDoubt(join) ?? winner(join), ...rest] =
    join.choice.buildSide && !saysWhatWon ? [...reasons, winner(join)] : reasons;
  return [first, ...rest];
}

/** The main reason for the strategy comes first. */
export function findingsOnJoin(join: Join): readonly [Finding, ...Finding[]] {
  const [first, ...rest] = reasonsFor(join);
  const troubles = detect(TROUBLES, join);
  const sharper = first.code === "join-choice" ? troubles.find(({ severity }) => !severity) : undefined;
  return sharper
    ? [sharper, first, ...rest, ...troubles.filter((trouble) => trouble !== sharper)]
    : [first, ...rest, ...troubles];
}

export function findingsOnPlan(evidence: PlanEvidence): Finding[] {
  return [...unresolvedHints(evidence), ...idleThreshold(evidence), ...removedJoins(evidence)];
}
