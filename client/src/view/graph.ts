import type { Card } from "../../../shared/src/picture";
import { html } from "./dom";
import { boxAround, layOut, middleOf, overlap, type Placed } from "./layout";
import { Scene } from "./scene";
import { Viewport } from "./viewport";

export type OnSelect = (id: number, movesFocus: boolean) => void;

const PAN_STEP = 80;
export const ZOOM_STEP = 1.4;
const KEYS = "Arrows move between operators, Enter goes to the text, Shift with an arrow pans, + and - zoom, 0 fits.";
const ARROWS: Readonly<Record<string, readonly [number, number]>> = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};

export class Graph {
  private readonly scene = new Scene();
  readonly element = html(
    "div",
    { class: "graph", tabindex: 0, role: "listbox", "aria-label": `The plan's operators. ${KEYS}` },
    this.scene.layer,
  );
  readonly viewport = new Viewport(this.element, (view, scale) => this.scene.show(view, scale));
  private placed = new Map<number | null, Placed>();
  private selected: Placed | undefined;
  private awaitsStart = true;

  constructor(private readonly onSelect: OnSelect) {
    this.element.addEventListener("keydown", (event) => this.press(event) && event.preventDefault());
    this.element.addEventListener("click", (event) => {
      const point = { ...this.viewport.pointOf(event), width: 0, height: 0 };
      const hit = [...this.placed.values()].find((placed) => overlap(placed, point));
      if (hit) onSelect(hit.card.id, event.detail > 1);
    });
  }

  /** An edit that adds or removes no card leaves the view where the user put it. */
  draw(cards: readonly Card[], isNew: boolean): void {
    this.awaitsStart ||= isNew || cards.length !== this.placed.size;
    const placed = layOut(cards);
    this.placed = new Map(placed.map((each) => [each.card.id, each]));
    this.scene.draw(placed);
    this.viewport.refresh();
  }

  select(id: number | null): void {
    const hasMoved = id !== this.selected?.card.id;
    this.selected = this.placed.get(id);
    this.scene.select(this.selected);
    this.element.setAttribute("aria-activedescendant", `card-${id}`);
    if (this.awaitsStart) this.start();
    else if (this.selected && hasMoved) this.viewport.reveal(this.selected);
  }

  start(): void {
    if (this.placed.size === 0) return;
    this.viewport.start(boxAround([...this.placed.values()]), this.selected);
    this.awaitsStart = false;
  }

  fit(): void {
    if (this.placed.size > 0) this.viewport.fit(boxAround([...this.placed.values()]));
  }

  /** Up is the parent, down the first input, and sideways the next card that way: a sibling, if there is one. */
  private cardToward([across, down]: readonly [number, number]): Placed | undefined {
    const all = [...this.placed.values()];
    const from = this.selected;
    if (!from) return all[0];
    if (down) return down < 0 ? from.parent : all.find(({ card }) => card.parent === from.card.id);
    const distance = (to: Placed): number =>
      Math.abs(middleOf(to) - middleOf(from)) +
      (to.card.parent === from.card.parent ? 0 : 1e6 + 4 * Math.abs(to.y - from.y));
    return all
      .filter((to) => (middleOf(to) - middleOf(from)) * across > 1)
      .sort((a, b) => distance(a) - distance(b))[0];
  }

  /** Returns whether the key was ours. */
  private press({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
    const arrow = ARROWS[key];
    if (ctrlKey || metaKey || altKey) return false;
    if (arrow && shiftKey) this.viewport.panBy(-arrow[0] * PAN_STEP, -arrow[1] * PAN_STEP);
    else if (arrow) {
      const next = this.cardToward(arrow);
      if (next) this.onSelect(next.card.id, false);
    } else if (key === "Enter" && this.selected) this.onSelect(this.selected.card.id, true);
    else if (key === "+" || key === "=") this.viewport.zoomBy(ZOOM_STEP);
    else if (key === "-") this.viewport.zoomBy(1 / ZOOM_STEP);
    else if (key === "0") this.fit();
    else return false;
    return true;
  }
}
