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
    ["unknown", broadcast(), shuffled("30.0 MiB"), "The two runs do not show why."],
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

// Plans of several joins, as lines. A table's key is numbered by its name, so that `join` lines can name the join.
const idOf = (table) => table.charCodeAt(0);
const over = (line, ...inputs) => [
  line,
  ...inputs.flatMap((lines, index) => {
    const [first, rest] = index < inputs.length - 1 ? [":- ", ":  "] : ["+- ", "   "];
    return lines.map((each, row) => (row ? rest : first) + each);
  }),
];
const scan = (table) => [`FileScan parquet spark_catalog.default.${table}[id#${idOf(table)}] Batched: true`];
let stages = 0;
const exchange = (input) =>
  over(`Exchange hashpartitioning(id#1, 200), ENSURE_REQUIREMENTS, [plan_id=${++stages}]`, input);
const stage = (input, size = "50.0 MiB, rowCount=5.00E+5") =>
  over(`ShuffleQueryStage ${++stages}, Statistics(sizeInBytes=${size})`, exchange(input));
const sent = (input) =>
  over(
    `BroadcastQueryStage ${++stages}`,
    over("BroadcastExchange HashedRelationBroadcastMode(List(input[0, int, true]),false)", input),
  );
const keys = (table, key = `${table}_id`) => `[${key}#1], [id#${idOf(table)}], Inner`;
const merged = (left, table, { key, size } = {}) =>
  over(`SortMergeJoin ${keys(table, key)}`, stage(left), stage(scan(table), size));
const hashed = (left, table, right = scan(table)) =>
  over(`BroadcastHashJoin ${keys(table)}, BuildRight, false`, left, sent(right));
const lateHashed = (left, table, size) => hashed(stage(left), table, stage(scan(table), size));
const section = (title, lines) => [`+- == ${title} Plan ==`, ...lines.map((line) => `   ${line}`)];
const ran = (final, initial) =>
  [
    "== Physical Plan ==",
    "AdaptiveSparkPlan isFinalPlan=true",
    ...section("Final", final),
    ...(initial ? section("Initial", initial) : []),
    "",
  ].join("\n");
const planned = (left, table) => over(`SortMergeJoin ${keys(table)}`, exchange(left), exchange(scan(table)));
const unrun = (lines) => ["== Physical Plan ==", ...over("AdaptiveSparkPlan isFinalPlan=false", lines), ""].join("\n");
const SALES = scan("sales");
const SMALL = "500.0 KiB, rowCount=5.00E+3";
const gist = (before, after) =>
  pairsOf(before, after).map(({ status, cause, regressions }) =>
    [status, cause?.code, ...codes(regressions)].filter(Boolean).join(" "),
  );

describe("a cause is named only if it can be one", () => {
  const small = { rightFileBytes: 20_000 };
  const lost = (settings) => settings + shuffled("3.0 MiB", small);
  test.each([
    ["a threshold that was raised", lost(threshold("2m"))],
    ["a lower threshold that the side still fits", lost(threshold("500k"))],
    ["the adaptive threshold", lost(`${threshold("1m")}SET spark.sql.adaptive.autoBroadcastJoinThreshold=1k;\n`)],
    ["the number of partitions", lost(`${threshold("1m")}SET spark.sql.shuffle.partitions=8;\n`)],
  ])("%s does not cost a planned broadcast", (_, after) =>
    expect(gist(threshold("1m") + broadcast(small), after)).toEqual(["paired unseen-hint slower-strategy"]),
  );

  test("nor does a hint that Spark ignored", () => {
    const sql = (hint) => `SELECT ${hint} * FROM orders o LEFT JOIN customers c USING (id);\n`;
    const before = threshold("1m") + sql("") + broadcast();
    const after = threshold("1k") + sql("/*+ BROADCAST(o) */") + shuffled("3.0 MiB");
    const [{ cause }] = pairsOf(...[before, after].map((text) => text.replace("Inner", "LeftOuter")));
    expect(cause.code).toBe("settings");
  });

  test("nor a version that was only assumed", () =>
    expect(gist(broadcast(), `-- spark 4.1.2\n${shuffled("30.0 MiB")}`)).toEqual(["paired unknown slower-strategy"]));

  test("a setting that changed one join is the likely cause of what AQE then does with another", () => {
    const before = threshold("2m") + ran(hashed(merged(SALES, "a", { size: SMALL }), "b"));
    const after = threshold("1m") + ran(merged(lateHashed(SALES, "a", SMALL), "b"));
    expect(pairsOf(before, after).map(({ cause }) => [cause.code, cause.message.includes("most likely")])).toEqual([
      ["settings", false],
      ["settings", true],
    ]);
  });
});

describe("the order of stages", () => {
  const run = (lines) => threshold("1m") + ran(lines);
  test("cannot keep a lone join from broadcasting a side that fits", () =>
    expect(gist(run(lateHashed(SALES, "a", SMALL)), run(merged(SALES, "a", { size: SMALL })))).toEqual([
      "paired unseen-hint slower-strategy",
    ]));

  test("can among other joins, and that is no regression", () => {
    const [before, after] = [lateHashed(SALES, "a", SMALL), merged(SALES, "a", { size: SMALL })];
    expect(gist(run(merged(before, "b")), run(merged(after, "b")))).toEqual(["paired order", "paired"]);
  });

  test("does not excuse a hint that today's code has, and that only today's run follows", () => {
    const text = "SELECT /*+ MERGE(a) */ * FROM sales JOIN a ON a_id = a.id JOIN b ON b_id = b.id";
    const [before, after] = [lateHashed(SALES, "a", SMALL), merged(SALES, "a", { size: SMALL })].map((join) => [
      { path: "", analysis: analyze(run(merged(join, "b")), undefined, [{ path: "job.sql", text }]) },
    ]);
    expect(compareFiles(before, after).queries[0].joins[0]).toMatchObject({
      cause: { kind: "unseen-hint" },
      regressions: [{ code: "slower-strategy" }],
    });
  });

  test("does not excuse a side of the same size whose keys now fill few partitions", () => {
    const withFilled = (count, join) => {
      const text = run(merged(join, "b"));
      const [, id] = /ShuffleQueryStage (\d+), Statistics\(sizeInBytes=500/.exec(text);
      return `-- stage ${id}: nonEmptyPartitions=${count}\n${text}`;
    };
    expect(
      gist(withFilled(200, lateHashed(SALES, "a", SMALL)), withFilled(3, merged(SALES, "a", { size: SMALL }))),
    ).toEqual(["paired demotion slower-strategy", "paired"]);
  });
});

describe("a plan before its run is compared with the other's first plan", () => {
  test("so what AQE did later is no change", () => {
    const runs = [unrun(planned(SALES, "a")), ran(lateHashed(SALES, "a", SMALL))];
    expect([gist(...runs), gist(...runs.toReversed())]).toEqual([["paired"], ["paired"]]);
  });

  test("and a lost broadcast is still a regression", () => {
    expect(gist(ran(hashed(SALES, "a")), unrun(planned(SALES, "a")))).toEqual(["paired unknown slower-strategy"]);
  });
});

describe("joins that come and go", () => {
  test("one added in the middle of a chain leaves the others paired", () => {
    const chain = (...tables) => ran(tables.reduce((left, table) => hashed(left, table), SALES));
    const pairs = pairsOf(chain("a", "b", "c"), chain("a", "x", "b", "c"));
    expect(
      pairs.map(({ status, before, after }) => [status, before?.right.tables, after.right.tables].join()).sort(),
    ).toEqual(["new,,x", "paired,a,a", "paired,b,b", "paired,c,c"]);
  });

  test("so does one added under the right side", () => {
    const withRight = (right) => ran(over(`SortMergeJoin ${keys("a")}`, stage(scan("a")), stage(right)));
    expect(gist(withRight(SALES), withRight(hashed(SALES, "x"))).sort()).toEqual(["new", "paired"]);
  });

  test("one whose table now comes through an RDD is the same join, and one with another table is not", () => {
    const fromRdd = unrun(planned(SALES, "a")).replace(scan("a")[0], `Scan ExistingRDD[id#${idOf("a")}]`);
    expect(gist(ran(hashed(SALES, "a")), fromRdd)).toEqual(["paired unknown slower-strategy"]);
    expect(gist(ran(hashed(SALES, "a")), ran(hashed(SALES, "a")).replace("default.a[", "default.z[")).sort()).toEqual([
      "gone",
      "new",
    ]);
  });

  const exploding = joinLine(`SortMergeJoin #1 #${idOf("a")}`, { leftRows: 1000, rightRows: 50, rowsOut: 3000 });
  test("one that AQE removed in a run is no regression in the next, and is said to be removed", () => {
    const emptied = ran(["LocalTableScan <empty>, [id#1]"], planned(SALES, "a"));
    const full = exploding + ran(merged(SALES, "a"), planned(SALES, "a"));
    expect(gist(emptied, full)).toEqual(["new"]);
    expect(COMPARISON_FORMATS.text(compareFiles(filesOf(full), filesOf(emptied)), false)).toContain("AQE removed it");
  });

  test("one whose work was reused in a run is neither new nor gone", () => {
    const twice = (first, second) => over("Union", first, second);
    const initial = twice(exchange(planned(SALES, "a")), exchange(planned(SALES, "a")));
    const once = stage(merged(SALES, "a"));
    const again = over("ShuffleQueryStage 999", [`ReusedExchange [id#1], ${once[1].slice(3)}`]);
    const reusing = exploding + ran(twice(once, again), initial);
    const repeating = exploding + exploding + ran(twice(once, stage(merged(SALES, "a"))), initial);
    expect([gist(reusing, repeating), gist(repeating, reusing)]).toEqual([["paired", "paired"], ["paired"]]);
  });

  test("a query in a loop that is worse than each of its lookalikes has regressed", () =>
    expect(gist([broadcast().repeat(2)], [shuffled("3.0 MiB").repeat(3)])).toEqual([
      ...Array(3).fill("paired unknown slower-strategy"),
      "ambiguous",
    ]));
});

describe("rows", () => {
  const rows = (leftRows, rowsOut) => measuredPlan({ leftRows, rightRows: 50, rowsOut });
  test("that drift over the line for a warning are no regression", () =>
    expect(gist(rows(1000, 1090), rows(1000, 1110))).toEqual(["paired"]));

  test("that a runtime filter drops sooner do not multiply more", () =>
    expect(gist(rows(1000, 3000), rows(300, 3000))).toEqual(["paired"]));

  test("of a query that failed show no improvement, and no baseline", () => {
    const failed = `-- query failed: no space\n${rows(1000, 200)}`;
    expect(pairsOf(rows(1000, 3000), failed)).toMatchObject([{ improvements: [] }]);
    expect(gist(failed, rows(1000, 3000))).toEqual(["paired"]);
  });

  const tasks = (count, most, median) => ({ tasks: count, leftMaxTaskRows: most, leftMedianTaskRows: median });
  const [even, hot] = [tasks(24, 21_000, 20_000), tasks(24, 400_000, 4000)];
  test("that one task read do not show that the keys were even", () => {
    expect(gist(measuredPlan(tasks(1, 9000, 0)), measuredPlan(hot))).toEqual(["paired"]);
    expect(gist(measuredPlan(even), measuredPlan(hot))).toEqual(["paired hot-key"]);
  });

  test.each([
    ["buyer", ["paired hot-key", "paired"]],
    ["seller", ["paired hot-key", "paired hot-key"]],
  ])("with a hot buyer, and then a hot %s, blame the first join on each key", (key, expected) => {
    const run = (fields) =>
      ["a", "b"].map((table) => joinLine(`SortMergeJoin #1 #${idOf(table)}`, fields)).join("") +
      ran(merged(merged(SALES, "a", { key: "buyer" }), "b", { key }));
    expect(gist(run(even), run(hot))).toEqual(expected);
  });
});

test.each([
  ["cast", "by_four_int"],
  ["unequal", "by_three"],
])("buckets that the earlier run used, now %s, are a regression", (how, table) => {
  const before = fixture(`causes/buckets-${how}.twin.plan`).replaceAll("by_four_too", table);
  expect(gist(before, fixture(`causes/buckets-${how}.plan`))).toEqual(["paired buckets-unused"]);
});

test("a hint that the join already fitted is not said to have taken effect", () => {
  const before = shuffled("3.0 MiB").replace("   SortMergeJoin [", "   -- proposed: /*+ MERGE(c) */ pins it\n$&");
  expect(pairsOf(before, shuffled("3.0 MiB"))[0].proposal).toBeNull();
});

test("the text names a setting once, and shows only the figures that differ", () => {
  const text = (before, after) => COMPARISON_FORMATS.text(compareFiles(filesOf(before), filesOf(after)), false);
  const lowered = text(
    threshold("1m") + ran(hashed(hashed(SALES, "a"), "b")),
    threshold("1k") + ran(merged(merged(SALES, "a"), "b")),
  );
  expect(lowered.match(/autoBroadcastJoinThreshold|the same reason/g)).toEqual([
    "autoBroadcastJoinThreshold",
    "the same reason",
  ]);
  const run = (rowsOut) => measuredPlan({ leftRows: 1000, rightRows: 50, rowsOut });
  expect(text(run(1000), run(3000)).match(/^ {4}\S.*?(?= {2})/gm)).toEqual(["    rows out"]);
});
