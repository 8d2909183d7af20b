// `joinsight explain` on an event log, and what its tasks say of a join.
import { chmodSync, createReadStream, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { heavyPartitionOf } from "../server/src/read/eventlog/shuffle-reads";
import { readLog } from "../server/src/api";
import { importLog } from "../server/src/shells/io/import-log";
import { cli, scratchFolder } from "./support/cli";
import { EVENT_LOG, queryEvents, SQL, toLines } from "./support/event-log";

function fileOf(content, name = "log", folder = scratchFolder()) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}
const explained = (path, input) => JSON.parse(cli(["explain", "--format", "json", path], input).stdout).files;
const logOf = (events) =>
  toLines([
    { Event: "SparkListenerLogStart", "Spark Version": "3.5.3" },
    { Event: "SparkListenerEnvironmentUpdate", "Spark Properties": {} },
    ...events,
    { Event: "SparkListenerApplicationEnd" },
  ]);

test("a log is told by its content, and explained as its imported files are", () => {
  const [log, out] = [fileOf(gzipSync(EVENT_LOG), "run.plan"), scratchFolder()];
  cli(["import", log, "--out", out]);
  const files = explained(log);
  expect(files.map(({ path }) => path)).toEqual([`${log}#query-3`, `${log}#query-1`]);
  expect(files[0].query).toEqual({ id: 3, description: "slow", durationMs: 9000 });
  const [imported] = explained(join(out, "query-3.plan"));
  const shown = ({ path, joins, diagnostics }) => JSON.stringify([joins, diagnostics]).replaceAll(path, "");
  expect(shown(files[0])).toEqual(shown(imported));
  expect(explained("-", EVENT_LOG).map(({ path }) => path)).toEqual(["-#query-3", "-#query-1"]);
});

test("text explains the worst query, a failed one first, and lists the rest", () => {
  const events = [1, 2, 3, 4, 5].flatMap((id) => queryEvents(id, `job ${id}`, id * 1000));
  events.find(({ Event }) => Event.endsWith("ExecutionEnd")).errorMessage = "Out of memory";
  const log = fileOf(logOf(events));
  const explainedIn = (...flags) => {
    const { stdout } = cli(["explain", log, ...flags]);
    return [/query-(\d) /g, /^query-(\d): /gm].map((id) => [...stdout.matchAll(id)].map(([, n]) => n).join(""));
  };
  expect(explainedIn()).toEqual(["15432", "1"]);
  expect(explainedIn("--verbose")).toEqual(["15432", "15432"]);
});

test("copies and unreadable files in a log's folder change nothing", async () => {
  const folder = scratchFolder();
  for (const name of ["events_1_app", "events_1_app.bak", "events_1_app~"]) fileOf(EVENT_LOG, name, folder);
  fileOf(gzipSync(EVENT_LOG), "events_1_app.gz", folder);
  mkdirSync(join(folder, "locked"));
  chmodSync(join(folder, "locked"), 0);
  const texts = ({ queries }) => queries.map(({ text }) => text);
  const alone = texts(await importLog(fileOf(EVENT_LOG)));
  expect(texts(await importLog(folder).finally(() => chmodSync(join(folder, "locked"), 0o700)))).toEqual(alone);
  const read = await readLog([
    { path: "log", size: 1, open: () => ReadableStream.from([Buffer.from(EVENT_LOG)]) },
    { path: "stray", size: 1, open: () => createReadStream("test/no-such-file") },
  ]);
  expect([texts(read), read.notices]).toEqual([alone, ["stray: It cannot be read."]]);
});

const JOIN = "SortMergeJoin [a#1], [b#2], Inner";
const operator = (simpleString, metrics, ...children) => ({
  nodeName: simpleString.split(" ")[0],
  simpleString,
  metrics: Object.entries(metrics).map(([name, accumulatorId]) => ({ name, accumulatorId })),
  children,
});
const side = (key, id) =>
  operator("Sort", { "peak memory": id }, operator(`Exchange hashpartitioning(${key}, 3)`, { "records read": id + 1 }));
const submitted = (id, rdd, tasks = 3) => ({
  Event: "SparkListenerStageSubmitted",
  "Stage Info": {
    "Stage ID": id,
    "Number of Tasks": tasks,
    "RDD Info": [{ "RDD ID": rdd, "Number of Partitions": 3 }],
  },
  Properties: { "spark.sql.execution.id": "1" },
});
const task = (stage, partition, ms, out, left) => ({
  Event: "SparkListenerTaskEnd",
  "Stage ID": stage,
  "Task End Reason": { Reason: "Success" },
  "Task Info": {
    "Partition ID": partition,
    Accumulables: [
      { ID: 1, Name: "number of output rows", Update: out },
      { ID: 10, Name: "peak memory", Update: 64 },
      { ID: 11, Name: "records read", Update: left },
    ].filter(({ Update }) => Update > 0),
  },
  "Task Metrics": { "Executor Run Time": ms, "Disk Bytes Spilled": 1 },
});

/** The plan that names the accumulators is logged after the tasks. */
async function joinLinesAfter(events, plan = `== Physical Plan ==\n${JOIN}\n:- Sort\n+- Sort`) {
  const logged = { executionId: 1, time: 1, physicalPlanDescription: plan };
  const sparkPlanInfo = operator(JOIN, { "number of output rows": 1 }, side("a#1", 10), side("b#2", 20));
  const log = logOf([
    { Event: `${SQL}SQLExecutionStart`, ...logged },
    ...events,
    { Event: `${SQL}SQLAdaptiveExecutionUpdate`, ...logged, sparkPlanInfo },
  ]);
  return (await importLog(fileOf(log))).queries[0].text.match(/^-- join .*/gm);
}
const STAGE = [submitted(7, 70), task(7, 0, 10, 1, 4), task(7, 1, 90, 20, 50), task(7, 2, 20, 300, 0)];

test("a partition that ran again under another stage id counts once", async () => {
  expect(await joinLinesAfter([...STAGE, submitted(9, 70, 1), task(9, 1, 70, 20, 50)])).toEqual([
    "-- join SortMergeJoin #1 #2: rowsOut=321 sparkStage=7 taskMs=100 queryTaskMs=100 tasks=3 maxTaskMs=70 " +
      "medianTaskMs=20 leftMaxTaskRows=50 leftMedianTaskRows=4 rightMaxTaskRows=0 rightMedianTaskRows=0 " +
      "heavyPartition=1 spillBytes=3",
  ]);
});

test("a task whose partition is past any real stage's is left out", async () => {
  expect(await joinLinesAfter([...STAGE, task(7, 2 ** 32 - 2, 70, 20, 50)])).toEqual(await joinLinesAfter(STAGE));
});

test("a join returned no rows only if its stage finished", async () => {
  const empty = [submitted(7, 70), ...[0, 1, 2].map((partition) => task(7, partition, 5, 0, 1))];
  expect(await joinLinesAfter(empty)).toEqual([expect.stringContaining(": rowsOut=0 sparkStage=7 taskMs=15 ")]);
  expect(await joinLinesAfter(STAGE.slice(0, -1))).toEqual(["-- join SortMergeJoin #1 #2: sparkStage=7"]);
});

test("a join that the plan's text lacks gets no line", async () => {
  expect(await joinLinesAfter(STAGE, "== Physical Plan ==\nCartesianProduct\n:- Sort\n+- Sort")).toBeNull();
});

test("under coalescing, the rows around the heavy task narrow its partitions only if there are enough", () => {
  const range = (rows) => heavyPartitionOf({ rows, partitions: 200, tasks: rows.length, share: "run" });
  expect(range([4, 900, 15])).toEqual({ min: 1, max: 198 });
  // A thousand rows in each partition, and a hot one in partition 42.
  const { min, max } = range([21_000, 21_000, 900_000, 40_000, 40_000, 40_000, 37_000]);
  expect([min <= 42, max >= 42, max - min < 60]).toEqual([true, true, true]);
});
