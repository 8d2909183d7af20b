import { bySide } from "../../../../shared/src/joins";
import { childOn } from "../../infer/evidence/inputs";
import type { PlanEvidence } from "../../infer/evidence/joins";
import { tablesIn } from "../../infer/evidence/subtrees";
import { keyNamesOf } from "../../read/plan/join-arguments";
import type { PlanNode } from "../../read/plan/model";
import { isJoin } from "../../read/plan/operators";
import type { Analysis } from "../../report/analysis";
import { isWarning, type JoinReport, type PlanReport } from "../../report/model";
import { given } from "../../text/lists";
import type { MappedText } from "../../text/mapped-text";
import { shortened } from "../../text/quote";
import type { Span } from "../../text/span";
import { joinName, STRATEGY_NAMES, TYPE_NAMES } from "../words/names";
import { markText } from "../words/brief";
import { firstLookAt, planSummary } from "../words/summary";
import { regionsOf, type Region } from "./extents";

export interface OutlineEntry extends Region {
  readonly kind: "plan" | "section" | "join";
  readonly detail: string;
  readonly children: OutlineEntry[];
}

/** `join` is given where the node ran or will run. */
function joinEntry({ subtrees }: PlanEvidence, node: PlanNode, join: JoinReport | undefined): OutlineEntry {
  const sides = bySide((side) => {
    const input = childOn(node, side);
    return {
      tables: input ? tablesIn(subtrees.sourcesOf(input)) : [],
      keys: keyNamesOf(subtrees.argumentsOf(node), side),
    };
  });
  const { type } = subtrees.argumentsOf(node);
  const strategy = node.operator.kind === "join" ? STRATEGY_NAMES[node.operator.strategy] : "logical join";
  return {
    kind: "join",
    title: (join?.findings.some(isWarning) ? "⚠ " : "") + joinName(sides),
    detail: (join && markText(join).replaceAll("⚠ ", "")) || strategy + (type ? `, ${TYPE_NAMES[type]}` : ""),
    name: node,
    start: node.start,
    end: node.lineEnd,
    children: [],
  };
}

/** Joins are listed flat within their section: nested, thirty of them would run off the side bar. */
function planEntry(evidence: PlanEvidence, report: PlanReport, title: string): OutlineEntry {
  const { plan } = evidence;
  const sections = regionsOf(plan).map((region): OutlineEntry => ({
    ...region,
    title: shortened(region.title),
    kind: "section",
    detail: "",
    children: [],
  }));
  const reported = new Map(report.joins.map((join) => [join.operator, join]));
  const joins = plan.nodes
    .filter(({ operator }) => isJoin(operator))
    .map((node) => joinEntry(evidence, node, reported.get(node.index)));
  const { start } = plan;
  const end = sections.reduce((latest, section) => Math.max(latest, section.end), plan.end);
  // Choosing the plan leads to its worst join.
  const worst = firstLookAt(report);
  const name: Span = (worst && plan.nodes[worst.join.operator]) ?? { start, end: start };
  const detail = given(worst?.text, planSummary(report)).join(" · ");
  const whole: OutlineEntry = { kind: "plan", title, detail, name, start, end, children: [] };
  const open = [whole];
  for (const entry of [...sections, ...joins].sort((a, b) => a.start - b.start)) {
    while (open.length > 1 && (open.at(-1) as OutlineEntry).end < entry.end) open.pop();
    open.at(-1)?.children.push(entry);
    if (entry.kind === "section") open.push(entry);
  }
  return whole;
}

const asPasted = (cleaned: MappedText, entry: OutlineEntry): OutlineEntry => ({
  ...entry,
  ...cleaned.toSource(entry),
  name: cleaned.toSource(entry.name),
  children: entry.children.map((child) => asPasted(cleaned, child)),
});

export const outlineOf = ({ plans, report, cleaned }: Analysis): OutlineEntry[] =>
  report.plans.map((each, index) =>
    asPasted(cleaned, planEntry(plans[index] as PlanEvidence, each, `Plan ${index + 1}`)),
  );
