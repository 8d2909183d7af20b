// The picture's folding, which runs in its page.
import fc from "fast-check";
import { expect, test } from "vitest";
import { foldToFit } from "../client/src/view/fold";

const cardsFrom = (shape) =>
  shape.map(([above, kind], id) => ({
    id,
    parent: id === 0 ? null : above % id,
    kind,
    rank: kind === "join" ? id + 1 : null,
    lines: [{ tone: "title", text: `t${id}` }],
  }));

test("a folded plan is still one tree, with the focus as it is and every join counted once", () => {
  const shapes = fc.array(fc.tuple(fc.nat(), fc.constantFrom("join", "stage", "scan")), {
    minLength: 1,
    size: "large",
    maxLength: 90,
  });
  fc.assert(
    fc.property(shapes, fc.nat(), fc.integer({ min: 1, max: 30 }), (shape, chosen, room) => {
      const cards = cardsFrom(shape);
      const focus = cards[chosen % cards.length];
      const drawn = foldToFit(cards, focus.id, ({ length }) => length <= room);
      expect(drawn.find(({ id }) => id === focus.id).lines).toEqual(focus.lines);
      drawn.forEach(({ parent }, at) => expect(at ? drawn.slice(0, at).map(({ id }) => id) : [null]).toContain(parent));
      const joinsIn = ({ kind, lines }) => (kind === "join" ? 1 : Number(/^\d+(?= join)/.exec(lines[0].text) ?? 0));
      const total = (some) => some.reduce((sum, card) => sum + joinsIn(card), 0);
      expect(total(drawn)).toBe(total(cards));
      const around = cards.filter(({ id, parent }) => parent === focus.id || id === focus.parent).length;
      expect(drawn.length).toBeLessThanOrEqual(Math.max(room, 1 + around));
    }),
    { seed: 15 },
  );
});

test("a subquery without a join is left out for room, unless it holds the focus", () => {
  const main = cardsFrom([
    [0, "join"],
    [0, "scan"],
    [0, "scan"],
  ]);
  const subquery = [
    { ...main[1], id: 3, kind: "other", parent: null },
    { ...main[1], id: 4, parent: 3 },
  ];
  const idsAround = (focus) =>
    foldToFit([...main, ...subquery], focus, ({ length }) => length <= 3).map(({ id }) => id);
  expect(idsAround(0)).toEqual([0, 1, 2]);
  expect(idsAround(4)).toEqual([0, 3, 4]);
});
