// The figures as Markdown, laid out as Prettier would, so that they can be pasted into docs/verdicts.md.
import { RECORDED } from "../support/recorded";
import { KINDS } from "./kinds";

const HEADINGS = ["The file holds", "Runs", "Sides", "Wrong", "Certain", "Right", "Likely", "Right"];

/** Rounded down, so that 100% means all. */
const percent = (part, whole) => (whole === 0 ? "–" : `${Math.floor((100 * part) / whole)}%`);

function row({ label, runs }, { sides, wrong, certain, likely }) {
  const shares = [certain, likely].flatMap(({ given, right }) => [percent(given, sides), percent(right, given)]);
  return [label, runs.length, sides, wrong, ...shares].map(String);
}

function table(rows) {
  const widths = HEADINGS.map((_, column) => Math.max(...[HEADINGS, ...rows].map((cells) => cells[column].length)));
  const rule = widths.map((width, column) => (column === 0 ? "-" : ":").padStart(width, "-"));
  const pad = (cell, column) => (column === 0 ? cell.padEnd(widths[column]) : cell.padStart(widths[column]));
  return [HEADINGS, rule, ...rows].map((cells) => `| ${cells.map(pad).join(" | ")} |`).join("\n");
}

export function report({ verdicts, whatIf }) {
  const versions = RECORDED.map(({ spark }) => spark).sort(new Intl.Collator("en", { numeric: true }).compare);
  const joins = RECORDED.flatMap((run) => run.joins).length;
  return [
    `${RECORDED.length} runs with ${joins} joins, on Spark ${versions[0]} to ${versions.at(-1)}:`,
    table(Object.entries(KINDS).map(([name, kind]) => row(kind, verdicts[name]))),
    `From a capture, what-if predicted ${whatIf.predicted} of ${whatIf.reruns} reruns, ${whatIf.single} of them with a single outcome.`,
  ].join("\n\n");
}
