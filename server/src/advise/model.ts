import type { Offer } from "../edit/offers";
import type { Lever } from "../edit/setting-fixes";
import type { Span } from "../text/span";
import type { Join } from "../infer/verdict/model";

/** Each code in a few words. Programs rely on the codes: never rename one. Each has an entry in `docs/findings.md`. */
export const HEADLINES = {
  "join-choice": "The planner's choice",
  "not-run": "Not run yet",
  "demoted-broadcast": "Small side demoted",
  "demoted-too-late": "Broadcast before its demotion",
  "preserved-side": "Small side is the preserved one",
  "full-outer": "Full outer: no broadcast",
  "over-threshold": "Over the broadcast threshold",
  "broadcast-disabled": "Broadcast threshold is off",
  "hint-override": "A hint decides",
  "extra-shuffle": "A broadcast would add a shuffle",
  "unknown-size": "Size unknown to Spark",
  "unexplained-join": "Cause not shown in this file",
  "inputs-unmatched": "Inputs cannot be matched",
  "join-removed": "Removed by AQE",
  "logged-hint": "Logged by Spark",
  "nested-loop": "No equality",
  "not-in-nested-loop": "NOT IN as a nested loop",
  "single-join-nested-loop": "Scalar subquery as a nested loop",
  "null-aware-broadcast": "NOT IN always broadcasts",
  "hint-wrong-side": "Hint ignored",
  "hint-hidden-by-alias": "Hint misses an alias",
  "hint-unknown-relation": "Hint names nothing",
  "hint-out-of-reach": "Hint does not reach the join",
  "hint-internal": "Internal hint ignored",
  "idle-local-map-threshold": "Local map threshold idle",
  "large-broadcast": "Broadcast near the limit",
  "larger-side-built": "Larger side built",
  "skew-split": "Skew split",
  "skew-not-split": "Skew not split",
  "impossible-statistics": "Impossible statistics",
  "bad-annotation": "Wrong annotation",
  "no-plan": "No plan",
  "limit-exceeded": "Past a limit",
} as const;

export type Code = keyof typeof HEADLINES;

export const SEVERITIES = ["error", "warning", "information", "hint"] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Finding {
  readonly code: Code;
  /** Our prose, with the user's text in code spans. */
  readonly text: string;
  /** Without one, the finding is a reason for the join's strategy, and shares the join's one diagnostic. */
  readonly severity?: Severity;
  /** In the cleaned text. Without one, the join's name. */
  readonly span?: Span;
  /** The hint that remedies it. */
  readonly offer?: Offer;
  readonly lever?: Lever;
}

/** One kind of finding on a join. */
export type Detector = (join: Join) => Finding | undefined;

export interface Diagnostic {
  readonly code: Code;
  readonly severity: Severity;
  readonly message: string;
  /** For an editor, which shows it on top of a hover that says the rest. */
  readonly summary: string;
  /** In the file as pasted. */
  readonly span: Span;
  readonly related: readonly { readonly span: Span; readonly message: string }[];
}
