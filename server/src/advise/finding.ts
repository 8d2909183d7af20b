import type { Span } from "../text/span";
import type { Remedy } from "./remedy";

export const SEVERITIES = ["error", "warning", "information", "hint"] as const;
export type Severity = (typeof SEVERITIES)[number];

interface Common<Code> {
  /** Programs rely on the codes: never rename one. Each has an entry in `docs/findings.md`. */
  readonly code: Code;
  /** Without one, the finding is a reason for the join's strategy, and shares the join's one diagnostic. */
  readonly severity?: Severity;
  /** Without one, the join's name. */
  readonly at?: Span;
  /** Another join that has a part in it. */
  readonly related?: Span;
  /** The best first. */
  readonly remedies?: readonly Remedy[];
}

/** One kind of finding: its code, and the facts that its sentence is made from. */
export type Finding<Code extends string, Facts = unknown> = Common<Code> & Readonly<Facts>;
