import { bySide } from "../../../../shared/src/joins";
import { childOn } from "../../infer/evidence/inputs";
import type { PlanEvidence } from "../../infer/evidence/joins";
import { tablesIn } from "../../infer/evidence/subtrees";
import { keyNamesOf } from "../../read/plan/join-arguments";
import type { PlanNode } from "../../read/plan/model";
import { isJoin } from "../../read/plan/operators";
import type { Analysis } from "../../report/analysis";
import type { PlanReport } from "../../report/model";
import {} from "../../report/stages";
import type { MappedText } from "../../text/mapped-text";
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

function joinEntry({ subtrees }: PlanEvidence, node: PlanNode): OutlineEntry {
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
    title: joinName(sides),
    detail: strategy + (type ? `, ${TYPE_NAMES[type]}` : ""),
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
  const joins = plan.nodes.filter(({ operator }) => isJoin(operator)).map((node) => joinEntry(evidence, node));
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
