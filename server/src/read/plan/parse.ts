import { checkCount, MAX_JOINS } from "../limits";
import { lineEndAt, matchAt, testAt } from "../../text/lines";
import type { Span } from "../../text/span";
import { DetailList } from "./detail-list";
import { endOfFields } from "./details";
import type { ParsedText, Plan, TreeRole } from "./model";
import { isJoin, type Operator } from "./operators";
import { standsAsOperator } from "./operator-syntax";
import { TreeBuilder } from "./tree-builder";
import { TreeLine } from "./tree-line";

const HEADER = /={2,5} ([A-Z][\w .]{1,120}?) ={2,5}/y;
const DETAIL_HEADING = /\((\d{1,9})\) [A-Z]/y;
const JOIN_ENTRY = /\w*(?:Join|CartesianProduct).{0,60}\n(?:Left keys|Left output|Join type|Join condition)/y;
const SUBQUERY_HEADING = /Subquery:\d+/y;
const SET_STATEMENT = /set[ \t]+`?spark\./iy;
const ELISION = /(\[|\(|<)?(\.\.\.|…|snip)/y;

const ROLES: ReadonlyMap<string, TreeRole> = new Map([
  ["Parsed Logical Plan", "parsed"],
  ["Analyzed Logical Plan", "analyzed"],
  ["Optimized Logical Plan", "optimized"],
  ["Physical Plan", "physical"],
]);
const ROLE_ORDER: readonly TreeRole[] = ["parsed", "analyzed", "optimized", "physical", "subquery"];
const SECTIONS: ReadonlyMap<string, "final" | "current" | "initial"> = new Map([
  ["Final Plan", "final"],
  ["Current Plan", "current"],
  ["Initial Plan", "initial"],
]);

/** Finds the plans in cleaned text. It throws nothing but `LimitExceeded`. */
export function parse(text: string): ParsedText {
  return new Parser(text).run();
}

class Parser {
  private readonly plans: Plan[] = [];
  private readonly remarks: Span[] = [];
  private readonly line: TreeLine;
  private plan: Plan | undefined;
  private role: TreeRole | undefined;
  private builder: TreeBuilder | undefined;
  /** The last line with no drawing: a root if a branch follows, else prose. */
  private looseLine = -1;
  /** Inside text that repeats operators without being part of the plan. */
  private skipping: "until-detail" | "until-header" | undefined;
  /** Set while reading numbered details that were pasted without their tree. */
  private treeless: TreeBuilder | undefined;
  private joins = 0;

  constructor(private readonly text: string) {
    this.line = new TreeLine(text);
  }

  run(): ParsedText {
    const { text, line } = this;
    for (let start = 0; start < text.length; start = line.end + 1) {
      line.readDrawing(start, lineEndAt(text, start));
      if (line.contentStart < line.end) this.readLine();
    }
    this.closeDetail(text.length);
    return { plans: this.plans.filter((plan) => plan.nodes.length > 0), remarks: this.remarks };
  }

  private readLine(): void {
    const { text, line } = this;
    const at = line.contentStart;
    const first = text[at];
    if (first === "=" && this.readHeader()) return;
    if (line.branch !== "none") return this.skipping ? undefined : this.readBranch();
    if (first === "(" && this.readDetailHeading()) return;
    if (first === "-" ? text[at + 1] === "-" : (first === "S" || first === "s") && testAt(SET_STATEMENT, text, at)) {
      this.remarks.push({ start: at, end: line.end });
    } else if (first === "S" && this.plan && testAt(SUBQUERY_HEADING, text, at)) {
      this.plan.headings.push({
        start: at,
        end: SUBQUERY_HEADING.lastIndex,
        title: text.slice(at, SUBQUERY_HEADING.lastIndex),
        opensTree: true,
      });
      this.startTree("subquery", true);
    } else if (!this.skipping) this.readLooseLine();
  }

  private readHeader(): boolean {
    const { text, line } = this;
    const title = matchAt(HEADER, text, line.contentStart)?.[1];
    if (title === undefined) return false;
    const end = HEADER.lastIndex;
    const role = ROLES.get(title);
    const section = SECTIONS.get(title);
    if (role) this.startTree(role, true);
    else if (!section) {
      this.closeDetail(line.start);
      this.builder = undefined;
      this.skipping = title === "Subqueries" ? undefined : "until-header";
      return true;
    } else if (this.skipping) return true;
    else {
      this.takeLooseLineAsRoot();
      (this.builder ?? this.startTree("physical", false)).startSection(section, line.column);
    }
    this.plan?.headings.push({ start: line.contentStart, end, title, opensTree: !section });
    this.looseLine = -1;
    return true;
  }

  private readDetailHeading(): boolean {
    const { text, line } = this;
    if (!testAt(DETAIL_HEADING, text, line.contentStart)) return false;
    const nameStart = DETAIL_HEADING.lastIndex - 1;
    if ((!this.plan || this.treeless) && testAt(JOIN_ENTRY, text, nameStart)) this.addJoinWithoutTree(nameStart);
    const { plan } = this;
    if (!plan) return false;
    this.closeDetail(line.start, true);
    plan.details.open(Number(text.slice(line.contentStart + 1, nameStart - 2)), line.contentStart);
    this.builder = undefined;
    this.looseLine = -1;
    // A cached plan's entry prints the whole cached tree a second time.
    this.skipping = text.startsWith("InMemoryRelation", nameStart) ? "until-detail" : undefined;
    return true;
  }

  private addJoinWithoutTree(nameStart: number): void {
    const { line } = this;
    const { contentStart } = line;
    line.contentStart = nameStart;
    const builder = this.treeless ?? this.startTree("physical", false);
    builder.markElision();
    this.addNode(builder, line.readOperator());
    this.treeless = builder;
    line.contentStart = contentStart;
  }

  private closeDetail(limit: number, anotherFollows = false): void {
    const { plan } = this;
    const start = plan?.details.openStart;
    if (!plan || start === undefined) return;
    plan.end = anotherFollows ? limit - 1 : endOfFields(this.text, start, limit);
    plan.details.close(plan.end);
  }

  private readLooseLine(): void {
    const { text, line, builder } = this;
    this.looseLine = line.start;
    if (!builder && this.plan?.details.openStart !== undefined) return;
    if (testAt(ELISION, text, line.contentStart)) {
      this.looseLine = -1;
      return builder?.markElision();
    }
    const operator = line.readOperator();
    // The analyzed plan opens with its schema, which can look like anything.
    const isAnnounced = builder?.awaitsRoot === true && this.role !== "analyzed";
    if (
      isAnnounced
        ? /^[A-Z]/.test(line.name)
        : operator.kind === "join" && standsAsOperator(text, line.nameStart + line.name.length)
    ) {
      this.addNode(isAnnounced ? builder : this.builderForLooseRoot(), operator);
    }
  }

  private readBranch(): void {
    this.takeLooseLineAsRoot();
    const operator = this.line.readOperator();
    if (this.builder || /^[A-Z]/.test(this.line.name))
      this.addNode(this.builder ?? this.startTree("physical", false), operator);
  }

  /** A branch or a section header is at hand. Decides whether the line before it began a new tree. */
  private takeLooseLineAsRoot(): void {
    const { text, line, looseLine } = this;
    if (looseLine < 0) return;
    const { start, end } = line;
    const fitsOpenTree = this.builder?.hasPlaceFor(line) === true;
    line.readDrawing(looseLine, lineEndAt(text, looseLine));
    const operator = line.readOperator();
    const nameEnd = line.nameStart + line.name.length;
    const isRoot =
      operator.kind === "unknown"
        ? !fitsOpenTree && /^[A-Z][a-z]*[A-Z]/.test(line.name) && line.bars === 0
        : standsAsOperator(text, nameEnd, isJoin(operator) ? "join" : "other");
    if (isRoot) this.addNode(this.builderForLooseRoot(), operator);
    this.looseLine = -1;
    line.readDrawing(start, end);
  }

  private builderForLooseRoot(): TreeBuilder {
    return this.builder?.awaitsRoot ? this.builder : this.startTree("physical", false);
  }

  private addNode(builder: TreeBuilder, operator: Operator): void {
    if (isJoin(operator)) checkCount(++this.joins, MAX_JOINS, "joins");
    builder.add(this.line);
    if (this.plan) this.plan.end = this.line.end;
    this.looseLine = -1;
  }

  private startTree(role: TreeRole, isWhole: boolean): TreeBuilder {
    const { text, line } = this;
    this.closeDetail(line.start);
    const continuesPlan =
      role === "subquery" || (this.role && ROLE_ORDER.indexOf(role) > ROLE_ORDER.indexOf(this.role));
    if (!this.plan || !continuesPlan) {
      this.plan = {
        text,
        start: line.start,
        end: line.end,
        nodes: [],
        headings: [],
        details: new DetailList(),
      };
      this.plans.push(this.plan);
    }
    this.role = role;
    this.treeless = undefined;
    this.skipping = undefined;
    this.looseLine = -1;
    return (this.builder = new TreeBuilder(this.plan, { role, isWhole, shapeLost: false, isCut: false }));
  }
}
