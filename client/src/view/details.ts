import type { OperatorDetails, TextRun } from "../../../shared/src/picture";
import type { Fix } from "../picture/messages";
import { sideCharts } from "./charts";
import { button, html } from "./dom";

const text = (runs: readonly TextRun[]): (Node | string)[] =>
  runs.map((run) => (run.style === "plain" ? run.text : html(run.style, {}, run.text)));

function fixItem({ title, isPreferred, disabled }: Fix, onFix: (title: string) => void): HTMLElement {
  const control = button(title, () => onFix(title), { class: isPreferred ? "preferred" : "" });
  control.disabled = disabled !== undefined;
  return html("li", {}, control, disabled ? ` ${disabled.reason}` : "");
}

export function detailsContent(
  { heading, paragraphs, table, closing, fixes, sides }: OperatorDetails<Fix>,
  onFix: (title: string) => void,
): HTMLElement[] {
  const rows = table.map((cells, row) =>
    html("tr", {}, ...cells.map((cell, column) => html(row * column === 0 ? "th" : "td", {}, ...text(cell)))),
  );
  const fixList = (some: readonly Fix[]): HTMLElement =>
    html("ul", { class: "fixes" }, ...some.map((fix) => fixItem(fix, onFix)));
  const others = fixes.filter(({ isPreferred }) => !isPreferred);
  return [
    html("h2", {}, ...text(heading)),
    ...paragraphs.map((runs) => html("p", {}, ...text(runs))),
    fixList(fixes.filter(({ isPreferred }) => isPreferred)),
    html("div", { class: "sides" }, ...sides.map(sideCharts)),
    ...(others.length ? [html("h3", {}, "Other things to try"), fixList(others)] : []),
    html("table", {}, ...rows),
    ...closing.map((runs) => html("p", { class: "quiet" }, ...text(runs))),
  ];
}
