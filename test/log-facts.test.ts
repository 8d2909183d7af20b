// Logs and plans in forms that could lose a fact in silence.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { opensLog, readLog } from "../server/src/api";
import { NEEDED_METRICS, readTaskEnd, taskEndOf } from "../server/src/read/eventlog/task-end";
import { withoutUnreadFields } from "../server/src/read/eventlog/unread-fields";
import { attributesIn } from "../server/src/read/plan/join-arguments";
import { partitionFieldsIn } from "../server/src/read/plan/table-formats";
import { analyze } from "../server/src/report/analysis";
import { cli, scratchFolder } from "./support/cli";
import { queryEvents, toLines } from "./support/event-log";

const THRESHOLD = "spark.sql.autoBroadcastJoinThreshold";
const logOf = (id, events, properties = {}) =>
  toLines([
    { Event: "SparkListenerLogStart", "Spark Version": "3.5.3" },
    { Event: "SparkListenerEnvironmentUpdate", "Spark Properties": properties },
    { Event: "SparkListenerApplicationStart", "App Name": "nightly", "App ID": id },
    ...events,
    { Event: "SparkListenerApplicationEnd" },
  ]);
const [FIRST, SECOND] = [logOf("app-1", queryEvents(0, "first", 2000)), logOf("app-2", queryEvents(0, "second", 1000))];

function read(content, path = "log") {
  const bytes = Buffer.from(content);
  async function* open() {
    yield bytes;
  }
  return readLog([{ path, size: bytes.length, open }]);
}

test.each([
  ["whole", FIRST],
  ["cut off in mid-line", FIRST.slice(0, -20)],
])("two applications in one file keep their own query 0, where the first is %s", async (_, first) => {
  const { queries } = await read(first + SECOND);
  expect(queries.map(({ description, application }) => [description, application])).toEqual([
    ["first", "nightly (app-1)"],
    ["second", "nightly (app-2)"],
  ]);
});

describe("lines above a log", () => {
  const WARNING = "WARN util.NativeCodeLoader: Unable to load native-hadoop library\n".repeat(10);

  test("are passed over", () => {
    const path = join(scratchFolder(), "saved.log");
    writeFileSync(path, WARNING + FIRST);
    const { files } = JSON.parse(cli(["explain", "--format", "json", path]).stdout);
    expect(files.map((file) => file.path)).toEqual([`${path}#query-0`]);
  });

  test("do not make a log of a note that quotes an event", async () => {
    const note = WARNING + toLines(queryEvents(0, "first", 2000));
    expect(opensLog(Buffer.from(note))).toBe(false);
    await expect(read(note)).rejects.toThrow("not a Spark event log");
  });
});

test("a compacted log says so", async () =>
  expect((await read(FIRST, "events_2_app-1.compact")).notices).toEqual([expect.stringContaining("compacted")]));

const TAR = Buffer.from(`${"log".padEnd(257, "\0")}ustar`.padEnd(512, "\0") + FIRST);
test.each([
  ["bzip2", Buffer.from("BZh91AY&SY")],
  ["xz", Buffer.from("\xfd7zXZ\0\0\x04", "latin1")],
  ["tar archive", TAR],
  ["tar archive", gzipSync(TAR)],
])("%s is refused by name", async (name, bytes) => {
  expect(opensLog(bytes)).toBe(true);
  await expect(read(bytes)).rejects.toThrow(name);
});

test.each([
  ["lists the session without it", { "spark.app.name": "nightly" }, "10m"],
  ["lists no settings", {}, "-1"],
])("an application's threshold, where a job %s", async (_, listed, expected) => {
  const job = { Event: "SparkListenerJobStart", Properties: { "spark.sql.execution.id": "0", ...listed } };
  const events = queryEvents(0, "report", 2000).toSpliced(1, 0, job);
  const { queries } = await read(logOf("app-1", events, { [THRESHOLD]: "-1" }));
  expect(queries[0].text).toContain(`SET ${THRESHOLD}=${expected};`);
});

test("Iceberg's scan for Spark 4.1 names its partitions", () =>
  expect(partitionFieldsIn("IcebergScan(table=db.a, filters=, groupedBy=id_bucket) RuntimeFilters: []")).toEqual([
    { name: "id_bucket", column: "id", transform: "bucket" },
  ]));

test.each([
  ["cast(Seller ID#0 as bigint), Date of Birth#2", ["Seller ID#0", "Date of Birth#2"]],
  ["a#1L b#2", ["a#1", "b#2"]],
  ["(NOT paid#1 AND Is New#2)", ["paid#1", "Is New#2"]],
  ["CASE WHEN a#1 THEN New York ELSE city#2 END AS Home Town#3", ["a#1", "city#2", "Home Town#3"]],
])("the columns in %s", (text, columns) => expect(attributesIn(text)).toEqual(columns));

test.each([
  ["ran", " rowsOut=9000000 sparkStage=3", true],
  ["was only read from the cache", "", false],
])("advice on a cached join that %s", (_, measured, isAdvised) => {
  const { plans } = analyze(`-- join SortMergeJoin #1 #2: leftRows=9000000 rightRows=90000${measured}
== Physical Plan ==
InMemoryTableScan [id#1]
   +- InMemoryRelation [id#1], StorageLevel(disk, memory, deserialized, 1 replicas)
         +- AdaptiveSparkPlan isFinalPlan=true
            +- == Final Plan ==
               SortMergeJoin [id#1], [id#2], Inner
               :- Sort [id#1 ASC NULLS FIRST], false, 0
               :  +- ShuffleQueryStage 0, Statistics(sizeInBytes=900.0 MiB, rowCount=9.00E+6)
               :     +- Exchange hashpartitioning(id#1, 200), ENSURE_REQUIREMENTS, [plan_id=1]
               :        +- FileScan parquet spark_catalog.default.orders[id#1] Batched: true
               +- Sort [id#2 ASC NULLS FIRST], false, 0
                  +- ShuffleQueryStage 1, Statistics(sizeInBytes=20.0 MiB, rowCount=9.00E+4)
                     +- Exchange hashpartitioning(id#2, 200), ENSURE_REQUIREMENTS, [plan_id=2]
                        +- FileScan parquet spark_catalog.default.stores[id#2] Batched: true
`).report;
  expect(plans[0].joins[0].advice !== undefined).toBe(isAdvised);
});

test("the quick reading of a task's end gives what JSON.parse does, and leaves a cut line to it", () => {
  const lines = gunzipSync(readFileSync("examples/slow-job/before.gz")).toString().split("\n");
  const tasks = lines.filter((line) => line.includes("SparkListenerTaskEnd"));
  expect(tasks.length).toBeGreaterThan(20);
  for (const line of tasks) {
    const { updates, ...rest } = taskEndOf(JSON.parse(line));
    const needed = updates.filter(({ name }) => NEEDED_METRICS.includes(name));
    expect(readTaskEnd(Buffer.from(line))).toEqual({ ...rest, updates: needed });
    expect(readTaskEnd(Buffer.from(line.slice(0, -2)))).toBeUndefined();
  }
});

test.each([
  ["SparkListenerJobStart", (event) => delete event["Stage Infos"]],
  ["SparkListenerStageSubmitted", ({ "Stage Info": stage }) => delete stage.Details && delete stage["Submission Time"]],
  [
    "SparkListenerStageCompleted",
    ({ "Stage Info": stage }) => ["RDD Info", "Parent IDs", "Details"].forEach((key) => delete stage[key]),
  ],
])("%s loses its unread fields and no other", (name, drop) => {
  const lines = gunzipSync(readFileSync("examples/slow-job/before.gz")).toString().split("\n");
  const events = lines.filter((line) => line.startsWith(`{"Event":"${name}"`));
  expect(events.length).toBeGreaterThan(5);
  for (const line of events) {
    const expected = JSON.parse(line);
    drop(expected);
    expect(JSON.parse(withoutUnreadFields(name, Buffer.from(line)))).toEqual(expected);
  }
});
