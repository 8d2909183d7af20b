import type { Span } from "../../text/span";
import type { Section, Tree } from "./model";
import type { Spelling, Operator } from "./operators";

/**
 * How a node hangs on its parent. `input`: rows flow up. `inner`: a subquery or a cached plan, or lines between them
 * are missing. `section`: the root of a Final, Current or Initial Plan.
 */
export type Edge = "input" | "inner" | "section";

/** What a node has in common with most of its neighbours, who share one such object. */
export interface Surroundings {
  readonly tree: Tree;
  readonly section: Section;
  readonly adaptive: PlanNode | undefined;
  readonly isNested: boolean;
}

const EDGES: readonly Edge[] = ["input", "inner", "section"];
const LAST = 4;
const COMPILED = 8;

/** An operator; as a span, its name. It is packed small, because nodes are most of what a large file keeps in memory. */
export class PlanNode implements Span {
  lastChild: PlanNode | undefined;
  readonly previousSibling: PlanNode | undefined;
  readonly start: number;
  readonly lineStart: number;
  readonly lineEnd: number;
  private readonly spelling: Spelling;
  private readonly marks: number;

  constructor(
    line: { nameStart: number; start: number; end: number; spelling: Spelling; branch: string; isCompiled: boolean },
    readonly surroundings: Surroundings,
    readonly parent: PlanNode | undefined,
    edge: Edge,
    /** Its place in `Plan.nodes`. */
    readonly index: number,
  ) {
    this.start = line.nameStart;
    this.lineStart = line.start;
    this.lineEnd = line.end;
    this.spelling = line.spelling;
    this.marks = EDGES.indexOf(edge) | (line.branch === "last" ? LAST : 0) | (line.isCompiled ? COMPILED : 0);
    this.previousSibling = parent?.lastChild;
    if (parent) parent.lastChild = this;
  }

  get children(): PlanNode[] {
    const children: PlanNode[] = [];
    for (let child = this.lastChild; child; child = child.previousSibling) children.push(child);
    return children.reverse();
  }

  get name(): string {
    return this.spelling.name;
  }

  get operator(): Operator {
    return this.spelling.operator;
  }

  get end(): number {
    return this.start + this.spelling.name.length;
  }

  get edge(): Edge {
    return EDGES[this.marks % LAST] as Edge;
  }

  /** Drawn with `+-`: its parent's last input. */
  get isLast(): boolean {
    return (this.marks & LAST) !== 0;
  }

  /** Marked `*`, which Spark does only once the node's stage is fixed. */
  get isCompiled(): boolean {
    return (this.marks & COMPILED) !== 0;
  }

  get tree(): Tree {
    return this.surroundings.tree;
  }

  get section(): Section {
    return this.surroundings.section;
  }

  /** The `AdaptiveSparkPlan` whose stage numbers it uses. */
  get adaptive(): PlanNode | undefined {
    return this.surroundings.adaptive;
  }

  /** Part of a subquery or a cached plan. */
  get isNested(): boolean {
    return this.surroundings.isNested;
  }
}
