// Makes a plan small enough to read, by drawing each stretch of lesser cards as one.
import type { Card, CardLine } from "../../../shared/src/picture";

/** A fold has the id of the card that it opens on. */
export type Drawn = Card & { readonly isFold?: true };

/** More than fit a screen at a readable size. */
const MOST_TRIED = 60;
const TABLES_NAMED = 2;

const hasTone = ({ lines }: Card, ...tones: CardLine["tone"][]): boolean =>
  lines.some(({ tone }) => tones.includes(tone));
const byRank = (a: Card, b: Card): number => (a.rank ?? 0) - (b.rank ?? 0);
const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** `members` has the top one first. */
function foldOf(members: readonly [Card, ...Card[]]): Drawn {
  const [top] = members;
  if (members.length === 1) return top;
  const joins = members.filter(({ kind }) => kind === "join").sort(byRank);
  const tables = [...new Set(members.filter(({ kind }) => kind === "scan").map(({ lines }) => lines[0]?.text))];
  const named = tables.slice(0, TABLES_NAMED).join(", ") + (tables.length > TABLES_NAMED ? ", …" : "");
  const warnings = joins.filter((join) => hasTone(join, "warning")).length;
  const title = joins.length > 0 ? plural(joins.length, "join") : named || `${top.lines[0]?.text} …`;
  const lines: CardLine[] = [
    { tone: "title", text: title },
    { tone: "quiet", text: joins.length > 0 ? named : "" },
    { tone: "warning", text: warnings > 0 ? `⚠ ${plural(warnings, "warning")}` : "" },
  ];
  const { id } = joins[0] ?? top;
  return { ...top, id, kind: "other", rank: null, share: null, lines: lines.filter(({ text }) => text), isFold: true };
}

function foldedAround(cards: readonly Card[], kept: ReadonlySet<number>): Drawn[] {
  const groupOf = new Map<number | null, [Card, ...Card[]]>();
  for (const card of cards) {
    const above = kept.has(card.id) || kept.has(card.parent ?? -1) ? undefined : groupOf.get(card.parent);
    above?.push(card);
    groupOf.set(card.id, above ?? [card]);
  }
  const drawn = new Map([...new Set(groupOf.values())].map((members) => [members, foldOf(members)]));
  const hasKept = new Set(
    cards.filter(({ id }) => kept.has(id)).flatMap(({ id, parent }) => [groupOf.get(id), groupOf.get(parent)]),
  );
  // A subquery is a tree of its own, and one without a join would only take the room.
  for (const members of drawn.keys())
    if (members[0].parent === null && !hasKept.has(members) && !members.some(({ kind }) => kind === "join"))
      drawn.delete(members);
  return [...drawn.values()].map((card) => {
    const above = groupOf.get(card.parent);
    return { ...card, parent: (above && drawn.get(above)?.id) ?? null };
  });
}

/** The other cards of its tree, the nearest first, each with its neighbour on the way from the focus. */
function waysFrom(cards: readonly Card[], focus: Card): Map<Card, Card | undefined> {
  const byId = new Map<number | null, Card>(cards.map((card) => [card.id, card]));
  const inputs = new Map<number | null, Card[]>(cards.map(({ id }) => [id, []]));
  for (const card of cards) inputs.get(card.parent)?.push(card);
  const ways = new Map<Card, Card | undefined>([[focus, undefined]]);
  for (const card of ways.keys())
    for (const next of [...(inputs.get(card.id) ?? []), byId.get(card.parent)])
      if (next && !ways.has(next)) ways.set(next, card);
  ways.delete(focus);
  return ways;
}

/** Keeps what `fits` allows: the focus, then the joins with a mark, then the nearest joins, then the nearest of the rest. */
export function foldToFit(
  cards: readonly Card[],
  focusId: number | null,
  fits: (drawn: readonly Drawn[]) => boolean,
): readonly Drawn[] {
  const focus = cards.find(({ id }) => id === focusId) ?? cards[0];
  if (!focus || (cards.length <= MOST_TRIED && fits(cards))) return cards;
  const kept = new Set([focus.id]);
  const keepIfFits = ({ id }: Card): unknown =>
    kept.has(id) || fits(foldedAround(cards, kept.add(id))) || kept.delete(id);
  const ways = waysFrom(cards, focus);
  // A healthy card that hangs on a fold would only break the fold up.
  const isNextToKept = (card: Card): boolean => {
    let way = ways.get(card);
    while (card.kind === "join" && way && way !== focus && way.kind !== "join") way = ways.get(way);
    return way !== undefined && kept.has(way.id);
  };
  const marked = cards.filter((card) => hasTone(card, "warning", "hint", "proposal")).sort(byRank);
  marked.slice(0, MOST_TRIED).forEach(keepIfFits);
  const near = [...ways.keys()].slice(0, MOST_TRIED);
  for (const card of new Set([...near.filter(({ kind }) => kind === "join"), ...near]))
    if (isNextToKept(card)) keepIfFits(card);
  return foldedAround(cards, kept);
}
