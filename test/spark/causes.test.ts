// Brings on each cause of trouble, and runs a healthy twin beside it.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CAUSE_CONF, CAUSE_LIMITS, CAUSE_TABLES, CAUSES, expectCause, expectQuiet, twinName } from "../support/causes";
import { cli } from "../support/cli";
import { planFile, snippet, sparkVersion, startSpark } from "./session";

const QUERIES = CAUSES.flatMap(({ twin, fails, ...cause }) => [
  { ...cause, fails, conf: { ...CAUSE_CONF, ...cause.conf } },
  { ...cause, ...twin, name: twinName(cause), conf: { ...CAUSE_CONF, ...cause.conf, ...twin.conf } },
]);
const plans = new Map();
const logs = mkdtempSync(join(tmpdir(), "joinsight-logs-"));
afterAll(() => rmSync(logs, { recursive: true, force: true }));

/** Undefined where the plan is to come from the event log. */
async function planOf(spark, { from, fails, ...query }) {
  if (fails)
    return expect(spark.run(query))
      .rejects.toThrow(fails)
      .then(() => undefined);
  if (from === "capture") return (await spark.run({ ...query, snippet: snippet("python") })).captured;
  const run = await spark.run({ ...query, collect: from === "log", withJoins: false });
  return from === "log" ? undefined : planFile(query, run);
}

function imported() {
  const log = readdirSync(logs).find((name) => !name.startsWith("."));
  const out = join(logs, "plans");
  expect(cli(["import", join(logs, log), "--out", out])).toMatchObject({ status: 0 });
  return readdirSync(out).map((name) => readFileSync(join(out, name), "utf8"));
}

const withoutFolder = (text) => text.replaceAll(/file:[^\s,\]]*(joinsight-spark-\w+|(?=\/state))/g, "file:");

beforeAll(async () => {
  const logging = { "spark.eventLog.enabled": "true", "spark.eventLog.dir": logs };
  const spark = await startSpark(CAUSE_TABLES, { ...CAUSE_LIMITS, ...logging });
  try {
    for (const query of QUERIES) plans.set(query.name, await planOf(spark, query));
  } finally {
    await spark.stop();
  }
  const logged = imported();
  for (const { name } of QUERIES.filter(({ from }) => from === "log"))
    plans.set(name, logged.find((text) => text.split("\n", 1)[0].endsWith(`: ${name}`)) ?? "");

  if (process.env.RECORD && sparkVersion() < "4") {
    mkdirSync("test/fixtures/causes", { recursive: true });
    for (const [name, text] of plans) writeFileSync(`test/fixtures/causes/${name}.plan`, withoutFolder(text));
  }
});

describe.each(CAUSES)("$name", (cause) => {
  test("is named", () => expectCause(cause, plans.get(cause.name)));
  test("has a quiet twin", () => expectQuiet(cause, plans.get(twinName(cause))));
});
