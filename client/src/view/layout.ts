import { flextree } from "d3-flextree";
import type { Drawn as Card } from "./fold";

export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface Placed extends Box {
  readonly card: Card;
  readonly parent: Placed | undefined;
}

/** `picture.css` has the same line height and padding. */
const LINE_HEIGHT = 16;
const PADDING = 10;
const CHARACTER_WIDTH = 6.9;
/** In a short word, the wide letters do not even out. */
const SPARE_CHARACTERS = 1;
const [NARROWEST, WIDEST] = [64, 260];
const [GAP_ACROSS, GAP_DOWN] = [16, 24];

/** Estimated from the text: measuring thousands of cards would lay the page out twice. */
function sizeOf({ lines }: Card): Pick<Box, "width" | "height"> {
  const longest = Math.max(
    ...lines.map(({ text, tone }) => text.length * (tone === "quiet" || tone === "plain" ? 0.94 : 1.1)),
  );
  const width = Math.round(
    Math.min(WIDEST, Math.max(NARROWEST, (longest + SPARE_CHARACTERS) * CHARACTER_WIDTH + 2 * PADDING)),
  );
  return { width, height: lines.length * LINE_HEIGHT + PADDING };
}

/** Parents stand above their inputs, and separate trees side by side. */
export function layOut(cards: readonly Card[]): Placed[] {
  const inputs = new Map<number | null, Card[]>(cards.map(({ id }) => [id, []])).set(null, []);
  for (const card of cards) inputs.get(card.parent)?.push(card);
  const layout = flextree<Card | null>({
    children: (card) => inputs.get(card?.id ?? null),
    nodeSize: ({ data }) => {
      const size = data && sizeOf(data);
      return size ? [size.width + GAP_ACROSS, size.height + GAP_DOWN] : [0, 0];
    },
  });
  const placed = new Map<number | null, Placed>();
  for (const { data: card, x, y } of layout(layout.hierarchy(null)).descendants()) {
    if (!card) continue;
    const size = sizeOf(card);
    placed.set(card.id, { card, parent: placed.get(card.parent), x: x - size.width / 2, y, ...size });
  }
  return [...placed.values()];
}

export const middleOf = ({ x, width }: Box): number => x + width / 2;

export const overlap = (a: Box, b: Box): boolean =>
  a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;

export function boxAround(boxes: readonly Box[]): Box {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const [right, bottom] = [
    Math.max(...boxes.map((box) => box.x + box.width)),
    Math.max(...boxes.map((box) => box.y + box.height)),
  ];
  return { x, y, width: right - x, height: bottom - y };
}
