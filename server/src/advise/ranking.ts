// Which join to look at first.
import { SIDES } from "../../../shared/src/joins";
import { sizeOf } from "../infer/sizes";
import { addsHint, type JudgedJoin } from "../infer/verdict/model";
import { isBounded, middle } from "../read/plan/statistics";
import type { JoinFinding } from "./collect";
import { isHint } from "./remedy";

export interface Advised {
  readonly join: JudgedJoin;
  readonly findings: readonly (JoinFinding & { readonly isMuted: boolean })[];
}

export interface Standing {
  /** From 1. */
  readonly rank: number;
  /** Something about it is worth a look. */
  readonly isNotable: boolean;
}

/** In order of importance; the higher, the worse. */
type Concerns = readonly [warnings: number, interest: number, bytes: number, shuffles: number];

const INTEREST = { none: 0, changeable: 1, unusual: 2 };

function concernsOf({ join, findings }: Advised): Concerns {
  const warnings = findings.filter(({ severity, isMuted }) => severity === "warning" && !isMuted).length;
  const isUnusual =
    SIDES.some((side) => addsHint(join.verdict[side])) ||
    findings.some(({ severity, isMuted }, index) => severity && (index === 0 || !isMuted));
  const isChangeable = findings.some(({ remedies }) => remedies?.some(isHint));
  const sizes = SIDES.map((side) => sizeOf(join[side]).bytes).filter(isBounded);
  return [
    warnings,
    isUnusual ? INTEREST.unusual : isChangeable ? INTEREST.changeable : INTEREST.none,
    Math.max(0, ...sizes.map(middle)),
    SIDES.filter((side) => join[side].stage).length,
  ];
}

function worseFirst(a: Concerns, b: Concerns): number {
  const at = a.findIndex((value, index) => value !== b[index]);
  return (b[at] ?? 0) - (a[at] ?? 0);
}

/** In the order of `joins`. */
export function standingsOf(joins: readonly Advised[]): Standing[] {
  const all = joins.map(concernsOf);
  const ranks = new Map(all.toSorted(worseFirst).map((concerns, index) => [concerns, index + 1]));
  return all.map((concerns) => ({ rank: ranks.get(concerns) ?? 0, isNotable: concerns[1] > INTEREST.none }));
}
