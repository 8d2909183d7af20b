// The cards and edges on screen. Only those in view are in the page, so a frame costs the same in a plan of any size.
import { html, svg } from "./dom";
import { boxAround, middleOf, overlap, type Box, type Placed } from "./layout";

const [THINNEST, THICKEST] = [2, 14];
/** Below these scales a card's smaller text, and then its title, cannot be read. */
const [ONE_LINE, SHAPES_ONLY] = [0.6, 0.22];

const markOf = ({ card: { lines } }: Placed): string | undefined =>
  ["warning", "hint"].find((tone) => lines.some((line) => line.tone === tone));

function cardElement(placed: Placed): HTMLElement {
  const { card, x, y, width, height } = placed;
  const { id, kind, lines, rank, share, isFold } = card;
  const mark = markOf(placed);
  const element = html(
    "div",
    {
      id: `card-${id}`,
      class: ["card", isFold ? "fold" : kind, mark && `has-${mark}`, rank === 1 && "worst"].filter(Boolean).join(" "),
      role: "option",
      title: lines.map(({ text }) => text).join("\n"),
    },
    ...lines.map(({ text, tone }) => html("div", { class: tone }, text)),
  );
  Object.assign(element.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  element.style.setProperty("--share", `${100 * (share ?? 0)}%`);
  return element;
}

/** Each input meets its parent on its own side, so that a thick edge does not cover a thin one. */
function edgeElement(input: Placed, parent: Placed): SVGElement {
  const { rows, isAside } = input.card;
  const reach = parent.width / 2 - THICKEST;
  const [x, y] = [
    middleOf(parent) + Math.max(-reach, Math.min(reach, middleOf(input) - middleOf(parent))),
    parent.y + parent.height,
  ];
  const bend = (y + input.y) / 2;
  const width = rows ? THINNEST + rows.width * (THICKEST - THINNEST) : 1;
  const path = svg("path", {
    d: `M${x},${y - 4}V${y}C${x},${bend} ${middleOf(input)},${bend} ${middleOf(input)},${input.y}v4`,
    class: isAside ? "aside" : rows ? "measured" : "",
    "stroke-width": width,
  });
  // On the outer side of the curve, where no other edge runs.
  const side = middleOf(input) < middleOf(parent) ? -1 : 1;
  const place = {
    x: middleOf(input) + side * (width / 2 + 4),
    y: input.y - 7,
    "text-anchor": side < 0 ? "end" : "start",
  };
  return svg("g", {}, path, ...(rows ? [svg("text", place, rows.label)] : []));
}

/** The whole plan in a few paths. A join with a hint or a warning is drawn larger, so that it still shows. */
function sketchOf(cards: readonly Placed[]): SVGElement {
  const paths = new Map(["links", "other", "join", "hint", "warning"].map((name) => [name, ""]));
  const extend = (name: string, data: string): unknown => paths.set(name, paths.get(name) + data);
  for (const placed of cards) {
    const { card, parent, x, y, width, height } = placed;
    if (parent) extend("links", `M${middleOf(placed)},${y}L${middleOf(parent)},${parent.y + parent.height}`);
    extend(markOf(placed) ?? (card.kind === "join" ? "join" : "other"), `M${x},${y}h${width}v${height}h${-width}z`);
  }
  return svg(
    "svg",
    { class: "sketch", "aria-hidden": "true" },
    ...[...paths].map(([name, d]) => svg("path", { class: name, d })),
  );
}

interface Part {
  readonly box: Box;
  readonly make: () => Element;
  readonly holder: Element;
  element?: Element;
}

export class Scene {
  readonly layer = html("div", { class: "layer" });
  private parts: Part[] = [];
  private cards = new Map<Placed | undefined, Part>();
  private selected: Part | undefined;

  draw(placed: readonly Placed[]): void {
    const holder = svg("svg", { class: "edges", "aria-hidden": "true" });
    this.cards = new Map(placed.map((box) => [box, { box, make: () => cardElement(box), holder: this.layer }]));
    const edges = placed.flatMap((input): Part[] => {
      const { parent } = input;
      return parent ? [{ box: boxAround([input, parent]), make: () => edgeElement(input, parent), holder }] : [];
    });
    this.parts = [...edges, ...this.cards.values()];
    this.layer.replaceChildren(sketchOf(placed), holder);
  }

  /** The selected card is always in the page, for a screen reader to name. */
  select(placed: Placed | undefined): void {
    this.selected?.element?.removeAttribute("aria-selected");
    this.selected = this.cards.get(placed);
    if (this.selected) this.mount(this.selected).setAttribute("aria-selected", "true");
  }

  show(view: Box, scale: number): void {
    const isSketch = scale < SHAPES_ONLY;
    this.layer.style.transform = `scale(${scale}) translate(${-view.x}px, ${-view.y}px)`;
    this.layer.classList.toggle("far", scale < ONE_LINE);
    this.layer.classList.toggle("sketched", isSketch);
    for (const part of this.parts) {
      if (!isSketch && overlap(part.box, view)) this.mount(part);
      else if (part !== this.selected) part.element?.remove();
    }
  }

  private mount(part: Part): Element {
    part.element ??= part.make();
    if (!part.element.isConnected) part.holder.append(part.element);
    return part.element;
  }
}
