// The edges of each trouble, by reasoning. `causes.test.ts` has them as Spark produced them.
import { describe, expect, test } from "vitest";
import { codesIn, findingsIn, joinLine, measuredPlan, reportedIn, twoTablePlan } from "../../test/support/analysis";
import { analyze, FORMATS } from "../src/api";
import { adviceText } from "../src/present/words/advice";
import { joinName } from "../src/present/words/names";

const found = (text, code) => findingsIn(text).find((finding) => finding.code === code);
const ofType = (type) => ({ join: `SortMergeJoin [id#1], [id#2], ${type}` });

describe("row-explosion", () => {
  test.each([
    ["Inner", 1000, undefined],
    ["Inner", 1001, "information"],
    ["Inner", 1100, "warning"],
    // One left row may match every right row, and the other 999 still come out.
    ["LeftOuter", 1499, undefined],
    ["LeftOuter", 1501, "warning"],
    ["LeftSemi", 1000, undefined],
  ])("a %s join of 1,000 and 500 rows that returns %i: %s", (type, rowsOut, severity) => {
    const text = measuredPlan({ leftRows: 1000, rightRows: 500, rowsOut }, ofType(type));
    expect(found(text, "row-explosion")?.severity).toBe(severity);
  });

  const CHAIN = `== Physical Plan ==
BroadcastHashJoin [day#3], [day#7], Inner, BuildRight, false
:- BroadcastHashJoin [shop#4], [shop#5], Inner, BuildRight, false
:  :- SortMergeJoin [id#1], [id#2], Inner
:  :  :- FileScan parquet default.sales[id#1,day#3,shop#4] Batched: true
:  :  +- FileScan parquet default.stock[id#2] Batched: true
:  +- BroadcastExchange HashedRelationBroadcastMode(List(input[0, int, true]),false), [plan_id=1]
:     +- FileScan parquet default.shops[shop#5] Batched: true
+- BroadcastExchange HashedRelationBroadcastMode(List(input[0, int, true]),false), [plan_id=2]
   +- FileScan parquet default.days[day#7] Batched: true
`;
  const stage = { sparkStage: 3, taskMs: 900, queryTaskMs: 1000 };
  const chain = (last) =>
    joinLine("BroadcastHashJoin #3 #7", { ...stage, leftRows: 5e6, rightRows: 7, ...last }) +
    joinLine("BroadcastHashJoin #4 #5", { ...stage, leftRows: 5e6, rightRows: 9, rowsOut: 5e6 }) +
    joinLine("SortMergeJoin #1 #2", { ...stage, leftRows: 1e5, rightRows: 2e5, rowsOut: 5e6 }) +
    CHAIN;

  test("blames the join that multiplies, and names the one that discards", () => {
    const text = chain({ rowsOut: 50_000 });
    expect(reportedIn(text).map(({ rank }) => rank === 1)).toEqual([false, false, true]);
    expect(codesIn(text).filter((code) => code === "row-explosion")).toHaveLength(1);
    expect(found(text, "row-explosion").text).toContain(
      "1 more join carries them, and then the join with `days` on `day` discards 99%",
    );
  });

  test("or the filter", () =>
    expect(found(chain({ rowsOut: 5e6, rowsAfterFilter: 5e5 }), "row-explosion").text).toContain(
      "2 more joins carry them, and then a filter discards 90%",
    ));

  test("joins of one stage share its time, and each healthy one gets a line", () => {
    const text = chain({ rowsOut: 5e6 });
    expect(reportedIn(text).map(({ cost }) => cost)).toEqual(Array(3).fill({ taskMs: 900, share: 0.9, sharedWith: 2 }));
    const printed = FORMATS.text.file({ path: "a.plan", analysis: analyze(text) });
    expect(printed).toMatch(/^a.plan: 3 joins, 1 warning\n\na.plan:7: .*\n {2}Warning: It makes 5 million rows/);
    expect(printed.match(/^a.plan:[56]: .*5M → 5M rows +90% shared\n(?! )/gm)).toHaveLength(2);
  });
});

describe("hot-key", () => {
  const hot = (fields, plan) =>
    measuredPlan({ tasks: 200, leftRows: 30_000, leftMaxTaskRows: 24_000, leftMedianTaskRows: 30, ...fields }, plan);
  const warningsIn = (text) => findingsIn(text).flatMap(({ code, severity }) => (severity === "warning" ? code : []));

  test.each([
    [{}, "Inner", ["hot-key"]],
    [{ leftMaxTaskRows: 9000 }, "Inner", []],
    [{ leftMedianTaskRows: 5000 }, "Inner", []],
    [{ tasks: 2 }, "Inner", []],
    [{ heavyPartition: 42 }, "LeftOuter", ["null-keys"]],
    [{ heavyPartition: 43 }, "LeftOuter", ["hot-key"]],
    // An inner join has filtered its NULLs out.
    [{ heavyPartition: 42 }, "Inner", ["hot-key"]],
  ])("%j in a %s join warns of %j", (fields, type, codes) =>
    expect(warningsIn(hot(fields, ofType(type)))).toEqual(codes),
  );

  test("says that it may be NULL only where the partition is unknown", () => {
    expect(found(hot({}, ofType("LeftOuter")), "hot-key").text).toContain("which may be NULL");
    expect(found(hot({ heavyPartition: 7 }, ofType("LeftOuter")), "hot-key").text).not.toContain("NULL");
  });

  test("is cured by a broadcast of the other side, or by a salt where that is too large", () => {
    expect(adviceText(reportedIn(hot({}))[0])).toMatch(/^\*\*Broadcast\*\* `customers`/);
    expect(adviceText(reportedIn(hot({}, { left: "90.0 GiB", right: "4.0 GiB" }))[0])).toMatch(/^\*\*Salt/);
  });
});

describe("no fix builds a side that may be the large one", () => {
  const built = (text) => reportedIn(text)[0].remedies.flatMap(({ outcome }) => outcome?.buildSide ?? []);
  const above = (rest) => `== Physical Plan ==
SortMergeJoin [id#1], [id#2], Inner
:- Project [id#1]
:  +- SortMergeJoin [id#1], [id#3], Inner
:     :- ShuffleQueryStage 0, Statistics(sizeInBytes=9.0 GiB)
:     :  +- Exchange hashpartitioning(id#1, 200), ENSURE_REQUIREMENTS, [plan_id=1]
:     +- ShuffleQueryStage 1, Statistics(sizeInBytes=20.0 MiB)
:        +- Exchange hashpartitioning(id#3, 200), ENSURE_REQUIREMENTS, [plan_id=2]
+- ShuffleQueryStage 2, Statistics(sizeInBytes=${rest})
   +- Exchange hashpartitioning(id#2, 200), ENSURE_REQUIREMENTS, [plan_id=3]
`;

  test("by its size", () => expect(new Set(built(twoTablePlan()))).toEqual(new Set(["right"])));
  test("by its inputs, where it has no size", () =>
    expect(new Set(built(above("30.0 MiB")))).toEqual(new Set(["right"])));
  test("by its rows", () =>
    expect(built(joinLine("SortMergeJoin #1 #2", { leftRows: 5e9 }) + above("40.0 GiB"))).toEqual([]));
});

test("a side is named by its CTE, by the tables of its cache, or by its key", () => {
  const nameIn = (text) => joinName(reportedIn(text)[0]);
  const nameless = twoTablePlan().replace(/FileScan parquet \S+customers/, "Scan ExistingRDD");
  expect(nameIn(nameless)).toBe("orders ⋈ right side (id)");
  expect(nameIn(`WITH vip AS (SELECT * FROM v) SELECT * FROM orders JOIN vip c USING (id);\n${nameless}`)).toBe(
    "orders ⋈ vip",
  );
  const cached =
    "InMemoryTableScan [id#2]\n               +- InMemoryRelation [id#2], StorageLevel(disk)\n                     +- $&";
  expect(nameIn(twoTablePlan().replace(/FileScan parquet \S+customers/, cached))).toBe("orders ⋈ customers");
});

test("a join line of no join is reported, and prose is left alone", () => {
  expect(codesIn(joinLine("SortMergeJoin #8 #9", { rowsOut: 1 }) + twoTablePlan())).toContain("bad-annotation");
  expect(codesIn(`-- join orders: x=1\n-- join SortMergeJoin: slow\n${twoTablePlan()}`)).not.toContain(
    "bad-annotation",
  );
});
