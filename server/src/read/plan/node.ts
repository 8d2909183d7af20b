import type { Span } from "../../text/span";
import type { Operator } from "./operators";

export type Section = "final" | "current" | "initial" | "physical" | "logical";

export type TreeRole = "parsed" | "analyzed" | "optimized" | "physical" | "subquery";

export interface Tree {
  readonly role: TreeRole;
  /** It starts under a header or a `Subquery:` line, so its top is not cut off. */
  readonly isWhole: boolean;
  /** Its indentation was collapsed, so no edge can be trusted. */
  shapeLost: boolean;
  /** The user left lines out. */
  isCut: boolean;
}

/**
 * How a node hangs on its parent. `input`: rows flow up. `inner`: a subquery or a cached plan, or lines between them
 * are missing. `section`: the root of a Final, Current or Initial Plan.
 */
export type Edge = "input" | "inner" | "section";

/** An operator in a tree; as a span, its name. */
export interface PlanNode extends Span {
  readonly name: string;
  readonly operator: Operator;
  readonly lineStart: number;
  readonly lineEnd: number;
  /** Its place in `Plan.nodes`. */
  readonly index: number;
  readonly parent: PlanNode | undefined;
  readonly children: PlanNode[];
  lastChild: PlanNode | undefined;
  readonly edge: Edge;
  /** Drawn with `+-`: its parent's last input. */
  readonly isLast: boolean;
  /** Marked `*`, which Spark does only once the node's stage is fixed. */
  readonly isCompiled: boolean;
  readonly tree: Tree;
  readonly section: Section;
  /** The `AdaptiveSparkPlan` whose stage numbers it uses. */
  readonly adaptive: PlanNode | undefined;
  /** Part of a subquery or a cached plan. */
  readonly isNested: boolean;
}
