import { expect, test } from "vitest";
import { assumptionsOf, messagesOn, reportedIn, twoTablePlan } from "../../test/support/analysis";
import { example } from "../../test/support/recorded";

const QUERY = "SELECT * FROM orders o JOIN customers c ON o.id = c.id;\n";
const THRESHOLD = "SET spark.sql.autoBroadcastJoinThreshold=10m;\n";
const judged = (text) => reportedIn(text)[0];

test("1 to 39 rows prove that 200 partitions are mostly empty; 40 do not", () => {
  const withRows = (rows) => judged(twoTablePlan({ right: `50.0 MiB, rowCount=${rows}` })).verdict.right;
  expect(withRows(39)).toMatchObject({ hint: "NO_BROADCAST_HASH", confidence: "certain", applied: "yes" });
  expect(withRows(40).possible).toEqual(["NO_BROADCAST_HASH", "NONE"]);
});

test("a sort-merge join over a small side proves a demotion only with the threshold and the query", () => {
  const plan = twoTablePlan({ right: "1.0 MiB, rowCount=900" });
  expect(
    ["", THRESHOLD, QUERY, THRESHOLD + QUERY].map((above) => judged(above + plan).verdict.right.confidence),
  ).toEqual(["likely", "likely", "likely", "certain"]);
  expect(messagesOn(judged(plan))[0]).toContain(
    "Another broadcast threshold (such as -1) or a hint in the query would give the same plan",
  );
});

test("a broadcast side of an inner join was not demoted, whatever the threshold", () => {
  const plan = twoTablePlan({
    join: "BroadcastHashJoin [id#1], [id#2], Inner, BuildRight, false",
    right: "1.0 MiB, rowCount=900",
  });
  expect(judged(plan).verdict.right).toMatchObject({ hint: "NONE", confidence: "certain" });
});

test("a hint can come too late", () => {
  const join = judged(
    twoTablePlan({
      join: "BroadcastHashJoin [id#1], [id#2], LeftOuter, BuildRight, false",
      left: "2.0 KiB, rowCount=5",
      right: "1.0 MiB, rowCount=900",
    }) + "-- stage 1: nonEmptyPartitions=190",
  );
  expect(join.verdict).toMatchObject({ right: { hint: "NO_BROADCAST_HASH", applied: "no" }, race: "yes" });
  expect(messagesOn(join)[0]).toContain("would be demoted, but was broadcast first");
});

test("a shuffled hash join drops the assumption of default settings and names the one to state", () => {
  const join = judged(example("shuffle-hash").replace(/^(SET|-- stage).*\n/gm, ""));
  expect(join.verdict.right.possible).toContain("SHUFFLE_HASH");
  expect(assumptionsOf(join).join()).toContain("except maxShuffledHashJoinLocalMapThreshold");
  expect(messagesOn(join).join()).toContain("SET spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold");
});

test("a plan that has not run gives the condition and the way to the final plan", () => {
  const join = judged(example("before-the-run"));
  const { verdict } = join;
  expect(verdict.right).toMatchObject({ hint: null, confidence: "unknown" });
  expect(messagesOn(join)[0]).toMatch(/demoted if fewer than 40 of 200 partitions hold data.*collect\(\)/);
});

test("an excluded rule adds nothing", () => {
  const excluded =
    "SET spark.sql.adaptive.optimizer.excludedRules=org.apache.spark.sql.execution.adaptive.DynamicJoinSelection;\n";
  expect(
    judged(excluded + twoTablePlan({ join: "BroadcastHashJoin [id#1], [id#2], Inner, BuildRight, false" })).verdict
      .right,
  ).toMatchObject({ hint: "NONE", confidence: "certain" });
});

test("a query with hints that cannot be placed keeps NONE possible", () => {
  const join = judged("SELECT /*+ MERGE(x) */ * FROM a x FULL JOIN b ON x.k = b.k;\n" + twoTablePlan());
  expect(join.verdict.right.possible).toContain("NONE");
});

test("assumptions are listed, and later versions are called unverified", () => {
  expect(assumptionsOf(judged(twoTablePlan()))).toEqual(["Spark 3.5", "default settings", "no hints in the query"]);
  expect(assumptionsOf(judged("-- spark 4.4.0\n" + twoTablePlan()))[0]).toContain("unverified");
});

test.each([
  ["no-broadcast-hash", "NO_BROADCAST_HASH"],
  ["prefer-shuffle-hash", "PREFER_SHUFFLE_HASH"],
  ["shuffle-hash", "SHUFFLE_HASH"],
])("the example %s shows %s", (name, hint) =>
  expect(judged(example(name)).verdict.right).toMatchObject({ hint, confidence: "certain" }),
);

test("the order in which stages finished rules worlds out", () => {
  const plan =
    `-- spark 3.5.3\n${THRESHOLD}${QUERY.replace("JOIN", "LEFT JOIN")}-- stage 0: nonEmptyPartitions=5\n` +
    twoTablePlan({
      join: "BroadcastHashJoin [id#1], [id#2], LeftOuter, BuildRight, false",
      left: "2.0 KiB, rowCount=5",
      right: "1.0 MiB, rowCount=900",
    });
  const finishing = (left, right) =>
    judged(`${plan}-- stage 0: finishedAtMs=${left}\n-- stage 1: finishedAtMs=${right}`).verdict.right.possible;
  expect(finishing(900, 200)).toContain("NO_BROADCAST_HASH");
  expect(finishing(200, 900)).toEqual(["NONE"]);
});
