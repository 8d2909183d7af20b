// The parsed file. Every offset is one in the cleaned text.
import type { Span } from "../../text/span";
import type { Detail, DetailList } from "./detail-list";
import type { PlanNode, Section, Tree, TreeRole } from "./node";

export type { Detail, PlanNode, Section, Tree, TreeRole };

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

/** The joins that ran or will run. */
export const liveJoinsOf = ({ nodes }: Plan): PlanNode[] =>
  nodes.filter(({ operator, section }) => operator.kind === "join" && section !== "logical" && section !== "initial");

export const inputsOf = (node: PlanNode): readonly PlanNode[] => node.children.filter(({ edge }) => edge === "input");

/** Undefined where the node has several inputs, or none that the text shows. */
export function onlyInputOf(node: PlanNode): PlanNode | undefined {
  // An input that is drawn as the last has none after it.
  const first = node.children.find(({ edge }) => edge === "input");
  return first?.isLast ? first : undefined;
}
