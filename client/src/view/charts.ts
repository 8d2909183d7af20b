import type { BarChart, Gauge, SideCharts } from "../../../shared/src/picture";
import { html, svg } from "./dom";

const percent = (share: number): string => `${100 * share}%`;
/** Neither a small partition nor a small size may look like none. */
const visible = (share: number, least: number): number => (share > 0 ? Math.max(share, least) : 0);

function barChart({ caption, top, bars, thresholds }: BarChart): HTMLElement {
  const width = 1 / bars.length;
  const rects = bars.map(({ height, label }, index) =>
    svg(
      "rect",
      {
        class: "known",
        x: percent(index * width),
        width: percent(width),
        y: percent(1 - visible(height, 0.02)),
        height: percent(visible(height, 0.02)),
      },
      svg("title", {}, label),
    ),
  );
  const lines = thresholds.flatMap(({ at, label }, index) => {
    const y = percent(1 - at);
    return [
      svg("line", { x2: "100%", y1: y, y2: y }),
      svg("text", { x: "100%", y, dy: (at > 0.5 ? 12 : -4) * (index + 1), "text-anchor": "end" }, label),
    ];
  });
  return html(
    "figure",
    { class: "partitions" },
    html("figcaption", {}, `Size of each of ${caption}`),
    html("div", { class: "axis", "aria-hidden": "true" }, html("span", {}, top), html("span", {}, "0")),
    svg("svg", { class: "bars", role: "img", "aria-label": caption }, ...rects, ...lines),
  );
}

function gauge({ caption, from, to, threshold }: Gauge): HTMLElement {
  const x = percent(threshold?.at ?? 0);
  const drawing = svg(
    "svg",
    { class: "gauge", "aria-hidden": "true" },
    svg("rect", { class: "possible", width: percent(visible(to, 0.01)), height: "100%" }),
    svg("rect", { class: "known", width: percent(visible(from, 0.01)), height: "100%" }),
    ...(threshold ? [svg("line", { x1: x, x2: x, y1: -3, y2: 13 })] : []),
  );
  return html(
    "figure",
    {},
    html("figcaption", {}, caption),
    drawing,
    ...(threshold ? [html("div", { class: "limit" }, `┃ ${threshold.label}`)] : []),
  );
}

export function sideCharts({ title, partitions, gauges }: SideCharts): HTMLElement {
  return html(
    "section",
    {},
    html("h3", { title }, title),
    ...gauges.map(gauge),
    ...(partitions ? [barChart(partitions)] : []),
  );
}
