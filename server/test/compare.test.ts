import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { joinLine, measuredPlan, twoTablePlan } from "../../test/support/analysis";
import { captured, fixture, RECORDED } from "../../test/support/recorded";
import { analyze, compareFiles, COMPARISON_FORMATS } from "../src/api";

const filesOf = (texts) => [texts].flat().map((text, index) => ({ path: `${index}.plan`, analysis: analyze(text) }));
const compare = (before, after) =>
  JSON.parse(COMPARISON_FORMATS.json(compareFiles(filesOf(before), filesOf(after)))).queries;
const pairsOf = (before, after) => compare(before, after).flatMap(({ joins }) => joins);
const codes = (differences) => differences.map(({ code }) => code);

const threshold = (size) => `-- spark 3.5.3\nSET spark.sql.autoBroadcastJoinThreshold=${size};\n`;
const shuffled = (right, fields = {}) => measuredPlan(fields, { right: `${right}, rowCount=5.00E+4` });
const broadcast = (fields = {}) => `${joinLine("BroadcastHashJoin #1 #2", fields)}== Physical Plan ==
AdaptiveSparkPlan isFinalPlan=true
+- == Final Plan ==
   BroadcastHashJoin [id#1], [id#2], Inner, BuildRight, false
   :- FileScan parquet spark_catalog.default.orders[id#1] Batched: true
   +- BroadcastQueryStage 0, Statistics(sizeInBytes=16.0 MiB, rowCount=5.00E+4)
      +- BroadcastExchange HashedRelationBroadcastMode(List(input[0, int, true]),false), [plan_id=9]
         +- FileScan parquet spark_catalog.default.customers[id#2] Batched: true
`;

test("every plan compared with itself pairs each join and reports nothing", () => {
  const plans = readdirSync("test/fixtures", { recursive: true }).filter((name) => name.endsWith(".plan"));
  const texts = [...plans.map((name) => readFileSync(`test/fixtures/${name}`, "utf8")), ...RECORDED.map(captured)];
  const pairs = texts.flatMap((text) =>
    compareFiles(filesOf(text), filesOf(text)).queries.flatMap(({ joins }) => joins),
  );
  expect(pairs.length).toBeGreaterThan(200);
  for (const { before, after, ...rest } of pairs) {
    expect(after.at).toEqual(before.at);
    expect(rest).toMatchObject({
      status: "paired",
      cause: undefined,
      regressions: [],
      improvements: [],
      proposal: undefined,
    });
  }
}, 60_000);

describe("pairing", () => {
  test("tells q64's lookalike joins apart under other ids and lines", () => {
    const before = fixture("q64.formatted.plan");
    const after = `\n\n\n${before.replace(/#(\d+)/g, (_, id) => `#${Number(id) + 1000}`)}`;
    const pairs = pairsOf(before, after);
    expect(pairs).toHaveLength(36);
    expect(pairs.map(({ before, after }) => after.line - before.line)).toEqual(Array(36).fill(3));
  });

  test("ignores dates in paths, and which side a table is on", () => {
    const on = (day, swap) =>
      twoTablePlan({ tables: swap ? ["customers", `orders_${day}`] : [`orders_${day}`, "customers"] });
    expect(pairsOf(on("20261224"), on("20261225", true))).toMatchObject([{ status: "paired" }]);
  });

  test("finds queries in another order, and reports those that are new or gone", () => {
    const [a, b, c, d] = ["a", "b", "c", "d"].map((name) => twoTablePlan({ tables: [`${name}1`, `${name}2`] }));
    const found = compare([a, b, c], [d, b, a]).map(({ status, before, after }) =>
      [status, before?.path, after?.path].join(),
    );
    expect(found.sort()).toEqual(["gone,2.plan,", "new,,0.plan", "paired,0.plan,2.plan", "paired,1.plan,1.plan"]);
  });

  test("does not guess which of two like queries is left", () => {
    const statuses = compare(twoTablePlan().repeat(2), twoTablePlan()).map(({ status }) => status);
    expect(statuses).toEqual(["ambiguous", "ambiguous", "ambiguous"]);
  });
});

describe("a lost broadcast is a regression, with its cause", () => {
  const small = { rightFileBytes: 879_616 };
  test.each([
    [
      "size",
      threshold("1m") + broadcast(small),
      threshold("1m") + shuffled("3.0 MiB", { rightFileBytes: 1_153_434 }),
      "`customers` grew from 859 KiB to 1.1 MiB of files and passed the 1 MiB threshold.",
    ],
    [
      "settings",
      threshold("1m") + broadcast(small),
      threshold("100k") + shuffled("3.0 MiB", small),
      "`spark.sql.autoBroadcastJoinThreshold` went from 1 MiB to 100 KiB.",
    ],
    [
      "hint",
      `SELECT * FROM orders JOIN customers c USING (id);\n${broadcast()}`,
      `SELECT /*+ MERGE(c) */ * FROM orders JOIN customers c USING (id);\n${shuffled("3.0 MiB")}`,
      "It now has a MERGE hint.",
    ],
    // 16 MiB of hash table and 30 MiB of shuffle say nothing of each other.
    ["unknown", broadcast(), shuffled("30.0 MiB"), "The two files do not show why. Event logs or captures would."],
  ])("%s", (code, before, after, message) => {
    const [pair] = pairsOf(before, after);
    expect([pair.cause, codes(pair.regressions)]).toEqual([{ code, message }, ["slower-strategy"]]);
    expect(pairsOf(after, before)).toMatchObject([{ regressions: [], improvements: [{ code: "slower-strategy" }] }]);
  });
});

test("even growth and a longer time are no regression, and a new explosion is", () => {
  const run = (scale, rowsOut, taskMs) =>
    measuredPlan({ leftRows: 1000 * scale, rightRows: 50 * scale, rowsOut, taskMs, queryTaskMs: taskMs });
  expect(pairsOf(run(1, 1000, 10), run(9, 9000, 5000))[0].regressions).toEqual([]);
  expect(codes(pairsOf(run(1, 1000, 10), run(1, 3000, 10))[0].regressions)).toEqual(["row-explosion"]);
  expect(codes(pairsOf(run(1, 3000, 10), run(1, 9000, 10))[0].regressions)).toEqual(["more-rows"]);
  // A plan without measurements does not show that there was none.
  expect(pairsOf(twoTablePlan(), run(1, 3000, 10))[0].regressions).toEqual([]);
});

test("a proposed hint is followed up", () => {
  const before = shuffled("3.0 MiB").replace(
    "   SortMergeJoin [",
    "   -- proposed: /*+ BROADCAST(c) */ broadcasts it\n$&",
  );
  expect(pairsOf(before, broadcast())[0].proposal).toEqual({ hint: "BROADCAST", tookEffect: true });
  expect(pairsOf(before, shuffled("3.0 MiB"))[0].proposal).toEqual({ hint: "BROADCAST", tookEffect: false });
});

test("a query that now fails is a regression", () =>
  expect(codes(compare(twoTablePlan(), `-- query failed: no space\n${twoTablePlan()}`)[0].regressions)).toEqual([
    "query-failed",
  ]));
