import { SIDES, type Side } from "../../../../shared/src/joins";
import { isSetting } from "../../advise/remedy";
import { isBounded } from "../../read/plan/statistics";
import type { JoinReport, SideReport } from "../../report/model";
import { capitalised, code, sentences } from "../../text/quote";
import { messageOn } from "../findings/messages";
import { assumptionsSentence } from "../words/assumptions";
import { conditionsText, nonEmptyText, verdictText } from "../words/hints";
import { STRATEGY_NAMES, tablesLabel, TYPE_NAMES } from "../words/names";
import { remediesText, setStatement } from "../words/remedies";
import { fullSize, sizeText } from "../words/sizes";
import { courseText } from "./course";
import type { Explanation } from "./model";
import { whatIfText } from "./what-if";

const KEYS_SHOWN = 3;

function headingOf({ choice, type, keys }: JoinReport): string {
  const parts = [
    `**${capitalised(STRATEGY_NAMES[choice.strategy])}**`,
    type && TYPE_NAMES[type],
    choice.buildSide && `builds ${choice.buildSide}`,
    keys.slice(0, KEYS_SHOWN).map(code).join(", ") + (keys.length > KEYS_SHOWN ? ", …" : ""),
  ];
  return parts.filter(Boolean).join(" · ");
}

function stageText({ phase }: JoinReport, { input, stage, isHiddenFromRule }: SideReport): string {
  if (input === "unmatched") return "input not shown";
  if (input === "exchange") return phase === "static" ? "shuffled" : "shuffle not run yet";
  return input === "stage"
    ? `stage ${stage?.id ?? "?"}${isHiddenFromRule ? ", hidden from the rule" : ""}`
    : "no stage of its own";
}

function tableOf(join: JoinReport): string[][] {
  const rows: string[][] = [];
  const add = (
    label: string,
    cell: (of: SideReport, side: Side) => string | undefined,
    otherwise = "not printed",
  ): void => {
    const cells = SIDES.map((side) => cell(join[side], side));
    if (cells.some(Boolean)) rows.push([label, ...cells.map((text) => text || otherwise)]);
  };
  add("", (of, side) => {
    const label = tablesLabel(of.tables);
    return `${side}: ${label ? `${code(label)} · ` : ""}${stageText(join, of)}`;
  });
  add("size", ({ size }) => fullSize(size));
  add("non-empty partitions", ({ stage }) => stage && nonEmptyText(stage));
  if (join.settings.localMapThreshold > 0)
    add("largest partition", ({ stage }) => (stage && isBounded(stage.largest) ? sizeText(stage.largest) : undefined));
  add("query's hint", ({ userHint }) => userHint, "none");
  add("AQE hint", (_, side) => verdictText(join, side));
  return rows;
}

function undecidedText(join: JoinReport): string | undefined {
  if (join.findings.some(({ code }) => code === "not-run" || code === "inputs-unmatched")) return undefined;
  const open = SIDES.filter((side) => join.verdict[side].confidence === "unknown" && join[side].openConditions.length);
  const conditions = open.map((side) => `the ${side} side is ${conditionsText(join, side)}`);
  return conditions.length
    ? `Plan text has no partition sizes: ${conditions.join("; ")}. The capture snippet reads them.`
    : undefined;
}

const settingTexts = ({ remedies }: JoinReport): string[] =>
  remedies
    .filter(isSetting)
    .filter(({ changesStrategy }) => changesStrategy)
    .map(
      (setting) =>
        `A setting that ${setting.isSure ? "changes" : "may change"} this for every query: ${code(setStatement(setting))}`,
    );

/** VS Code shows 250 pixels of a hover, so each remedy shares a paragraph with its cause. */
function findingTexts(join: JoinReport): string[] {
  const offered = new Set<string | undefined>();
  return join.findings.map((finding) => {
    const remedy = remediesText(join, finding.remedies);
    const isNew = !offered.has(remedy);
    offered.add(remedy);
    return sentences(finding.severity === "warning" && "**Warning:**", messageOn(join, finding), isNew && remedy);
  });
}

export function explainJoin(join: JoinReport): Explanation {
  const said = (parts: (string | undefined)[]): string[] => parts.filter((part): part is string => Boolean(part));
  return {
    heading: headingOf(join),
    paragraphs: said([whatIfText(join), ...findingTexts(join)]),
    table: tableOf(join),
    closing: said([sentences(assumptionsSentence(join), courseText(join)), undecidedText(join), ...settingTexts(join)]),
  };
}
