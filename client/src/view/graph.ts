import type { Card } from "../../../shared/src/picture";
import { html } from "./dom";
import { foldToFit, type Drawn } from "./fold";
import { boxAround, layOut, middleOf, overlap, type Placed } from "./layout";
import { legendFor } from "./legend";
import { Scene } from "./scene";
import { Viewport } from "./viewport";

export type OnSelect = (id: number, movesFocus: boolean) => void;

const PAN_STEP = 80;
export const ZOOM_STEP = 1.4;
const KEYS =
  "Arrows move between operators, Enter goes to the text, Shift with an arrow pans, + and - zoom, 0 fits, U unfolds.";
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
  readonly legend = html("ul", { class: "legend", "aria-label": "Legend" });
  readonly viewport = new Viewport(this.element, {
    onChange: (view, scale) => this.scene.show(view, scale),
    onResize: () => this.isFolded && this.fit(),
  });
  private cards: readonly Card[] = [];
  private placed = new Map<number | null, Placed>();
  private selectedId: number | null = null;
  private isFolded = true;
  private awaitsSelection = false;

  constructor(private readonly onSelect: OnSelect) {
    this.element.addEventListener("keydown", (event) => this.press(event) && event.preventDefault());
    this.element.addEventListener("click", (event) => {
      const point = { ...this.viewport.pointOf(event), width: 0, height: 0 };
      // The first click of two may have moved the cards.
      const hit = event.detail > 1 ? this.selected : [...this.placed.values()].find((placed) => overlap(placed, point));
      if (hit) onSelect(hit.card.id, event.detail > 1);
    });
  }

  private get selected(): Placed | undefined {
    return this.placed.get(this.selectedId);
  }

  /** The selection, which comes next, decides what is folded. Unfolded, an edit leaves the view where the user put it. */
  draw(cards: readonly Card[], isNew: boolean): void {
    this.isFolded ||= isNew;
    this.cards = cards;
    this.awaitsSelection = this.isFolded;
    if (!this.isFolded) this.place(cards);
  }

  select(id: number | null): void {
    const hasMoved = id !== this.selectedId;
    this.selectedId = id;
    const { selected } = this;
    if (this.awaitsSelection || (this.isFolded && (!selected || selected.card.isFold))) return this.fit();
    this.markSelected();
    if (selected && hasMoved) this.viewport.reveal(selected);
  }

  /** Shows the whole plan at a readable size, folded as far as that takes. */
  fit(): void {
    [this.isFolded, this.awaitsSelection] = [true, false];
    this.place(foldToFit(this.cards, this.selectedId, (drawn) => this.viewport.canRead(boxAround(layOut(drawn)))));
    if (this.placed.size > 0) this.viewport.start(boxAround([...this.placed.values()]), this.selected);
  }

  unfold(): void {
    this.isFolded = false;
    this.place(this.cards);
    if (this.placed.size > 0) this.viewport.start(boxAround([...this.placed.values()]), this.selected);
  }

  private place(cards: readonly Drawn[]): void {
    const placed = layOut(cards);
    this.placed = new Map(placed.map((each) => [each.card.id, each]));
    this.scene.draw(placed);
    this.legend.replaceChildren(...legendFor(cards));
    this.markSelected();
    this.viewport.refresh();
  }

  private markSelected(): void {
    this.scene.select(this.selected);
    this.element.setAttribute("aria-activedescendant", `card-${this.selectedId}`);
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
    else if (key === "u") this.unfold();
    else return false;
    return true;
  }
}
