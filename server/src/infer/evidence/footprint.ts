// The tables, columns and filters that a plan shows, and whether a statement could have left them.
import { detailText, fieldOf, inlineText } from "../../read/plan/details";
import { attributesIn, columnName } from "../../read/plan/join-arguments";
import type { Plan, PlanNode } from "../../read/plan/model";
import { readSource } from "../../read/plan/scans";
import type { Relation, Select, Statement } from "../../read/sql/model";
import type { Subtrees } from "./subtrees";

interface Column {
  readonly name: string;
  readonly table: string | undefined;
  readonly use: "key" | "filter" | "output";
}

/** All in lower case. */
export interface Footprint {
  /** For each scan, its table or folder. */
  readonly scans: readonly (string | undefined)[];
  readonly tables: ReadonlySet<string>;
  readonly columns: readonly Column[];
  /** Every word of the plan. Undefined where the text is cut short or shows no columns. */
  readonly words: ReadonlySet<string> | undefined;
  /** The conditions of its filters, without the numbers of their columns. */
  readonly conditions: string;
}

const WORD = /[\p{L}\d_]+/gu;
/** Spark adds these to a filter by itself. */
const NULL_CHECK = /isnotnull\([^()]*\)/g;

/** What a cache was filled from was read by an earlier statement. */
function outsideCaches({ nodes }: Plan): PlanNode[] {
  const inside = new Set<PlanNode>();
  for (const node of nodes)
    if (node.parent && (node.parent.operator.kind === "scan" || inside.has(node.parent))) inside.add(node);
  return nodes.filter((node) => !inside.has(node) && node.section !== "logical");
}

export function footprintOf(plan: Plan, subtrees: Subtrees): Footprint {
  const nodes = outsideCaches(plan);
  const textOf = (node: PlanNode, label: string): string =>
    fieldOf(detailText(plan, node), label) ?? inlineText(plan, node);
  // The Initial Plan repeats the scans, and has those too that AQE dropped.
  const hasInitial = nodes.some(({ section }) => section === "initial");
  const scans = nodes
    .filter(({ operator, section }) => operator.kind === "scan" && (!hasInitial || section === "initial"))
    .map((node) => ({ node, source: readSource(plan, node) }));
  const conditions = [
    ...nodes.filter(({ name }) => name.endsWith("Filter")).map((node) => textOf(node, "Condition")),
    ...scans.map(
      ({ node }) => /PartitionFilters: \[([^\]]*)/.exec(detailText(plan, node) || inlineText(plan, node))?.[1],
    ),
  ].join("\n");
  const filtered = new Set(attributesIn(conditions.replace(NULL_CHECK, "")));
  const joins = nodes.filter(({ operator }) => operator.kind === "join").map((node) => subtrees.argumentsOf(node));
  const keys = new Set(joins.flatMap(({ leftKeys, rightKeys }) => attributesIn(`${leftKeys} ${rightKeys}`)));
  const columns = scans.flatMap(({ node, source }) =>
    attributesIn(textOf(node, "Output"))
      // Such as `_metadata`, which a data source reads for itself.
      .filter((attribute) => !attribute.startsWith("_"))
      .map((attribute): Column => ({
        name: columnName(attribute).toLowerCase(),
        table: source?.name.toLowerCase(),
        use: keys.has(attribute) ? "key" : filtered.has(attribute) ? "filter" : "output",
      })),
  );
  const text = plan.text.slice(plan.start, plan.end).toLowerCase();
  const showsAll = columns.length > 0 && !text.includes(" more fields");
  return {
    scans: scans.map(({ source }) => source?.name.toLowerCase()),
    tables: new Set(scans.flatMap(({ source }) => (source?.isTable ? source.name.toLowerCase() : []))),
    columns,
    words: showsAll ? new Set(text.match(WORD)) : undefined,
    conditions: conditions.replace(/#\d+L?/g, "").toLowerCase(),
  };
}

/** The `SELECT`s whose rows reach the result. A CTE that nothing reads leaves no trace in a plan. */
function feeding({ result }: Statement): Select[] {
  const found = new Set(result?.branches);
  for (const { relations } of found)
    for (const { body, view } of relations)
      if (!view?.isCached) for (const select of body?.branches ?? []) found.add(select);
  return [...found];
}

function hasValue(conditions: string, value: string): boolean {
  const isWordAt = (at: number): boolean => /\w/.test(conditions.charAt(at));
  for (let at = -1; value && (at = conditions.indexOf(value, at + 1)) >= 0;)
    if (!isWordAt(at - 1) && !isWordAt(at + value.length)) return true;
  return false;
}

/** Each costs a search of the plan's conditions, and a few are enough to tell two statements apart. */
const MAX_VALUES = 50;

/**
 * Undefined where the plan cannot be that of `statement`, or nothing shows that it is. Otherwise how well they agree,
 * the weightiest figure first. `views` are the definitions that it reads.
 */
export function agreement(plan: Footprint, statement: Statement, views: readonly Statement[]): number[] | undefined {
  const all = [statement, ...views];
  const leaves = all
    .flatMap(({ selects }) => selects.flatMap(({ relations }) => relations))
    .filter(({ body, view }) => !body || view?.isCached);
  const written = new Set(leaves.map(({ tableName }) => tableName));
  const isScanned = ({ tableName }: Relation): boolean => tableName !== undefined && plan.scans.includes(tableName);
  const mayHaveViews = !leaves.every(isScanned);
  const isOpen = all.some(({ isOpen }) => isOpen);
  const hasStar = all.some(({ hasStar }) => hasStar);
  const isNamed = ({ name }: { name: string }): boolean => all.some(({ words }) => words.has(name));
  const used = (use: Column["use"]): Column[] => plan.columns.filter((column) => column.use === use);

  // With no table in common, it takes more than a key's name.
  const namesAll = (columns: readonly Column[]): boolean => columns.length > 0 && columns.every(isNamed);
  if (!leaves.some(isScanned) && !namesAll(used("output")) && !namesAll(used("filter"))) return undefined;

  // A view that is defined elsewhere may read any table and filter on any column.
  const isOwn = (table: string | undefined): boolean =>
    table !== undefined && written.has(table) && plan.scans.indexOf(table) === plan.scans.lastIndexOf(table);
  const unnamed = plan.columns.filter((column) => !isNamed(column) && (!mayHaveViews || isOwn(column.table)));
  // A changed list of outputs leaves the joins as they were, so it counts only where the tables prove little.
  if (!isOpen && unnamed.some(({ use }) => use !== "output" || (mayHaveViews && !hasStar))) return undefined;
  const isUnwritten = (name: string): boolean => !written.has(name) && !isNamed({ name });
  if (!isOpen && !mayHaveViews && [...plan.tables].some(isUnwritten)) return undefined;

  const selects = feeding(statement);
  const comparisons = selects.flatMap((select) => select.comparisons);
  const isLost = ({ column }: { column: string }): boolean =>
    plan.words?.has(column) === false && !all.some(({ aliases }) => aliases.has(column));
  if (!isOpen && !mayHaveViews && comparisons.some(isLost)) return undefined;

  // A table that the plan lacks needs a scan to be a view of, unless it is on the side of an outer join that Spark can drop.
  const hasSpareScan = !plan.scans.every(isOwn);
  const optional = new Set(all.flatMap(({ joins }) => joins.map(({ type, right }) => type === "LeftOuter" && right)));
  const isMissing = (relation: Relation): boolean =>
    relation.tableName !== undefined && !relation.body && !isScanned(relation) && !optional.has(relation);
  const isJoined = ({ from, relations }: Select): boolean => from?.kind === "join" && relations.some(isMissing);
  if (!isOpen && !hasSpareScan && selects.some(isJoined)) return undefined;

  const values = comparisons.slice(0, MAX_VALUES).filter(({ value }) => hasValue(plan.conditions, value));
  return [Number(!mayHaveViews), values.length, hasStar ? 0 : -unnamed.length];
}
