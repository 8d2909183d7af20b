import type { Analysis, PlanReport } from "../../report/analysis";
import type { PlanNode } from "../../read/plan/model";
import { isJoin } from "../../read/plan/operators";
import { shortened } from "../../text/quote";
import type { Span } from "../../text/span";
import { joinName, STRATEGY_NAMES, TYPE_NAMES } from "../words/names";
import { planSummary } from "../words/summary";
import { regionsOf, type Region } from "./extents";

export interface OutlineEntry extends Region {
  readonly kind: "plan" | "section" | "join";
  readonly detail: string;
  readonly children: OutlineEntry[];
}

function joinEntry({ evidence: { subtrees } }: PlanReport, node: PlanNode): OutlineEntry {
  const { type } = subtrees.argumentsOf(node);
  const strategy = node.operator.kind === "join" ? STRATEGY_NAMES[node.operator.strategy] : "logical join";
  return {
    kind: "join",
    title: joinName(subtrees, node),
    detail: strategy + (type ? `, ${TYPE_NAMES[type]}` : ""),
    name: node,
    start: node.start,
    end: node.lineEnd,
    children: [],
  };
}

/** Joins are listed flat within their section: nested, thirty of them would run off the side bar. */
function planEntry(report: PlanReport, title: string): OutlineEntry {
  const { plan } = report.evidence;
  const sections = regionsOf(plan).map((region): OutlineEntry => ({
    ...region,
    title: shortened(region.title),
    kind: "section",
    detail: "",
    children: [],
  }));
  const joins = plan.nodes.filter(({ operator }) => isJoin(operator)).map((node) => joinEntry(report, node));
  const { start } = plan;
  const end = sections.reduce((latest, section) => Math.max(latest, section.end), plan.end);
  const name: Span = { start, end: start };
  const whole: OutlineEntry = { kind: "plan", title, detail: planSummary(report), name, start, end, children: [] };
  const open = [whole];
  for (const entry of [...sections, ...joins].sort((a, b) => a.start - b.start)) {
    while (open.length > 1 && (open.at(-1) as OutlineEntry).end < entry.end) open.pop();
    open.at(-1)?.children.push(entry);
    if (entry.kind === "section") open.push(entry);
  }
  return whole;
}

export const outlineOf = ({ plans }: Analysis): OutlineEntry[] =>
  plans.map((report, index) => planEntry(report, `Plan ${index + 1}`));
