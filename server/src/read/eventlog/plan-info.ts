// A simple plan from an event's `sparkPlanInfo`, which is whole even where the plan's text is not.
import { asObjects, asText, type JsonObject } from "./json";
import type { PlanTextFault } from "./model";

/** Far beyond any real plan. The text grows with the square of the depth. */
const DEEPEST = 1000;
const CUT = /\.\.\. [\d,]+ more characters$/;
const CUT_MARK_WITHIN = 50;
/** Spark prints these as a mark on other operators' lines. */
const UNPRINTED = /^(WholeStageCodegen|InputAdapter)/;
const SUBQUERY = /^(Reused)?Subquery/;

interface Branch {
  readonly line: string;
  /** Subqueries and cached plans, which Spark prints further in and ahead of the inputs. */
  readonly nested: readonly Branch[];
  readonly inputs: readonly Branch[];
  /** An adaptive plan's, by heading. */
  readonly sections?: readonly (readonly [heading: string, plan: Branch])[];
}

const nameOf = (node: JsonObject): string => asText(node.nodeName) ?? "";

export function faultOf(text: string): PlanTextFault | undefined {
  if (/^\s*($|Truncated plan of )/.test(text)) return "absent";
  if (/^Found \d+ WholeStageCodegen subtrees/.test(text)) return "codegen";
  return CUT.test(text.trimEnd().slice(-CUT_MARK_WITHIN)) ? "cut" : undefined;
}

/** The operators' names, one list for each depth. */
export function levelsOf(root: JsonObject): string[][] {
  const levels: string[][] = [];
  for (let nodes = [root]; nodes.length > 0; nodes = nodes.flatMap(({ children }) => asObjects(children)))
    levels.push(nodes.map(nameOf));
  return levels;
}

function branchOf(node: JsonObject, initial?: JsonObject): Branch {
  const name = nameOf(node);
  const children = /^Reused/.test(name) ? [] : asObjects(node.children);
  const [first] = children;
  if (first && UNPRINTED.test(name)) return branchOf(first);
  const line = (asText(node.simpleString) ?? name).replace(/[\r\n]+/g, " ");
  if (first && name === "AdaptiveSparkPlan") {
    const sections: [string, Branch][] = [[line.includes("=true") ? "Final Plan" : "Current Plan", branchOf(first)]];
    const [before] = initial && nameOf(initial) === name ? asObjects(initial.children) : [];
    if (before === first) return { line, nested: [], inputs: [branchOf(first)] };
    if (before) sections.push(["Initial Plan", branchOf(before)]);
    return { line, nested: [], inputs: [], sections };
  }
  const nested = children.filter((child) => SUBQUERY.test(nameOf(child))).map((child) => branchOf(child));
  const inputs = children.filter((child) => !SUBQUERY.test(nameOf(child))).map((child) => branchOf(child));
  const isCached = inputs.length > 0 && /^(InMemoryTableScan|Scan In-memory)/.test(name);
  if (!isCached) return { line, nested, inputs };
  return { line, nested: [{ line: "InMemoryRelation", nested: inputs, inputs: [] }, ...nested], inputs: [] };
}

/** `lead` goes before the branch's own line, and `indent` before those below it. */
function print({ line, nested, inputs, sections = [] }: Branch, lead: string, indent: string, lines: string[]): void {
  const printAll = (branches: readonly Branch[], margin: string): void =>
    branches.forEach((branch, index) => {
      const isLast = index === branches.length - 1;
      print(branch, margin + (isLast ? "+- " : ":- "), margin + (isLast ? "   " : ":  "), lines);
    });
  lines.push(lead + line);
  for (const [heading, plan] of sections) {
    lines.push(`${indent}+- == ${heading} ==`);
    print(plan, `${indent}   `, `${indent}   `, lines);
  }
  printAll(nested, indent + (inputs.length > 0 ? ":  " : "   "));
  printAll(inputs, indent);
}

/** From an execution's last tree and its first. Undefined where the log has no tree to print. */
export function rebuiltPlan(last: JsonObject, first: JsonObject): string | undefined {
  if (!nameOf(last) || [last, first].some((tree) => levelsOf(tree).length > DEEPEST)) return undefined;
  const lines = ["== Physical Plan =="];
  print(branchOf(last, first), "", "", lines);
  return lines.join("\n");
}
