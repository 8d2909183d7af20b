// The hints that need more than a name: each must give the promised join, and leave the result as it was.
import { afterAll, beforeAll, expect, test } from "vitest";
import { hintFixes } from "../../server/src/present/fixes";
import { analyze } from "../../server/src/report/analysis";
import { applyEdits } from "../../server/src/text/span";
import { gist } from "../support/analysis";
import { planFile, startSpark } from "./session";

const TABLES = [
  ["shops", "id AS shop, id % 5 AS area, concat('s', id) AS name", 20],
  ["areas", "id AS area_id, concat('a', id) AS name", 4],
  ["sales", "id AS sale, id % 30 AS sold_at, concat('t', id) AS name", 600],
].map(
  ([name, columns, rows]) => `CREATE TABLE ${name} USING parquet AS SELECT ${columns} FROM range(0, ${rows}, 1, 1)`,
);
const conf = { "spark.sql.autoBroadcastJoinThreshold": "-1", "spark.sql.shuffle.partitions": "2" };

const ON = "shops s JOIN areas a ON s.area = a.area_id";
const INSIDE = "FROM shops, areas WHERE area = area_id";
const LIST = "FROM shops, areas, sales WHERE area = area_id AND shop = sold_at";
/** The query, the hint and side of the fix for its topmost join of three tables, and what the title says. */
const CASES = [
  [`SELECT * ${LIST}`, "BROADCAST", "left", "wraps"],
  [`SELECT s.name, a.name, t.name, sale FROM ${ON} JOIN sales t ON t.sold_at = s.shop`, "BROADCAST", "left", "wraps"],
  [
    `SELECT a.name, max(s.name) AS last, count(*) FROM ${ON} LEFT JOIN sales t ON t.sold_at = s.shop GROUP BY a.name HAVING a.name > 'a0' ORDER BY a.name`,
    "SHUFFLE_HASH",
    "left",
    "wraps",
  ],
  [`SELECT t.*, a.name FROM sales t LEFT JOIN (${ON}) ON t.sold_at = s.shop`, "BROADCAST", "right", "wraps"],
  [
    `WITH j AS (SELECT sale, area ${LIST}) SELECT sale FROM j WHERE area < 2 UNION ALL SELECT area FROM j WHERE area > 1`,
    "BROADCAST",
    "left",
    "all uses of j",
  ],
  [`SELECT sale FROM sales WHERE EXISTS (SELECT * ${INSIDE} AND shop = sold_at)`, "BROADCAST", "right", "whole"],
  [`SELECT sale FROM sales WHERE NOT EXISTS (SELECT 1 ${INSIDE} AND shop = sold_at)`, "SHUFFLE_HASH", "right", "whole"],
  [`SELECT sale FROM sales WHERE sale < 3 OR sold_at IN (SELECT shop ${INSIDE})`, "BROADCAST", "right", "whole"],
  [`SELECT sale FROM sales JOIN (SELECT shop ${INSIDE}) ON shop = sold_at`, "BROADCAST", "right", "whole"],
];

let spark;
beforeAll(async () => (spark = await startSpark(TABLES)));
afterAll(() => spark?.stop());

const run = (sql) => spark.run({ sql, conf, isMeasured: true });
const strategyOf = ({ strategy, buildSide }) => ({ strategy, buildSide });

function fixIn(text, index, hint, side) {
  const analysis = analyze(text);
  return hintFixes(analysis, analysis.report.plans[0].joins[index]).find(
    (fix) => fix.hint === hint && fix.side === side,
  );
}

test.each(CASES)("%s", async (sql, hint, side, says) => {
  const before = await run(sql);
  const text = planFile({ sql, conf }, before);
  const fix = fixIn(text, 0, hint, side);
  expect(fix.title).toContain(says);
  const after = await run(fix.sql);
  expect(strategyOf(after.joins[0]), fix.sql).toEqual(fix.outcome);
  expect(after.joins.filter(({ strategy }) => /nested-loop|cartesian/.test(strategy))).toEqual([]);
  // A row is printed with the names of its columns.
  expect(after.cost.rows).toEqual(before.cost.rows);
  expect(before.cost.rows.length).toBeGreaterThan(0);
  expect(gist(applyEdits(text, fix.files[0].edits))).toEqual(gist(text));
});

test("a join of two uses of a union, each of which keeps only the branch with its tag", async () => {
  const union = "SELECT shop AS id, 'shop' AS kind FROM shops UNION ALL SELECT sold_at, 'sale' FROM sales";
  const sql = `WITH u AS (${union}) SELECT a.id FROM u a, u b WHERE a.id = b.id AND a.kind = 'sale' AND b.kind = 'shop'`;
  const before = await run(sql);
  const fix = fixIn(planFile({ sql, conf }, before), 0, "BROADCAST", "right");
  expect(fix.sql).toContain("SELECT /*+ BROADCAST(b) */ a.id");
  const after = await run(fix.sql);
  expect(after.joins.map(strategyOf)).toEqual([{ strategy: "broadcast-hash", buildSide: "right" }]);
  expect(after.cost.rows).toEqual(before.cost.rows);
});

test("a hint for a join inside a subquery that is marked as a whole", async () => {
  const sql = `SELECT sale FROM sales WHERE sold_at IN (SELECT /*+ SHUFFLE_HASH */ shop ${INSIDE})`;
  const fix = fixIn(planFile({ sql, conf }, await run(sql)), 1, "BROADCAST", "right");
  const strategies = async (query) => (await run(query)).joins.map(({ strategy }) => strategy);
  expect(await strategies(fix.sql)).toEqual(["shuffled-hash", "broadcast-hash"]);
  expect(await strategies(sql.replace("/*+", "/*+ BROADCAST(areas),"))).toEqual(["shuffled-hash", "sort-merge"]);
});

test.each(["EXCEPT", "INTERSECT"])("%s takes no hint", async (operator) => {
  const sql = `SELECT sold_at FROM sales ${operator} SELECT shop FROM shops`;
  const { target } = fixIn(planFile({ sql, conf }, await run(sql)), 0, "BROADCAST", "right");
  expect(target.obstacle).toBe("set-operation");
  for (const hint of ["BROADCAST", "BROADCAST(shops)"])
    expect((await run(sql.replace("SELECT shop", `SELECT /*+ ${hint} */ shop`))).joins[0].strategy).toBe("sort-merge");
});
