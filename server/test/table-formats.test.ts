// Plans and logs of Spark 3.5.3 with Delta Lake 3.3 and Iceberg 1.9.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hintFixes } from "../src/present/fixes";
import { analyze } from "../src/report/analysis";
import { applyEdits } from "../src/text/span";
import { diagnosticsIn, findingsIn, gist, reportedIn } from "../../test/support/analysis";
import { cli, scratchFolder } from "../../test/support/cli";
import { fixture } from "../../test/support/recorded";

const FOLDER = "test/fixtures/table-formats";
const plan = (name) => fixture(`table-formats/${name}.plan`);
const said = (text, wanted) => findingsIn(text).flatMap(({ code, text }) => (code === wanted ? [text] : []));
const hintsOffered = (join) =>
  join.remedies.flatMap(({ kind, hint, side }) => (kind === "hint" ? [`${hint} ${side}`] : []));

function imported(name) {
  const out = scratchFolder();
  expect(cli(["import", `${FOLDER}/${name}.log.gz`, "--out", out]).status).toBe(0);
  return readdirSync(out).map((file) => readFileSync(join(out, file), "utf8"));
}

test.each([
  ["delta-by-path", [["marked"], ["changes"]]],
  ["delta-copied-source", [["MERGE source"], ["events"]]],
  ["iceberg-upsert", [["events"], ["changes"]]],
])("the sides of %s are named", (name, tables) => {
  const [{ left, right }] = reportedIn(plan(name));
  expect([left.tables, right.tables]).toEqual(tables);
});

test.each([
  ["delta-find-files", ["find-files"], [["BROADCAST left"]]],
  ["delta-upsert", ["rewrite-files"], [[]]],
  ["delta-update", ["rewrite-files"], [["BROADCAST left"]]],
  ["delta-insert-only", ["insert-only"], [[]]],
  ["delta-vectors-upsert", ["write-changes"], [[]]],
  ["delta-vectors-marked", ["attach-vectors", "mark-rows"], [[], ["BROADCAST left"]]],
  ["iceberg-upsert", ["rewrite-files", "find-files"], [[], ["BROADCAST right"]]],
  ["iceberg-on-read-upsert", ["write-changes"], [[]]],
  ["iceberg-on-read-delete", ["write-changes"], [["BROADCAST right"]]],
  ["iceberg-delete-in", ["rewrite-files", "find-files"], [["BROADCAST right"], ["BROADCAST right"]]],
])("each join of %s has its task, and only a hint that Spark honours", (name, tasks, hints) => {
  const joins = reportedIn(plan(name));
  expect(joins.map(({ findings }) => findings[0].task)).toEqual(tasks);
  expect(joins.map(hintsOffered)).toEqual(hints);
});

test.each([
  ["delta-upsert", "Delta Lake uses a full outer join"],
  ["delta-find-files", "limit its partition column in `ON`"],
  ["iceberg-upsert", "`WHEN NOT MATCHED` adds the source's unmatched rows"],
  ["iceberg-update-hinted", "Spark puts `NO_BROADCAST_AND_REPLICATION` on `events`"],
  ["iceberg-explained", "Spark puts `NO_BROADCAST_AND_REPLICATION` on `events`"],
  ["iceberg-delete-in", "the subquery of an UPDATE or a DELETE"],
])("%s says: %s", (name, words) => expect(said(plan(name), "row-change")[0]).toContain(words));

test("a MERGE that only deletes has no internal hint", () =>
  expect(said(plan("iceberg-delete-hinted"), "row-change").join()).not.toContain("NO_BROADCAST"));

test("the internal hint explains a small target that is not broadcast", () => {
  const [{ findings, verdict, choice, left }] = reportedIn(plan("iceberg-small-target"));
  expect(choice.strategy).toBe("sort-merge");
  expect(left.weighing.bytes.max).toBeLessThan(left.weighing.limit);
  expect(verdict).toMatchObject({ needed: [], isUnexplained: false, left: { hint: "NONE", confidence: "certain" } });
  expect(findings.map(({ code }) => code)).toEqual(["row-change", "join-choice"]);
});

const fixedQueries = (...input) => {
  const analysis = analyze(...input);
  return analysis.report.plans[0].joins.flatMap((join) => hintFixes(analysis, join).flatMap(({ sql }) => sql ?? []));
};
const merging = (source) => `MERGE INTO events t USING ${source} ON t.id = s.id WHEN MATCHED THEN UPDATE SET *`;

test.each([
  ["changes s", "(SELECT /*+ BROADCAST(s) */ * FROM changes s) s"],
  ["db.changes AS s", "(SELECT /*+ BROADCAST(s) */ * FROM db.changes AS s) s"],
  ["changes", "(SELECT /*+ BROADCAST(changes) */ * FROM changes) changes"],
  ["(SELECT * FROM changes c WHERE day = 1) s", "(SELECT /*+ BROADCAST(c) */ * FROM changes c WHERE day = 1) s"],
  ["db.changes", undefined],
  ["changes VERSION AS OF 3 s", undefined],
])("a hint for USING %s", (source, hinted) => {
  for (const name of ["delta-find-files", "iceberg-upsert"])
    expect(fixedQueries(`${merging(source)};\n${plan(name)}`)).toEqual(hinted ? [merging(hinted)] : []);
});

test("a MERGE into another table is not edited", () =>
  expect(fixedQueries(`${merging("changes s").replace("events", "sales")};\n${plan("delta-find-files")}`)).toEqual([]));

test("the verdicts stay as they were once the fix has edited the MERGE", () => {
  const text = `${merging("changes s")};\n${plan("delta-find-files")}`;
  const analysis = analyze(text);
  const [{ files }] = hintFixes(analysis, analysis.report.plans[0].joins[0]);
  const edited = applyEdits(text, files[0].edits);
  expect(edited).toContain("USING (SELECT /*+ BROADCAST(s) */ * FROM changes s) s ON");
  expect(gist(edited)).toEqual(gist(text));
  expect(said(edited, "unexplained-join")).toEqual([]);
});

test("a hint in USING is in force only on the join that Spark lets it reach", () => {
  const joins = reportedIn(
    `${merging("(SELECT /*+ BROADCAST(changes) */ * FROM changes) s")};\n${plan("iceberg-update-hinted")}`,
  );
  expect(joins.map(({ right, choice }) => [right.userHint, choice.strategy])).toEqual([
    [undefined, "sort-merge"],
    ["BROADCAST", "broadcast-hash"],
  ]);
});

test("a DELETE's subquery takes the hint", () => {
  const deleting = (hint) => `DELETE FROM lake.db.events WHERE id IN (SELECT ${hint}id + 1 FROM lake.db.changes)`;
  const fixed = fixedQueries(`${deleting("")};\n${plan("iceberg-delete-in")}`);
  expect(new Set(fixed)).toEqual(new Set([deleting("/*+ BROADCAST(changes) */ ")]));
});

test.each(["delta-find-files", "iceberg-upsert"])("the MERGE of %s is found in a script", (name) => {
  const folder = scratchFolder();
  const [file, script] = [join(folder, "merge.plan"), join(folder, "load.sql")];
  writeFileSync(file, plan(name));
  writeFileSync(script, `SELECT * FROM a JOIN b ON a.k = b.k;\n${merging("changes s")};\n`);
  expect(cli(["explain", file, "--source", script, "--verbose"]).stdout).toContain("BROADCAST(s)");
});

test("a storage-partitioned join is recognised, and nothing is advised", () => {
  const [{ findings, advice }] = reportedIn(plan("iceberg-partitioned"));
  expect([findings[0].code, advice]).toEqual(["storage-partitioned", undefined]);
});

test.each([
  ["grouping-off", "preserve-data-grouping` is off", "icebergGrouping"],
  ["bucketing-off", "shuffled: `spark.sql.sources.v2.bucketing.enabled` is off.", "storagePartitioning"],
  ["more-keys", "requireAllClusterKeysForCoPartition` is on", "allKeysRequired"],
  ["missing-partitions", "pushPartValues.enabled` is off or their bucket counts differ", "unevenPartitions"],
  ["bucket-counts", "most likely their bucket counts differ.", undefined],
  ["layouts", "by `at_day` and `t2` by `at_month`", undefined],
  ["other-fields", "does not compare every one of those columns", undefined],
])("what prevents one is named: %s", (name, words, setting) => {
  const finding = findingsIn(plan(`iceberg-${name}`)).find(({ code }) => code === "partitioning-unused");
  expect(finding.text).toContain(words);
  expect(finding.remedies[0]?.name).toBe(setting);
});

test("tables that are partitioned by something else are not blamed", () =>
  expect(said(plan("iceberg-other-key"), "partitioning-unused")).toEqual([]));

test.each(readdirSync(FOLDER).filter((file) => file.endsWith(".plan")))("%s has no warning and no riddle", (file) => {
  const text = fixture(`table-formats/${file}`);
  expect(diagnosticsIn(text).filter(({ severity }) => severity === "warning")).toEqual([]);
  expect(said(text, "unexplained-join")).toEqual([]);
});

test("a log lists the MERGE's query, and not Delta Lake's two on its own log", () =>
  expect(imported("delta").map((text) => /^-- Query (\d+)/.exec(text)[1])).toEqual(["84"]));

test("a log gives the size of an Iceberg table's files, and the settings that were left alone", () => {
  const [text] = imported("iceberg");
  expect(text).toMatch(/leftFileBytes=[1-9]\d+ rightFileBytes=[1-9]\d+/);
  expect(text).toContain("SET spark.sql.sources.v2.bucketing.enabled=false;");
});
