import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { KINDS } from "./accuracy/kinds";
import { measure } from "./accuracy/measure";
import { report } from "./accuracy/report";

/**
 * Shares, each a few sides below what is measured. `certain` and `likely` are shares of all sides, and the others of
 * the sides so called. When "likely" turns into "certain", lower the one floor and raise the other.
 */
const FLOORS = {
  capture: { certain: 0.98 },
  formatted: { certain: 0.53, likely: 0.12, likelyRight: 0.65 },
  simple: { certain: 0.27, likely: 0.04, likelyRight: 0.85 },
  extended: { certain: 0.27, likely: 0.04, likelyRight: 0.85 },
  aloneAsAssumed: { certain: 0.38, likely: 0.39, likelyRight: 0.72 },
  // Only here do runs break the assumptions, so only here may a verdict be wrong.
  alone: { certain: 0.35, likely: 0.24, likelyRight: 0.68, certainRight: 0.81, truthPossible: 0.87 },
  beforeRun: { certain: 0.19 },
};
const NEVER_WRONG = { certainRight: 1, truthPossible: 1 };
const SINGLE_OUTCOME_FLOOR = 0.85;

const shares = ({ sides, wrong, certain, likely }) => ({
  certain: certain.given / sides,
  certainRight: certain.right / certain.given,
  likely: likely.given / sides,
  likelyRight: likely.right / likely.given,
  truthPossible: (sides - wrong) / sides,
});

let figures;
beforeAll(() => {
  figures = measure();
});

describe.each(Object.keys(KINDS))("%s", (kind) => {
  test.each(Object.entries({ ...NEVER_WRONG, ...FLOORS[kind] }))("%s is at least %f", (share, floor) =>
    expect(shares(figures.verdicts[kind])[share]).toBeGreaterThanOrEqual(floor),
  );
});

test("every kind of file has floors", () => expect(Object.keys(FLOORS)).toEqual(Object.keys(KINDS)));

test("what-if predicts every rerun, most with a single outcome", () => {
  const { reruns, predicted, single } = figures.whatIf;
  expect(predicted).toBe(reruns);
  expect(single / reruns).toBeGreaterThanOrEqual(SINGLE_OUTCOME_FLOOR);
});

test("the docs hold what `npm run accuracy` prints", () =>
  expect(readFileSync("docs/verdicts.md", "utf8")).toContain(`\n\n${report(figures)}\n\n`));
