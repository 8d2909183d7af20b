// Runs statements on Delta Lake and Iceberg tables, and holds what is said of their event log against the next run.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { hintFixes } from "../../server/src/present/fixes";
import { analyze } from "../../server/src/report/analysis";
import { SETTINGS } from "../../shared/src/settings";
import { findingsIn, reportedIn } from "../support/analysis";
import { cli, scratchFolder } from "../support/cli";
import { snippet, startSpark } from "./session";

function jars() {
  const folder = process.env.TABLE_FORMAT_JARS;
  if (!folder) throw new Error("Set TABLE_FORMAT_JARS to a folder with the jars that .ci/run lists.");
  return ["delta-spark", "delta-storage", "iceberg-spark-runtime"].map((name) => {
    const file = readdirSync(folder).find((each) => each.startsWith(name));
    if (!file) throw new Error(`${folder} has no ${name} jar.`);
    return join(folder, file);
  });
}

const rows = (from, to) =>
  `SELECT id, CAST(id % 4 AS INT) AS day, sha2(string(id), 256) AS note FROM range(${from}, ${to}, 1, 1)`;
const UPDATE = "WHEN MATCHED THEN UPDATE SET *";
const UPSERT = `${UPDATE} WHEN NOT MATCHED THEN INSERT *`;
const merge = (target, clauses, on = "") =>
  `MERGE INTO ${target} t USING lake.db.changes s ON t.id = s.id${on} ${clauses}`;

const [logs, warehouse] = ["logs", "tables"].map((name) => mkdtempSync(join(tmpdir(), `joinsight-${name}-`)));
let spark;
let newest = -1;

beforeAll(async () => {
  spark = await startSpark(
    [
      `CREATE TABLE lake.db.changes USING iceberg AS SELECT * FROM (${rows(3600, 4400)}) WHERE day = 1`,
      `CREATE TABLE lake.db.events USING iceberg PARTITIONED BY (day) AS ${rows(0, 4000)}`,
    ],
    {
      "spark.jars": jars().join(),
      "spark.sql.extensions":
        "io.delta.sql.DeltaSparkSessionExtension,org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
      "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
      "spark.sql.catalog.lake": "org.apache.iceberg.spark.SparkCatalog",
      "spark.sql.catalog.lake.type": "hadoop",
      "spark.sql.catalog.lake.warehouse": warehouse,
      "spark.databricks.delta.snapshotPartitions": "1",
      "spark.sql.shuffle.partitions": "2",
      "spark.sql.autoBroadcastJoinThreshold": "1k",
      "spark.eventLog.enabled": "true",
      "spark.eventLog.dir": logs,
    },
  );
});
afterAll(async () => {
  await spark?.stop();
  for (const folder of [logs, warehouse]) rmSync(folder, { recursive: true, force: true });
});

/** Runs a statement, and gives each of its queries that the log lists, with the statement above it. */
async function logged(sql) {
  await spark.run({ sql, isStatement: true });
  // The snippet waits until Spark has handed on its events, and a job's end flushes the log.
  await spark.run({ sql: "SELECT * FROM range(1)", snippet: snippet("python"), withJoins: false });
  const out = scratchFolder();
  const log = readdirSync(logs).find((name) => !name.startsWith("."));
  cli(["import", join(logs, log), "--out", out]);
  const ids = readdirSync(out).map((name) => Number(/\d+/.exec(name)[0]));
  const own = ids.filter((id) => id > newest).sort((a, b) => a - b);
  newest = Math.max(newest, ...own);
  return own.map((id) => `${sql};\n${readFileSync(join(out, `query-${id}.plan`), "utf8")}`);
}

const joinsOf = (texts) => texts.flatMap((text) => reportedIn(text));
const courseOf = (texts) =>
  joinsOf(texts).map(({ findings, type, choice }) => `${findings[0].task} ${type} ${choice.strategy}`);
const warningsIn = (texts) =>
  texts.flatMap((text) => findingsIn(text)).filter(({ severity }) => severity === "warning");

function fixedStatement(texts) {
  const fixed = texts.flatMap((text) => {
    const analysis = analyze(text);
    return analysis.report.plans[0].joins.flatMap((join) => hintFixes(analysis, join).map(({ sql }) => sql));
  });
  expect(new Set(fixed).size).toBe(1);
  return fixed[0];
}

test("an Iceberg MERGE's fix reaches the join that it is offered on, and no other", async () => {
  const before = await logged(merge("lake.db.events", UPDATE));
  expect(courseOf(before)).toEqual(["rewrite-files LeftOuter sort-merge", "find-files LeftSemi sort-merge"]);
  expect(joinsOf(before)[0].remedies.filter(({ kind }) => kind === "hint")).toEqual([]);
  const after = await logged(fixedStatement(before));
  expect(courseOf(after)).toEqual(["rewrite-files LeftOuter sort-merge", "find-files LeftSemi broadcast-hash"]);
  expect(warningsIn([...before, ...after])).toEqual([]);

  const pruned = await logged(merge("lake.db.events", UPSERT, " AND t.day = 1"));
  expect(courseOf(pruned)[0]).toBe("rewrite-files FullOuter sort-merge");
  expect(joinsOf(pruned)[1].measured.leftFileBytes).toBeLessThan(joinsOf(before)[1].measured.leftFileBytes / 2);
});

test("an Iceberg DELETE's fix broadcasts in both of its joins", async () => {
  const before = await logged("DELETE FROM lake.db.events WHERE id IN (SELECT id + 1 FROM lake.db.changes)");
  expect(courseOf(before)).toEqual(["rewrite-files ExistenceJoin sort-merge", "find-files LeftSemi sort-merge"]);
  const after = await logged(fixedStatement(before).replace("id + 1", "id + 2"));
  expect(joinsOf(after).map(({ choice }) => choice.strategy)).toEqual(["broadcast-hash", "broadcast-hash"]);
});

test("a Delta Lake MERGE's fix broadcasts the source, and only its own joins are listed", async () => {
  await spark.run({
    sql: `CREATE TABLE events USING delta PARTITIONED BY (day) AS ${rows(0, 4000)}`,
    isStatement: true,
  });
  const before = await logged(merge("events", UPSERT));
  expect(courseOf(before)).toEqual(["find-files Inner sort-merge", "rewrite-files FullOuter sort-merge"]);
  const after = await logged(fixedStatement(before));
  expect(courseOf(after)).toEqual(["find-files Inner broadcast-hash", "rewrite-files FullOuter sort-merge"]);

  const sql = "ALTER TABLE events SET TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')";
  await spark.run({ sql, isStatement: true });
  const marked = await logged(merge("events", `${UPSERT} WHEN NOT MATCHED BY SOURCE AND t.id = 11 THEN DELETE`));
  expect(joinsOf(marked).map(({ findings }) => findings[0].task)).toEqual([
    "find-files",
    "write-changes",
    "attach-vectors",
    "mark-rows",
  ]);
  expect(warningsIn([...before, ...after, ...marked])).toEqual([]);
});

// Last, since `logged` would take its queries for the next statement's.
test("the settings that are advised lead to a storage-partitioned join", async () => {
  for (const table of ["a", "b"]) {
    const sql = `CREATE TABLE lake.db.${table} USING iceberg PARTITIONED BY (bucket(4, id)) AS ${rows(0, 2000)}`;
    await spark.run({ sql, isStatement: true });
  }
  const sql = "SELECT a.note, b.note FROM lake.db.a JOIN lake.db.b ON a.id = b.id AND a.day = b.day";
  const conf = { "spark.sql.iceberg.planning.preserve-data-grouping": "true" };
  const captured = async () =>
    reportedIn((await spark.run({ sql, conf, snippet: snippet("python"), withJoins: false })).captured)[0];
  const { remedies } = (await captured()).findings.find(({ code }) => code === "partitioning-unused");
  for (const { name, value } of remedies) conf[SETTINGS[name].key] = value;
  expect((await captured()).findings[0].code).toBe("storage-partitioned");
});
