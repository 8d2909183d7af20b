// The time to a first answer on one large log, beside Spark's History Server.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sparkEnvironment, sparkPython } from "../spark/session";
import { withHistoryServer } from "../support/history-server";
import { race, report } from "./measure";

const LOG_SIZE = 100e6;
const JOB = `
import sys, pyspark
spark = (pyspark.sql.SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
  .config("spark.eventLog.enabled", "true").config("spark.eventLog.dir", sys.argv[1])
  .config("spark.eventLog.compress", "false").config("spark.eventLog.rolling.enabled", "false")
  .config("spark.sql.autoBroadcastJoinThreshold", "-1")
  .config("spark.sql.adaptive.coalescePartitions.enabled", "false").getOrCreate())
spark.range(20000).selectExpr("id % 5000 AS k").join(spark.range(5000).selectExpr("id * 2 AS k"), "k").count()
spark.stop()
`;
const IDS =
  /("(?:executionId|rootExecutionId|Job ID|Stage ID|Task ID|RDD ID|ID|accumulatorId)":|execution\.(?:root\.)?id":"|"(?:Stage IDs|Parent IDs)":\[|\[(?=\d+,\d+\]))(\d+)/g;
/** More than any id in the real log. */
const ID_STEP = 10_000;

/** Repeats a real query's events under new ids. */
function grow(real, path) {
  const lines = readFileSync(real, "utf8").split(/(?<=\n)/);
  const first = lines.findIndex((line) => line.includes("SQLExecutionStart"));
  const end = lines.findLastIndex((line) => line.includes("SQLExecutionEnd")) + 1;
  const query = lines.slice(first, end).join("");
  appendFileSync(path, lines.slice(0, first).join(""));
  let queries = 0;
  for (; statSync(path).size < LOG_SIZE; queries++) {
    const shifted = (id) => Number(id) + queries * ID_STEP;
    const lists = query.replace(/(?<="(?:Stage|Parent) IDs":\[\d+),[\d,]+/g, (ids) => ids.replace(/\d+/g, shifted));
    appendFileSync(
      path,
      lists.replace(IDS, (_, key, id) => key + shifted(id)),
    );
  }
  appendFileSync(path, lines.slice(end).join(""));
  return queries;
}

/** The server's start-up is not counted. Its first request for an application replays the log. */
const firstAnswer = (logs, id, queries) =>
  withHistoryServer(logs, async (ask) => {
    const start = performance.now();
    const listed = await (await ask(`/${id}/sql?details=false&planDescription=false&length=${queries}`)).json();
    if (listed.length === 0) throw new Error("The History Server listed no query.");
    return { ms: performance.now() - start };
  });

export async function historyServer() {
  const folder = mkdtempSync(join(tmpdir(), "joinsight-bench-"));
  try {
    const [real, logs] = [join(folder, "real"), join(folder, "logs")];
    for (const each of [real, logs]) mkdirSync(each);
    execFileSync(sparkPython(), ["-c", JOB, real], {
      env: sparkEnvironment(),
      stdio: "pipe",
    });
    const id = readdirSync(real).find((name) => !name.startsWith("."));
    const queries = grow(join(real, id), join(logs, id));
    const { ratio, times } = await race(
      () => firstAnswer(logs, id, queries),
      () => execFileSync(process.execPath, ["dist/cli.js", "explain", join(logs, id)]),
      { warmUp: 0, rounds: 5 },
    );
    report(`100 MB log, ${queries} queries: History Server / explain`, ratio, { atLeast: 3 }, times);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
