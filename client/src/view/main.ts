// The page inside the panel. It draws what it is sent, and reports what the user does.
import type { FromPage, PlanFile, ToPage } from "../picture/messages";
import { detailsContent } from "./details";
import { button, html } from "./dom";
import { Graph, ZOOM_STEP } from "./graph";
import { JoinList } from "./join-list";

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void; setState(file: PlanFile | null): void };
const panel = acquireVsCodeApi();

function highlight(id: number | null): void {
  graph.select(id);
  joins.select(id);
}

function choose(id: number, movesFocus: boolean): void {
  highlight(id);
  panel.postMessage({ kind: "select", id, movesFocus });
}

const graph = new Graph(choose);
const joins = new JoinList(choose);
const title = html("h1");
const plans = html("select", { "aria-label": "Plan" });
const plumbing = html("input", { type: "checkbox" });
const graphOnly = html("input", { type: "checkbox" });
const notice = html("p", { class: "notice", role: "status" });
const details = html("section", { class: "details", tabindex: 0, "aria-label": "The selected operator" });
const toolbar = html(
  "header",
  {},
  title,
  plans,
  html("label", {}, plumbing, "All operators"),
  html("label", {}, graphOnly, "Graph only"),
  button("−", () => graph.viewport.zoomBy(1 / ZOOM_STEP), { "aria-label": "Zoom out" }),
  button("+", () => graph.viewport.zoomBy(ZOOM_STEP), { "aria-label": "Zoom in" }),
  button("Fit", () => graph.fit()),
  button("Unfold", () => graph.unfold()),
);
graphOnly.addEventListener("change", () => document.body.classList.toggle("graph-only", graphOnly.checked));
for (const control of [plans, plumbing])
  control.addEventListener("change", () =>
    panel.postMessage({ kind: "show", plan: plans.selectedIndex, withPlumbing: plumbing.checked }),
  );
document.body.append(toolbar, notice, graph.element, graph.legend, joins.element, details);

let file: PlanFile | null = null;
/** What the details start with, to tell when they should be read from the top again. */
let opening: string | undefined;

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if (data.kind === "picture") {
    const { picture } = data;
    panel.setState((file = data.file));
    title.textContent = title.title = file?.name ?? "";
    toolbar.hidden = picture.plans.length === 0;
    plans.hidden = picture.plans.length < 2;
    plans.replaceChildren(...picture.plans.map((name) => html("option", {}, name)));
    plans.selectedIndex = picture.plan;
    plumbing.checked = data.withPlumbing;
    notice.textContent = picture.notice;
    joins.draw(picture.joins);
    graph.draw(picture.cards, data.isNew);
  } else if (data.kind === "selection") highlight(data.id);
  else if (data.kind === "details") {
    const hadFocus = details.contains(document.activeElement);
    details.replaceChildren(
      ...(data.details
        ? detailsContent(data.details, (title) => panel.postMessage({ kind: "fix", title, uri: file?.uri }))
        : []),
    );
    if (hadFocus && document.hasFocus()) details.focus();
    const before = opening;
    opening = JSON.stringify([data.id, data.details?.paragraphs[0]]);
    if (opening !== before) details.scrollTop = 0;
  }
});
panel.postMessage({ kind: "ready" });
