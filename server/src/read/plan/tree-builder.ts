import { checkCount, MAX_DEPTH } from "../limits";
import { lastAtOrBefore } from "../../text/span";
import type { Plan, Section, Tree } from "./model";
import { PlanNode, type Edge } from "./node";
import type { TreeLine } from "./tree-line";

const STEP = 3;
/** Spark draws a subquery or a cached plan two steps in. */
const INNER_STEP = 2 * STEP;
const SCOPES_SEARCHED = 8;
const OWN_QUERY = /Subquery|InMemoryRelation/;

/** A node that can still get children. */
interface Open {
  readonly node: PlanNode;
  column: number;
  /** The fingerprint that its children's lines must have. */
  bars: number;
  hasLastInput: boolean;
}

/** Spark indents a Final or Initial Plan without regard to the tree around it, so each has columns of its own. */
interface Scope {
  readonly host: PlanNode | undefined;
  readonly section: Section;
  readonly headerColumn: number;
  readonly awaitsInitial: boolean;
  readonly open: Open[];
}

const columnOf = (open: Open): number => open.column;

function parentIndex({ open }: Scope, column: number): number {
  const top = open.length - 1;
  return (open[top]?.column ?? 0) < column ? top : lastAtOrBefore(open, columnOf, column - 1);
}

function isInputOf(parent: Open, line: TreeLine): boolean {
  return line.column - parent.column === STEP && !parent.hasLastInput && parent.bars === line.bars;
}

function fits(scope: Scope, line: TreeLine): boolean {
  const parent = scope.open[parentIndex(scope, line.column)];
  return (
    parent !== undefined &&
    (isInputOf(parent, line) || (line.column - parent.column === INNER_STEP && !parent.hasLastInput))
  );
}

/** Builds one tree from its lines. */
export class TreeBuilder {
  private readonly scopes: Scope[];
  private scope: Scope;
  private last: PlanNode | undefined;
  private size = 0;
  private afterElision = false;
  private sawMisfit = false;
  private sawIndentation = false;

  constructor(
    private readonly plan: Plan,
    private readonly tree: Tree,
  ) {
    const isPhysical = tree.role === "physical" || tree.role === "subquery";
    this.scope = {
      host: undefined,
      section: isPhysical ? "physical" : "logical",
      headerColumn: -1,
      awaitsInitial: false,
      open: [],
    };
    this.scopes = [this.scope];
  }

  get awaitsRoot(): boolean {
    return this.scope.open.length === 0;
  }

  hasPlaceFor(line: TreeLine): boolean {
    return this.scopeFitting(line) >= 0;
  }

  /** The user cut lines here, so the next line's parent may be among them. */
  markElision(): void {
    this.afterElision = this.tree.isCut = true;
  }

  startSection(section: "final" | "current" | "initial", headerColumn: number): void {
    if (section === "initial" && this.startInitialBesideFinal(headerColumn)) return;
    const outer = this.scope.section;
    const inherits = section === "initial" || outer === "initial" || outer === "logical";
    const host = this.last?.operator.kind === "adaptive" ? this.last : undefined;
    const top = this.scope.open.at(-1);
    if (host && top) top.hasLastInput = true;
    this.enter({
      host,
      section: inherits ? outer : section,
      headerColumn,
      awaitsInitial: section !== "initial",
      open: [],
    });
  }

  add(line: TreeLine): void {
    this.adoptFirstChild(line);
    const fitting = this.scopeFitting(line);
    if (fitting >= 0 && !this.awaitsRoot) {
      this.scopes.length = fitting + 1;
      this.scope = this.scopes[fitting] ?? this.scope;
    }
    const { open } = this.scope;
    const depth = parentIndex(this.scope, line.column);
    const above = open[depth];
    const follows = depth === open.length - 1;
    const isInput = above !== undefined && isInputOf(above, line) && !(this.afterElision && follows);
    if (isInput && line.branch === "last") above.hasLastInput = true;
    this.noteShape(line, fitting < 0 && !this.awaitsRoot);

    const node = this.makeNode(line, above?.node ?? this.scope.host, isInput ? "input" : above ? "inner" : "section");
    while (open.length > depth + 1) open.pop();
    const bars = line.bars + (line.branch === "more" ? line.column - STEP + 1 : 0);
    open.push({ node, column: line.column, bars, hasLastInput: false });
    this.checkDepth();
    this.last = node;
    this.size++;
    this.afterElision = false;
  }

  private startInitialBesideFinal(headerColumn: number): boolean {
    const exact = this.scopes.findLastIndex((scope) => scope.awaitsInitial && scope.headerColumn === headerColumn);
    const index = exact >= 0 ? exact : this.scopes.findLastIndex((scope) => scope.awaitsInitial);
    const final = this.scopes[index];
    if (!final) return false;
    this.scopes.length = index;
    this.enter({
      ...final,
      section: final.section === "logical" ? "logical" : "initial",
      awaitsInitial: false,
      open: [],
    });
    return true;
  }

  private enter(scope: Scope): void {
    this.scopes.push((this.scope = scope));
    this.checkDepth();
  }

  private scopeFitting(line: TreeLine): number {
    const outermost = Math.max(0, this.scopes.length - SCOPES_SEARCHED);
    for (let index = this.scopes.length - 1; index >= outermost; index--) {
      if (fits(this.scopes[index] as Scope, line)) return index;
    }
    return -1;
  }

  /** A selection often starts at the first operator's name, which loses that line's indentation alone. */
  private adoptFirstChild(line: TreeLine): void {
    const root = this.scope.open[0];
    if (!root || this.size !== 1 || this.tree.isWhole || this.afterElision) return;
    const gap = line.column - root.column;
    if (OWN_QUERY.test(line.name) || line.branch === "none") return;
    if (gap >= STEP || !root.node.isLast) {
      root.column = line.column - STEP;
      root.bars = line.bars;
    }
  }

  private noteShape(line: TreeLine, isMisfit: boolean): void {
    this.sawMisfit ||= isMisfit;
    this.tree.isCut ||= isMisfit || line.name === "";
    this.sawIndentation ||= line.text.startsWith("  ", line.start);
    this.tree.shapeLost = this.sawMisfit && !this.sawIndentation;
  }

  private makeNode(line: TreeLine, parent: PlanNode | undefined, edge: Edge): PlanNode {
    const neverRan =
      line.spelling.operator.kind === "logical-join" ||
      parent?.operator.kind === "empty" ||
      parent?.section === "logical";
    const startsOwnQuery = edge === "inner" && OWN_QUERY.test(line.name);
    const section = neverRan ? "logical" : this.scope.section;
    const adaptive = parent?.operator.kind === "adaptive" ? parent : startsOwnQuery ? undefined : parent?.adaptive;
    const isNested = startsOwnQuery || (parent?.isNested ?? this.tree.role === "subquery");
    const isAsParent = parent?.section === section && parent.adaptive === adaptive && parent.isNested === isNested;
    const surroundings = isAsParent ? parent.surroundings : { tree: this.tree, section, adaptive, isNested };
    const node = new PlanNode(line, surroundings, parent, edge, this.plan.nodes.length);
    this.plan.nodes.push(node);
    return node;
  }

  private checkDepth(): void {
    checkCount(this.scope.open.length + this.scopes.length - 1, MAX_DEPTH, "levels of nesting");
  }
}
