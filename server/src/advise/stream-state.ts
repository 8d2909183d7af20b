// A join of two streams that never drops what it has seen.

import { type Side, SIDES } from "../../../shared/src/joins";
import type { PlanEvidence } from "../infer/evidence/joins";
import type { JudgedJoin } from "../infer/verdict/model";
import { argumentsOf } from "../read/plan/details";
import type { Finding } from "./finding";
import { rewrite } from "./remedy";

export type StreamStateFinding = Finding<"unbounded-state", { sides: readonly Side[] }>;

const CLEANUP = /state cleanup \[ (.*) \]/;

export function unboundedState({ node }: JudgedJoin, { plan }: PlanEvidence): StreamStateFinding | undefined {
  const cleanup = node.name.startsWith("Streaming") ? CLEANUP.exec(argumentsOf(plan, node))?.[1] : undefined;
  const sides = SIDES.filter((side) => cleanup?.includes(`${side} = null`));
  if (sides.length === 0) return undefined;
  return { code: "unbounded-state", severity: "warning", sides, remedies: [rewrite("time-range")] };
}
