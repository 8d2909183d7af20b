import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { assignAnnotations } from "../../server/src/read/annotations/ownership";
import { parse } from "../../server/src/read/plan/parse";
import { importLog } from "../../server/src/shells/io/import-log";
import { codesIn, joinsIn } from "../support/analysis";
import { cli, scratchFolder } from "../support/cli";
import { seededQueries } from "./queries";
import { snippet, startSpark } from "./session";

// One join each, so that the order of stages cannot change which stages there are from one run to the next.
const QUERIES = seededQueries(6, 32).filter(({ name }) => /pair|qualified|cte$|self|scalar/.test(name));

async function runAndImport(codec) {
  const [logs, out] = [scratchFolder(), scratchFolder()];
  const compression =
    codec === "none"
      ? { "spark.eventLog.compress": "false" }
      : { "spark.eventLog.compress": "true", "spark.eventLog.compression.codec": codec };
  const spark = await startSpark(undefined, {
    "spark.eventLog.enabled": "true",
    "spark.eventLog.dir": logs,
    "spark.eventLog.rolling.enabled": String(codec === "lz4"),
    ...compression,
  });
  const captures = [];
  for (const query of codec === "lzf" ? [] : QUERIES)
    captures.push((await spark.run({ ...query, snippet: snippet("python") })).captured);
  await spark.stop();
  const imported = cli([
    "import",
    join(
      logs,
      readdirSync(logs).find((name) => !name.startsWith(".")),
    ),
    "--out",
    out,
  ]);
  const texts = readdirSync(out).map((name) => readFileSync(join(out, name), "utf8"));
  return {
    imported,
    captures,
    plans: QUERIES.map(({ name }) => texts.find((text) => text.split("\n", 1)[0].endsWith(`: ${name}`))),
  };
}

const within = (outer, inner) => outer.min <= inner.min && inner.max <= outer.max;

test("every codec imports to the same facts, and none contradicts the capture of the same run", async () => {
  const facts = [];
  for (const codec of ["none", "zstd", "lz4", "snappy"]) {
    const { imported, captures, plans } = await runAndImport(codec);
    expect(imported).toMatchObject({ status: 0, stderr: "" });
    plans.forEach((text, index) => {
      expect(codesIn(text)).not.toEqual(expect.arrayContaining([expect.stringMatching(/bad-annotation|unexplained/)]));
      const [[logged], [captured]] = [joinsIn(text), joinsIn(captures[index])];
      expect(logged.environment.settings).toEqual(captured.environment.settings);
      for (const side of ["left", "right"]) {
        expect(logged.verdict[side].possible, text).toContain(captured.verdict[side].hint);
        const [bounds, exact] = [logged[side].stage, captured[side].stage];
        expect([bounds.bytes, bounds.rows]).toEqual([exact.bytes, exact.rows]);
        expect([within(bounds.nonEmpty, exact.nonEmpty), within(bounds.largest, exact.largest)], text).toEqual([
          true,
          true,
        ]);
      }
    });
    facts.push(
      plans.map((text) =>
        joinsIn(text).map(({ type, left, right, environment }) => [
          type,
          environment.settings,
          left.stage.bytes,
          left.stage.rows,
          right.stage.bytes,
          right.stage.rows,
        ]),
      ),
    );
  }
  for (const other of facts.slice(1)) expect(other).toEqual(facts[0]);
});

const SHUFFLED = {
  "spark.sql.autoBroadcastJoinThreshold": "-1",
  "spark.sql.adaptive.autoBroadcastJoinThreshold": "-1",
};
const UNMERGED = { ...SHUFFLED, "spark.sql.adaptive.coalescePartitions.enabled": "false" };
const pair = (left, type, right, on = "") => `SELECT l.k, r.k AS j FROM ${left} l ${type} JOIN ${right} r ${on}`;
const EQUAL = "ON l.k = r.k";
const keys = (rows, key, slices = 2) => `(SELECT ${key} AS k FROM range(0, ${rows}, 1, ${slices}))`;
const [FACTS, LOOKUP] = [keys(6000, "id % 100"), keys(150, "id % 50")];
const MOSTLY_NULL = keys(400_000, "IF(id % 4 > 0, NULL, id)");
// Each of 50 keys is in 60 facts and 3 lookups.
const MATCHED = { rowsOut: 50 * 60 * 3, leftRows: 6000, rightRows: 150 };
const COUNTED = [
  ["shuffled", pair(FACTS, "", LOOKUP, EQUAL), SHUFFLED, MATCHED],
  ["without AQE", pair(FACTS, "", LOOKUP, EQUAL), { ...SHUFFLED, "spark.sql.adaptive.enabled": "false" }, MATCHED],
  [
    "broadcast by AQE",
    pair(FACTS, "", LOOKUP, EQUAL),
    { "spark.sql.autoBroadcastJoinThreshold": "1", "spark.sql.adaptive.autoBroadcastJoinThreshold": "10m" },
    MATCHED,
  ],
  ["sampled for a sort", `${pair(FACTS, "", LOOKUP, EQUAL)} ORDER BY j`, SHUFFLED, MATCHED],
  ["in a subquery", `SELECT (SELECT count(j) FROM (${pair(FACTS, "", LOOKUP, EQUAL)}))`, SHUFFLED, MATCHED],
  ["empty", pair(FACTS, "", keys(150, "id + 100"), EQUAL), {}, { ...MATCHED, rowsOut: 0 }],
  ["with itself", pair(LOOKUP, "", LOOKUP, EQUAL), SHUFFLED, { rowsOut: 450, leftRows: 150, leftMaxTaskRows: 150 }],
  [
    "cartesian",
    pair(keys(30, "id", 3), "CROSS", keys(8, "id")),
    SHUFFLED,
    { rowsOut: 240, leftRows: 30, rightRows: 8 },
  ],
  [
    "filtered",
    `${pair(FACTS, "LEFT", LOOKUP, EQUAL)} WHERE r.k IS NULL`,
    SHUFFLED,
    { rowsOut: 12_000, rowsAfterFilter: 3000 },
  ],
  [
    "null keys",
    pair(MOSTLY_NULL, "LEFT", LOOKUP, EQUAL),
    { ...UNMERGED, "spark.sql.shuffle.partitions": "50" },
    { leftRows: 400_000, heavyPartition: { min: 42, max: 42 } },
  ],
  [
    "null keys, coalesced",
    pair(MOSTLY_NULL, "LEFT", LOOKUP, EQUAL),
    {
      ...SHUFFLED,
      "spark.sql.adaptive.advisoryPartitionSizeInBytes": "20k",
      "spark.sql.adaptive.coalescePartitions.minPartitionSize": "10k",
    },
    { leftRows: 400_000 },
  ],
  ["few keys", pair(FACTS, "", LOOKUP, EQUAL), { ...UNMERGED, "spark.sql.shuffle.partitions": "64" }, MATCHED],
];

test("each join has the rows that its keys must give, and the tasks' reads bound the real partitions", async () => {
  const logs = scratchFolder();
  const spark = await startSpark([], { "spark.eventLog.enabled": "true", "spark.eventLog.dir": logs });
  const runs = [];
  for (const [name, sql, conf] of COUNTED) runs.push(await spark.run({ name, sql, conf, snippet: snippet("python") }));
  await spark.stop();
  const { queries } = await importLog(logs);
  const annotationsOf = (text) => assignAnnotations(text, parse(text)).owned[0];
  let bounded = 0;
  COUNTED.forEach(([name, , , expected], index) => {
    const { text } = queries.find(({ description }) => description === name);
    const { joins, stages } = annotationsOf(text);
    expect.soft(codesIn(text), name).not.toContain("bad-annotation");
    expect
      .soft(
        joins.map(({ fields }) => fields),
        name,
      )
      .toMatchObject([expected]);
    if (name.startsWith("null keys"))
      expect.soft(within(joins[0].fields.heavyPartition, { min: 42, max: 42 }), text).toBe(true);
    for (const real of annotationsOf(runs[index].captured).stages) {
      const isSame = ({ stage, planId }) => (real.planId === undefined ? stage === real.stage : planId === real.planId);
      const logged = stages.find(isSame)?.fields;
      const sizes = real.fields.bytesByPartitionId?.filter(({ bytes }) => bytes > 0);
      if (!logged?.nonEmptyPartitions || !sizes) continue;
      const nonEmpty = sizes.reduce((sum, { count }) => sum + count, 0);
      const largest = Math.max(...sizes.map(({ bytes }) => bytes));
      expect.soft(within(logged.nonEmptyPartitions, { min: nonEmpty, max: nonEmpty }), text).toBe(true);
      expect.soft(within(logged.maxPartitionBytes, { min: largest, max: largest }), text).toBe(true);
      bounded++;
    }
  });
  expect(bounded).toBeGreaterThan(COUNTED.length);
});

test("an lzf log is refused by name", async () => {
  expect((await runAndImport("lzf")).imported).toMatchObject({ status: 2, stderr: expect.stringContaining("lzf") });
});
