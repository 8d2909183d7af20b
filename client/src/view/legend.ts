// Explains the marks that the graph has at the moment, and no others.
import type { CardLine } from "../../../shared/src/picture";
import { html } from "./dom";
import type { Drawn } from "./fold";

const withTone =
  (wanted: CardLine["tone"]) =>
  ({ lines }: Drawn): boolean =>
    lines.some(({ tone }) => tone === wanted);

const ENTRIES: readonly [mark: string, meaning: string, isOn: (card: Drawn) => boolean][] = [
  ["selected", "selected", () => true],
  ["warning", "warning", withTone("warning")],
  ["hint", "AQE hint", withTone("hint")],
  ["share", "task time", ({ share }) => share !== null],
  ["rows", "rows", ({ rows }) => rows !== null],
  ["aside", "subquery or cache", ({ isAside }) => isAside],
  ["fold", "folded: click to open", ({ isFold }) => isFold === true],
];

export const legendFor = (cards: readonly Drawn[]): HTMLElement[] =>
  ENTRIES.filter(([, , isOn]) => cards.some(isOn)).map(([mark, meaning]) =>
    html("li", {}, html("span", { class: `mark-${mark}` }), meaning),
  );
