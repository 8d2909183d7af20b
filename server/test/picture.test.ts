import { describe, expect, test } from "vitest";
import { reportedIn, twoTablePlan } from "../../test/support/analysis";
import { example, fixture } from "../../test/support/recorded";
import { analyze } from "../src/report/analysis";
import { MAX_CARDS } from "../src/read/limits";
import { chartsOf } from "../src/present/picture/charts";
import { pictureOf } from "../src/present/picture/picture";
import { cardAt } from "../src/present/picture/shown";

const draw = (text, withPlumbing = false) => pictureOf(analyze(text).report, { plan: 0, withPlumbing });
const titleOf = (card) => card?.lines[0].text;

describe("the graph", () => {
  test("has joins, stages and scans, and plumbing only when asked", () => {
    const { cards } = draw(example("shuffle-hash"));
    expect(cards.map((card) => [titleOf(card), titleOf(cards.find(({ id }) => id === card.parent))])).toEqual([
      ["Result", undefined],
      ["Shuffle stage 2", "Result"],
      ["⋈ Shuffled hash", "Shuffle stage 2"],
      ["Shuffle stage 0", "⋈ Shuffled hash"],
      ["orders", "Shuffle stage 0"],
      ["Shuffle stage 1", "⋈ Shuffled hash"],
      ["customers", "Shuffle stage 1"],
    ]);
    expect(cards[2].lines.map(({ text }) => text)).toEqual(
      expect.arrayContaining(["↻ was sort-merge", "right: SHUFFLE_HASH"]),
    );
    // The Final Plan numbers its operators 1 to 20, and the root stands above them.
    expect(draw(example("shuffle-hash"), true).cards).toHaveLength(21);
  });

  test("widens an edge with its bytes, and claims none that it does not know", () => {
    const flows = draw(twoTablePlan({ left: "8000.0 B", right: "1000.0 B" })).cards.map(({ flow }) => flow);
    expect(flows).toEqual([null, null, 1, null, 0.5, null]);
  });

  test("draws no edge where the tree's shape is lost", () => {
    const { cards } = draw(example("four-tables").replace(/ +/g, " "));
    expect(cards.filter(({ kind }) => kind === "join").length).toBeGreaterThanOrEqual(3);
    expect(cards.filter(({ parent }) => parent !== null)).toEqual([]);
  });

  test("gives way to a notice past its limit, or without a plan", () => {
    const wide = `== Physical Plan ==\nUnion\n${":- Scan parquet t\n".repeat(MAX_CARDS)}+- Scan parquet t\n`;
    expect(draw(wide)).toMatchObject({ cards: [], notice: expect.stringContaining("10,000") });
    expect(draw("hello").notice).toContain("No Spark plan found");
  });

  test.each([
    ["Filter (3)", "orders"],
    ["Exchange (5)", "Shuffle stage 0"],
    ["AQEShuffleRead (14)", "Shuffle stage 1"],
    ["SortMergeJoin Inner (29)", "⋈ Shuffled hash"],
  ])("stands for %s with the card %s", (line, title) => {
    const text = example("shuffle-hash");
    const analysis = analyze(text);
    const { at } = analysis.report.plans[0].operators.find((operator) => text.startsWith(line, operator.at.start));
    const card = cardAt(analysis, at.start, false);
    expect(titleOf(draw(text).cards.find(({ id }) => id === card.id))).toBe(title);
  });
});

test("the table puts a warning before a larger join", () => {
  const union = (...plans) =>
    `== Physical Plan ==\nUnion\n${plans
      .map((plan, index) =>
        plan
          .split("\n")
          .slice(3, -1)
          .map((line, at) => (at ? (index ? "   " : ":  ") : index ? "+- " : ":- ") + line.slice(3))
          .join("\n"),
      )
      .join("\n")}`;
  const large = twoTablePlan({ left: "90.0 GiB, rowCount=1.00E+9", right: "80.0 GiB, rowCount=1.00E+9" });
  const { rows } = draw(union(large, twoTablePlan({ join: "CartesianProduct", tables: ["a", "b"] }))).joins;
  expect(rows.map(({ cells }) => cells[1].text)).toEqual(["a ⋈ b", "orders ⋈ customers"]);
});

describe("the charts", () => {
  const rightOf = (text) => chartsOf(reportedIn(text)[0], "right");

  test("draw each partition against the thresholds", () => {
    const settings =
      "SET spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold=400;\nSET spark.sql.adaptive.advisoryPartitionSizeInBytes=1;\n";
    const { partitions, gauges } = rightOf(
      `${settings}-- stage 1: bytesByPartitionId=[100,200,0*198]\n${twoTablePlan()}`,
    );
    expect(partitions.bars.map(({ height }) => height)).toEqual([0.25, 0.5, ...Array(198).fill(0)]);
    expect(partitions.thresholds).toEqual([
      { label: "hashed up to 400 B", at: 1 },
      { label: "skewed above 256 MiB", at: null },
    ]);
    expect(gauges[1]).toMatchObject({ from: 0.01, to: 0.01, threshold: { at: 0.2 } });
  });

  test("keep a lone large partition among thousands", () => {
    const plan = twoTablePlan().replaceAll(", 200)", ", 4000)");
    const { bars } = rightOf(`-- stage 1: bytesByPartitionId=[0*1234,70,0*2765]\n${plan}`).partitions;
    expect([
      bars.length,
      bars.findIndex(({ height }) => height > 0),
      bars.findLastIndex(({ height }) => height > 0),
    ]).toEqual([200, 61, 61]);
  });

  test("show bounds where that is all there is, and nothing where nothing is known", () => {
    expect(rightOf(twoTablePlan())).toMatchObject({
      partitions: null,
      gauges: [{ caption: "size: 10.5 KiB" }, { from: 1 / 200, to: 20 / 200 }],
    });
    expect(rightOf(fixture("q64.formatted.plan"))).toBeUndefined();
  });
});
