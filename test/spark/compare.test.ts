// One job of many-join queries, run again and again in one session, each time with one thing changed.
import { afterAll, beforeAll, expect, test } from "vitest";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { analyze, compareFiles, COMPARISON_FORMATS } from "../../server/src/api";
import { hintFixes } from "../../server/src/present/fixes";
import { importLog } from "../../server/src/shells/io/import-log";
import { applyEdits } from "../../server/src/text/span";
import { fixture } from "../support/recorded";
import { planFile, startSpark } from "./session";

const rowsOf = (columns, from, to) =>
  `SELECT ${columns}, sha2(string(id), 256) AS note FROM range(${from}, ${to}, 1, 1)`;
const TABLES = {
  sales: (from, to) => rowsOf("id AS sale, id % 3000 AS buyer, id % 50 AS shop, id % 100 AS item", from, to),
  buyers: (from, to) => rowsOf("id AS buyer, id % 50 AS home", from, to),
  shops: (from, to) => rowsOf("id AS shop", from, to),
  items: (from, to) => rowsOf("id AS item", from, to),
};
// At 65 bytes a row, the first two are far over the threshold and the others far under it.
const ROWS = { sales: 8000, buyers: 4000, shops: 50, items: 100 };
const THRESHOLD = "spark.sql.autoBroadcastJoinThreshold";

const QUERIES = {
  chain: `SELECT max(s.note), max(b.note), max(h.note), max(i.note) FROM sales s
    JOIN buyers b ON s.buyer = b.buyer JOIN shops h ON s.shop = h.shop LEFT JOIN items i ON s.item = i.item`,
  "CTE used twice": `WITH spent AS (
      SELECT s.buyer, max(s.note) AS a, max(h.note) AS b FROM sales s JOIN shops h ON s.shop = h.shop GROUP BY s.buyer)
    SELECT max(x.a), max(x.b), max(y.a), max(y.b) FROM spent x JOIN spent y ON x.buyer = y.buyer + 1`,
  "subquery, self-join and union": `SELECT max(note), max(other) FROM (
      SELECT a.note, b.note AS other FROM sales a JOIN sales b ON a.buyer = b.sale
      UNION ALL
      SELECT b.note, h.note FROM buyers b JOIN shops h ON b.home = h.shop
      WHERE b.note < (SELECT max(greatest(s.note, i.note)) FROM sales s JOIN items i ON s.item = i.item))`,
};
const JOINS = 8;

const logs = mkdtempSync(join(tmpdir(), "joinsight-"));
afterAll(() => rmSync(logs, { recursive: true, force: true }));
let logged, proposed;

beforeAll(async () => {
  const creates = Object.entries(ROWS).map(
    ([name, rows]) => `CREATE TABLE ${name} USING parquet AS ${TABLES[name](0, rows)}`,
  );
  const spark = await startSpark(creates, {
    "spark.eventLog.enabled": "true",
    "spark.eventLog.dir": logs,
    "spark.sql.shuffle.partitions": "4",
    [THRESHOLD]: "64k",
  });
  const runJob = async (run, { queries = QUERIES, threshold = "64k" } = {}) => {
    for (const [name, sql] of Object.entries(queries))
      await spark.run({ name: `${run}: ${name}`, sql, conf: { [THRESHOLD]: threshold }, withJoins: false });
  };
  const insert = (name, from, to) =>
    spark.run({ sql: `INSERT INTO ${name} ${TABLES[name](from, to)}`, isStatement: true });

  await runJob("first");
  await runJob("again");
  await runJob("lowered", { threshold: "1k" });
  for (const [name, rows] of Object.entries(ROWS)) await insert(name, rows, 2 * rows);
  await runJob("doubled");
  await insert("shops", 2 * ROWS.shops, 3000);
  const chain = { name: "grown: chain", sql: QUERIES.chain, conf: { [THRESHOLD]: "64k" }, withJoins: false };
  const text = planFile(chain, await spark.run(chain));

  const analysis = analyze(text);
  const onShops = analysis.report.plans[0].joins.find(({ right }) => right.tables[0] === "shops");
  const fix = hintFixes(analysis, onShops).find(({ sql }) => sql?.includes("BROADCAST(h)"));
  proposed = [{ path: "proposed.plan", analysis: analyze(applyEdits(text, fix.files[0].edits)) }];
  await runJob("hinted", { queries: { chain: fix.sql } });
  await spark.stop();
  logged = (await importLog(logs)).queries;
});

const run = (name, query = "") =>
  logged
    .filter(({ description }) => description.startsWith(`${name}: ${query}`))
    .map(({ text }) => ({ path: "", analysis: analyze(text) }));
const pairsOf = (before, after) =>
  JSON.parse(COMPARISON_FORMATS.json(compareFiles(before, after))).queries.flatMap(({ joins }) => joins);
const gist = ({ status, regressions }) => [status, ...regressions.map(({ code }) => code)].join();

test.each(["again", "doubled"])("the job run %s has no regression", (name) =>
  expect(pairsOf(run("first"), run(name)).map(gist)).toEqual(Array(JOINS).fill("paired")),
);

test("a lowered threshold is the cause of each join that it flips", () => {
  const pairs = pairsOf(run("first"), run("lowered")).filter(({ status }) => status === "paired");
  const flipped = pairs.filter(({ before, after }) => before.strategy !== after.strategy);
  // Every join with shops or items.
  expect(flipped.length).toBeGreaterThanOrEqual(5);
  expect(pairs.filter(({ regressions }) => regressions.length > 0)).toEqual(flipped);
  for (const { cause } of flipped)
    expect(cause).toEqual({ code: "settings", message: `\`${THRESHOLD}\` went from 64 KiB to 1 KiB.` });
});

test("a table that grew past the threshold is the one regression", () => {
  const pairs = pairsOf(run("doubled", "chain"), run("grown"));
  expect(pairs.map(gist)).toEqual(["paired,slower-strategy", "paired", "paired"]);
  expect(pairs[0].cause).toEqual({
    code: "size",
    message: expect.stringMatching(/^`shops` grew .* the 64 KiB threshold/),
  });
});

test("a proposed hint took effect", () => {
  const followed = (after) => pairsOf(proposed, after).filter(({ proposal }) => proposal);
  expect(followed(run("hinted"))).toMatchObject([
    { proposal: { hint: "BROADCAST", tookEffect: true }, improvements: [{ code: "slower-strategy" }] },
  ]);
  expect(followed(run("grown"))).toMatchObject([{ proposal: { tookEffect: false }, improvements: [] }]);
});

test("every join pairs with a recording of the job from Spark 4.1.2", () => {
  const lines = fixture("many-joins-4.1.2.jsonl").trim().split("\n");
  const recorded = lines.map((line) => ({ path: "", analysis: analyze(JSON.parse(line)) }));
  expect(pairsOf(run("first"), recorded).map(gist)).toEqual(Array(JOINS).fill("paired"));
});
