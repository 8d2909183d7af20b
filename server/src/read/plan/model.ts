// The parsed file. Every offset is one in the cleaned text.
import type { Span } from "../../text/span";
import type { Detail, DetailList } from "./detail-list";
import type { PlanNode } from "./node";

export type { Detail, PlanNode };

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

/** `start` and `end` enclose the title. */
export interface Heading extends Span {
  readonly title: string;
  /** False for a Final, Current or Initial Plan, which lies inside a tree. */
  readonly opensTree: boolean;
}

export interface Plan {
  readonly text: string;
  readonly start: number;
  end: number;
  /** In the order printed, so a parent precedes its children. */
  readonly nodes: PlanNode[];
  readonly headings: Heading[];
  readonly details: DetailList;
}

export interface ParsedText {
  readonly plans: readonly Plan[];
  /** Comment and `SET` lines, without their indentation. */
  readonly remarks: readonly Span[];
}

/** The last input among `child` and the siblings before it. */
function inputFrom(child: PlanNode | undefined): PlanNode | undefined {
  while (child && child.edge !== "input") child = child.previousSibling;
  return child;
}

export function inputsOf(node: PlanNode): readonly PlanNode[] {
  const last = inputFrom(node.lastChild);
  if (!last?.previousSibling) return last ? [last] : [];
  return node.children.filter((child) => child.edge === "input");
}

/** Undefined where the node has several inputs, or none that the text shows. */
export function onlyInputOf(node: PlanNode): PlanNode | undefined {
  const last = inputFrom(node.lastChild);
  return last?.isLast && !inputFrom(last.previousSibling) ? last : undefined;
}
