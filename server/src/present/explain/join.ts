import { SIDES, type Side } from "../../../../shared/src/joins";
import type { ReportedJoin } from "../../report/analysis";
import { assignmentText, workingLevers } from "../../edit/setting-fixes";
import { attributesIn, columnName } from "../../read/plan/join-arguments";
import { isBounded } from "../../read/plan/statistics";
import { capitalised, code, listed, sentences } from "../../text/quote";
import type { Join } from "../../infer/verdict/model";
import { assumptionsSentence } from "../words/assumptions";
import { nonEmptyText, openConditions, verdictText } from "../words/hints";
import { measuredText, sizeText, STRATEGY_NAMES, tablesLabel, TYPE_NAMES } from "../words/names";
import { offerText } from "../words/remedies";
import { courseText } from "./course";
import type { Explanation } from "./model";
import { whatIfText } from "./what-if";

const KEYS_SHOWN = 3;

function headingOf({ choice, type, args }: Join): string {
  const keys = [...new Set(attributesIn(args.leftKeys.slice(0, 2000)).map(columnName))];
  const shown = keys.slice(0, KEYS_SHOWN).map(code).join(", ") + (keys.length > KEYS_SHOWN ? ", …" : "");
  const parts = [
    `**${capitalised(STRATEGY_NAMES[choice.strategy])}**`,
    type && TYPE_NAMES[type],
    choice.buildSide && `builds ${choice.buildSide}`,
    shown,
  ];
  return parts.filter(Boolean).join(" · ");
}

function stageText(join: Join, side: Side): string {
  const { kind, stage, isHidden } = join[side];
  if (kind === "unmatched") return "input not shown";
  if (kind === "exchange") return join.phase === "static" ? "shuffled" : "shuffle not run yet";
  return kind === "stage"
    ? `stage ${stage?.id ?? "?"}${isHidden === true ? ", hidden from the rule" : ""}`
    : "no stage of its own";
}

function sizeCell(join: Join, side: Side): string | undefined {
  const { size, broadcast, estimate } = join[side];
  const table = broadcast && measuredText(broadcast.statistics);
  const estimated = estimate.isPlaceholder
    ? "unknown to Spark"
    : isBounded(estimate.bytes)
      ? `estimated ${sizeText(estimate.bytes)}`
      : undefined;
  return measuredText(size) ?? (table && `${table} (hash table)`) ?? estimated;
}

function tableOf(join: Join): string[][] {
  const rows: string[][] = [];
  const add = (label: string, cell: (side: Side) => string | undefined, otherwise = "not printed"): void => {
    const cells = SIDES.map(cell);
    if (cells.some(Boolean)) rows.push([label, ...cells.map((text) => text || otherwise)]);
  };
  add("", (side) => {
    const label = tablesLabel(join[side].sources);
    return `${side}: ${label ? `${code(label)} · ` : ""}${stageText(join, side)}`;
  });
  add("size", (side) => sizeCell(join, side));
  add("non-empty partitions", (side) => join[side].stage && nonEmptyText(join[side].stage));
  if (join.environment.settings.localMapThreshold > 0) {
    add("largest partition", (side) => {
      const largest = join[side].stage?.largest;
      return largest && isBounded(largest) ? sizeText(largest) : undefined;
    });
  }
  add("query's hint", (side) => join[side].userHint, "none");
  add("AQE hint", (side) => verdictText(join.verdict[side], "**"));
  return rows;
}

function undecidedText(join: ReportedJoin): string | undefined {
  if (join.findings.some(({ code }) => code === "not-run" || code === "inputs-unmatched")) return undefined;
  const open = SIDES.filter(
    (side) => join.verdict[side].confidence === "unknown" && openConditions(join, side).length > 0,
  );
  const conditions = open.map((side) => `the ${side} side is ${listed(openConditions(join, side))}`);
  return conditions.length
    ? `Plan text has no partition sizes: ${conditions.join("; ")}. The capture snippet reads them.`
    : undefined;
}

function leverText(join: ReportedJoin): string | undefined {
  const [first] = workingLevers(join);
  return (
    first &&
    `A setting that ${first.isSure ? "changes" : "may change"} this for every query: ${code(`SET ${assignmentText(first.lever)};`)}`
  );
}

/** VS Code shows 250 pixels of a hover, so each remedy shares a paragraph with its cause. */
function findingTexts(join: ReportedJoin): string[] {
  const offered = new Set<string | undefined>();
  return join.findings.map(({ text, severity, offer }) => {
    const remedy = offer && offerText(join, offer);
    const isNew = !offered.has(remedy);
    offered.add(remedy);
    return sentences(severity === "warning" && "**Warning:**", text, isNew && remedy);
  });
}

export function explainJoin(join: ReportedJoin): Explanation {
  const said = (parts: (string | undefined)[]): string[] => parts.filter((part): part is string => Boolean(part));
  return {
    heading: headingOf(join),
    paragraphs: said([whatIfText(join), ...findingTexts(join)]),
    table: tableOf(join),
    closing: said([sentences(assumptionsSentence(join), courseText(join)), undecidedText(join), leverText(join)]),
  };
}
