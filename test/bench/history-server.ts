// The time to a first answer on one large log, beside Spark's History Server.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { freePort } from "../support/port";
import { race, report } from "./measure";

const LOG_SIZE = 100e6;
const LOOPBACK = { ...process.env, SPARK_LOCAL_IP: "127.0.0.1" };
const JOB = `
import os, sys, pyspark
spark = (pyspark.sql.SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
  .config("spark.eventLog.enabled", "true").config("spark.eventLog.dir", sys.argv[1])
  .config("spark.eventLog.compress", "false").config("spark.eventLog.rolling.enabled", "false")
  .config("spark.sql.autoBroadcastJoinThreshold", "-1")
  .config("spark.sql.adaptive.coalescePartitions.enabled", "false").getOrCreate())
spark.range(20000).selectExpr("id % 5000 AS k").join(spark.range(5000).selectExpr("id * 2 AS k"), "k").count()
spark.stop()
print(os.path.dirname(pyspark.__file__))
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
async function firstAnswer(sparkHome, logs, id, queries) {
  const port = await freePort();
  const settings = [`-Dspark.history.fs.logDirectory=${logs}`, `-Dspark.history.ui.port=${port}`];
  const args = ["-cp", join(sparkHome, "jars", "*"), ...settings, "org.apache.spark.deploy.history.HistoryServer"];
  const server = spawn("java", args, { env: LOOPBACK, stdio: "ignore" });
  const closed = once(server, "close");
  const ask = (path) => fetch(`http://127.0.0.1:${port}/api/v1/applications${path}`).then((reply) => reply.json());
  try {
    while (!(await ask("").catch(() => [])).length) {
      if (server.exitCode !== null) throw new Error("The History Server did not start.");
      await setTimeout(500);
    }
    const start = performance.now();
    const listed = await ask(`/${id}/sql?details=false&planDescription=false&length=${queries}`);
    if (listed.length === 0) throw new Error("The History Server listed no query.");
    return { ms: performance.now() - start };
  } finally {
    server.kill();
    await closed;
  }
}

export async function historyServer() {
  if (!process.env.SPARK_PYTHON) throw new Error("Set SPARK_PYTHON to a Python that has pyspark.");
  const folder = mkdtempSync(join(tmpdir(), "joinsight-bench-"));
  try {
    const [real, logs] = [join(folder, "real"), join(folder, "logs")];
    for (const each of [real, logs]) mkdirSync(each);
    const env = { ...LOOPBACK, PYSPARK_PYTHON: process.env.SPARK_PYTHON };
    const sparkHome = execFileSync(env.PYSPARK_PYTHON, ["-c", JOB, real], {
      env,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
    const id = readdirSync(real).find((name) => !name.startsWith("."));
    const queries = grow(join(real, id), join(logs, id));
    const { ratio, times } = await race(
      () => firstAnswer(sparkHome, logs, id, queries),
      () => execFileSync(process.execPath, ["dist/cli.js", "explain", join(logs, id)]),
      { warmUp: 0, rounds: 1 },
    );
    report(`100 MB log, ${queries} queries: History Server / explain`, ratio, { atLeast: 3 }, times);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
