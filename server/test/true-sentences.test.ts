import fc from "fast-check";
import { expect, test } from "vitest";
import { codesIn, diagnosticsIn, findingsIn, reportedIn, twoTablePlan } from "../../test/support/analysis";
import { captured, fixture, RECORDED } from "../../test/support/recorded";
import { analyze, FORMATS, hoverAt } from "../src/api";
import { briefVerdict } from "../src/present/words/brief";

const said = (text) =>
  findingsIn(text)
    .map((finding) => finding.text)
    .join("\n");
const hoverOn = (text) => hoverAt(analyze(text), reportedIn(text)[0].at.start).markdown;
const briefOn = (text) => briefVerdict(reportedIn(text)[0]);

const SIZE = String.raw`([\d.,]+ \w*B)`;
const bytesIn = (size) => parseFloat(size.replace(",", "")) * 1024 ** "BKMGT".indexOf(size.split(" ")[1][0]);
/** Each pattern holds two sizes, and each test says how they must compare. */
const COMPARISONS = [
  [`small enough to broadcast \\(${SIZE}, limit ${SIZE}`, (size, limit) => size <= limit],
  [`${SIZE}, within the broadcast threshold \\(${SIZE}`, (size, limit) => size <= limit],
  [`${SIZE}: ${SIZE.replace("(", "(?:")} over \\S+ \\(${SIZE}`, (size, limit) => size >= limit],
  [`\\(${SIZE}\\) was built although .* is only ${SIZE}`, (built, other) => built > other],
  [`\\(${SIZE}\\) is [\\d.]+% of the ${SIZE}`, (size, limit) => size <= limit],
  [`\\(${SIZE}\\) is over the ${SIZE}`, (size, limit) => size >= limit],
].map(([pattern, holds]) => ({ pattern: new RegExp(pattern, "g"), holds }));

test("every comparison in a finding holds for the numbers beside it", () => {
  const size = fc
    .tuple(fc.integer({ min: 2, max: 20 }), fc.constantFrom("KiB", "MiB", "GiB"), fc.constantFrom("20", "3.00E+4"))
    .map(([count, unit, rows]) => `${count}.0 ${unit}, rowCount=${rows}`);
  const join = fc.constantFrom(
    ...["Inner", "LeftOuter", "FullOuter", "LeftSemi", "LeftAnti"].map(
      (type) => `SortMergeJoin [id#1], [id#2], ${type}`,
    ),
    "BroadcastHashJoin [id#1], [id#2], Inner, BuildRight, false",
    "ShuffledHashJoin [id#1], [id#2], Inner, BuildLeft",
  );
  const above = fc.tuple(
    fc.constantFrom(
      "",
      ...["-1", "5k", "5m", "10m", "16g"].map((limit) => `SET spark.sql.autoBroadcastJoinThreshold=${limit};`),
    ),
    fc.constantFrom(
      "",
      ...["MERGE(c)", "BROADCAST(c)"].map(
        (hint) => `SELECT /*+ ${hint} */ 1 FROM orders o JOIN customers c USING (id);`,
      ),
    ),
  );
  const met = new Set();
  fc.assert(
    fc.property(above, fc.record({ join, left: size, right: size }), (lines, parts) => {
      const text = said([...lines, twoTablePlan(parts)].join("\n"));
      for (const { pattern, holds } of COMPARISONS)
        for (const [sentence, a, b] of text.matchAll(pattern)) {
          met.add(pattern);
          expect(holds(bytesIn(a), bytesIn(b)), sentence).toBe(true);
        }
    }),
    { seed: 10, numRuns: 1500 },
  );
  expect(met.size).toBe(COMPARISONS.length);
});

test.each([
  ["tree-without-details", "which were not pasted", "has no condition"],
  ["replicate-hint-on-equality", "A SHUFFLE_REPLICATE_NL hint asks", "no equality"],
  ["not-in-one-column", "`NOT IN` must treat", "several columns"],
  ["executor-broadcast", "Every executor holds", "driver"],
  ["skew-hidden-above-2000", "Above 2,000 partitions", "did not split"],
])("%s", (name, right, wrong) => {
  const text = said(fixture(`cases/${name}.plan`));
  expect(text).toContain(right);
  expect(text).not.toContain(wrong);
});

test("a broadcast in place of a hinted product is promised as a hash join", () => {
  const [{ remedies }] = reportedIn(fixture("cases/replicate-hint-on-equality.plan"));
  expect(remedies.find(({ hint }) => hint === "BROADCAST").outcome.strategy).toBe("broadcast-hash");
});

test("a range shuffle may have fewer partitions than it prints", () => {
  const sorted = twoTablePlan().replace("hashpartitioning(id#1", "rangepartitioning(id#1 ASC NULLS FIRST");
  expect(codesIn(`-- stage 0: bytesByPartitionId=[80*5]\n${sorted}`)).not.toContain("bad-annotation");
  expect(codesIn(`-- stage 0: bytesByPartitionId=[80*201]\n${sorted}`)).toContain("bad-annotation");
});

const broadcastOf = (size) => `== Physical Plan ==
AdaptiveSparkPlan isFinalPlan=true
+- == Final Plan ==
   BroadcastHashJoin [id#1], [id#2], Inner, BuildRight, false
   :- FileScan parquet default.orders[id#1]
   +- BroadcastQueryStage 0, Statistics(sizeInBytes=${size}, rowCount=20)
      +- BroadcastExchange HashedRelationBroadcastMode(List(input[0, int, false]),false), [plan_id=1]
         +- FileScan parquet default.customers[id#2]
`;

test("a broadcast that a hint may have forced is not said to be within the threshold", () => {
  expect(briefOn(broadcastOf("32.0 MiB"))).toBe("Broadcast by size or by a hint");
  expect(said(broadcastOf("32.0 MiB"))).toMatch(/or a hint asked.*the 32 MiB is the hash table/);
});

test("a cause that is in doubt is not stated", () => {
  const text = `SELECT /*+ BROADCAST(x) */ 1 FROM orders o JOIN customers x USING (id) UNION ALL SELECT 1 FROM (SELECT 1 FROM orders o JOIN customers c USING (id));\n${broadcastOf("1.0 MiB")}`;
  const [{ verdict }] = reportedIn(text);
  expect(verdict.stepConfidence).not.toBe("certain");
  expect(said(text)).toMatch(/^Most likely|^This file does not show whether/m);
});

test("the driver's limit on results is a limit on broadcasts", () => {
  expect(said(broadcastOf("700.0 MiB"))).toContain("must also fit `spark.driver.maxResultSize` (1 GiB)");
  expect(codesIn(`SET spark.driver.maxResultSize=0;\n${broadcastOf("700.0 MiB")}`)).not.toContain("large-broadcast");
  const broadcasts = (line) =>
    reportedIn(line + twoTablePlan({ left: "90.0 GiB", right: "40.0 MiB" }))[0].remedies.filter(
      ({ hint }) => hint === "BROADCAST",
    );
  expect([broadcasts("").length, broadcasts("SET spark.driver.maxResultSize=10m;\n").length]).toEqual([1, 0]);
});

test.each(["text", "markdown"])("%s names each setting that a diagnostic names", (format) => {
  // With no broadcast allowed, the setting is the advice.
  const text = `SET spark.driver.maxResultSize=1k;\n${fixture("findings/skew-under-aggregate.plan")}`;
  const settings = diagnosticsIn(text).flatMap(({ message }) => message.match(/spark\.\S+=\w+/g) ?? []);
  expect(settings).not.toEqual([]);
  const printed = [FORMATS[format].file({ path: "a.plan", analysis: analyze(text) })].flat().join("");
  for (const setting of settings) expect(printed).toContain(setting);
});

test('the bare word "certain" needs the settings and the query', () => {
  expect(hoverOn(twoTablePlan())).toContain("**NO_BROADCAST_HASH** (certain with default settings)");
  expect(hoverOn(captured(RECORDED[0]))).not.toContain("(certain)");
  expect(hoverOn(fixture("cases/skew-hidden-above-2000.plan"))).toContain("none (certain)");
});

test("a failed query is a warning with Spark's message", () =>
  expect(diagnosticsIn(`-- query failed: Not enough memory <b>\n${twoTablePlan()}`)[0]).toMatchObject({
    code: "query-failed",
    severity: "warning",
    message: "This query failed: `Not enough memory <b>`",
  }));
