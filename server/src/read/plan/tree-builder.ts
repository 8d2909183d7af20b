import { checkCount, MAX_DEPTH } from "../limits";
import { lastAtOrBefore } from "../../text/span";
import { STEP } from "./drawing";
import type { Plan } from "./model";
import type { Edge, PlanNode, Section, Tree } from "./node";
import { barsOf, columnOf, type PrintedName, type TreeLine } from "./tree-line";

/** Spark draws a subquery or a cached plan two steps in. */
const INNER_STEP = 2 * STEP;
/** A line seldom closes more than one section. Searching every open one would make deep nesting quadratic. */
const SCOPES_SEARCHED = 8;
const OWN_QUERY = /Subquery|InMemoryRelation/;

/** A node that can still get children. */
interface Open {
  readonly node: PlanNode;
  column: number;
  /** The bars that its inputs' lines must have. */
  bars: string;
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

/** Where a line stands in the drawing. */
interface Place {
  readonly column: number;
  readonly bars: string;
}

function parentIndex({ open }: Scope, column: number): number {
  return lastAtOrBefore(open, (each) => each.column, column - 1);
}

function isInputOf(parent: Open, { column, bars }: Place): boolean {
  return column - parent.column === STEP && !parent.hasLastInput && parent.bars === bars;
}

function fits(scope: Scope, place: Place): boolean {
  const parent = scope.open[parentIndex(scope, place.column)];
  return (
    parent !== undefined &&
    (isInputOf(parent, place) || (place.column - parent.column === INNER_STEP && !parent.hasLastInput))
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
    return this.scopeFitting(this.placeOf(line)) >= 0;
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

  add(line: TreeLine, printed: PrintedName): void {
    const place = this.placeOf(line);
    const { column } = place;
    if (line.branch !== "none" && !OWN_QUERY.test(printed.name)) this.adoptFirstChild(place);
    const fitting = this.scopeFitting(place);
    if (fitting >= 0 && !this.awaitsRoot) {
      this.scopes.length = fitting + 1;
      this.scope = this.scopes[fitting] ?? this.scope;
    }
    const { open } = this.scope;
    const depth = parentIndex(this.scope, column);
    const above = open[depth];
    const follows = depth === open.length - 1;
    const isInput = above !== undefined && isInputOf(above, place) && !(this.afterElision && follows);
    if (isInput && line.branch === "last") above.hasLastInput = true;
    this.noteShape(line, printed, fitting < 0 && !this.awaitsRoot);

    const edge = isInput ? "input" : above ? "inner" : "section";
    const node = this.addNode(line, printed, above?.node ?? this.scope.host, edge);
    while (open.length > depth + 1) open.pop();
    // The `:` of a `:-` goes on down, past everything below this node.
    const bars = line.branch === "more" ? `${place.bars.padEnd(column - STEP)}:` : place.bars;
    open.push({ node, column, bars, hasLastInput: false });
    this.checkDepth();
    this.last = node;
    this.size++;
    this.afterElision = false;
  }

  private placeOf(line: TreeLine): Place {
    return { column: columnOf(line), bars: barsOf(this.plan.text, line) };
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

  private scopeFitting(place: Place): number {
    const outermost = Math.max(0, this.scopes.length - SCOPES_SEARCHED);
    for (let index = this.scopes.length - 1; index >= outermost; index--) {
      if (fits(this.scopes[index] as Scope, place)) return index;
    }
    return -1;
  }

  /** A selection often starts at the first operator's name, which loses that line's indentation alone. */
  private adoptFirstChild({ column, bars }: Place): void {
    const root = this.scope.open[0];
    if (!root || this.size !== 1 || this.tree.isWhole || this.afterElision) return;
    if (column - root.column >= STEP || !root.node.isLast) {
      root.column = column - STEP;
      root.bars = bars;
    }
  }

  private noteShape(line: TreeLine, { name }: PrintedName, isMisfit: boolean): void {
    this.sawMisfit ||= isMisfit;
    this.tree.isCut ||= isMisfit || name === "";
    this.sawIndentation ||= this.plan.text.startsWith("  ", line.start);
    this.tree.shapeLost = this.sawMisfit && !this.sawIndentation;
  }

  private addNode(line: TreeLine, printed: PrintedName, parent: PlanNode | undefined, edge: Edge): PlanNode {
    const { name, operator, start, end, isCompiled } = printed;
    const neverRan =
      operator.kind === "logical-join" || parent?.operator.kind === "empty" || parent?.section === "logical";
    const startsOwnQuery = edge === "inner" && OWN_QUERY.test(name);
    const node: PlanNode = {
      name,
      operator,
      start,
      end,
      lineStart: line.start,
      lineEnd: line.end,
      index: this.plan.nodes.length,
      parent,
      children: [],
      lastChild: undefined,
      edge,
      isLast: line.branch === "last",
      isCompiled,
      tree: this.tree,
      section: neverRan ? "logical" : this.scope.section,
      adaptive: parent?.operator.kind === "adaptive" ? parent : startsOwnQuery ? undefined : parent?.adaptive,
      isNested: startsOwnQuery || (parent?.isNested ?? this.tree.role === "subquery"),
    };
    this.plan.nodes.push(node);
    if (parent) {
      parent.children.push(node);
      parent.lastChild = node;
    }
    return node;
  }

  private checkDepth(): void {
    checkCount(this.scope.open.length + this.scopes.length - 1, MAX_DEPTH, "levels of nesting");
  }
}
