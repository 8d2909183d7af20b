import { expect, test } from "vitest";
import { assumptionsOf, joinsIn, messagesOn, reportedIn, twoTablePlan } from "../../test/support/analysis";

test.each([
  ["*SortMergeJoin [a#1], [b#2], FullOuter", "sort-merge", "FullOuter", null],
  ["*(3) SortMergeJoin(skew=true) [a#1], [b#2], Inner", "sort-merge", "Inner", null],
  [
    "^(2) ShuffledHashJoinExecTransformer [a#1], [b#2], LeftSemi, BuildRight, false",
    "shuffled-hash",
    "LeftSemi",
    "right",
  ],
  ["CHBroadcastHashJoinExecTransformer [a#1], [b#2], Inner, BuildLeft, false", "broadcast-hash", "Inner", "left"],
  ["VeloxBroadcastNestedLoopJoinExecTransformer BuildRight, Cross", "broadcast-nested-loop", "Cross", "right"],
  ["!GpuShuffledHashJoin [a#1], [b#2], Inner, GpuBuildRight, false", "shuffled-hash", "Inner", "right"],
  ["GpuShuffledSymmetricHashJoin Inner, [a#1], [b#2], false", "shuffled-hash", "Inner", null],
  ["CometHashJoin [a#1], [b#2], LeftAnti, BuildRight", "shuffled-hash", "LeftAnti", "right"],
  ["NativeSortMergeJoinExec [a#1], [b#2], ExistenceJoin(exists#9)", "sort-merge", "ExistenceJoin", null],
  [
    "PhotonShuffledHashJoin [a#1], [b#2], LeftOuter, BuildRight, false, true, false",
    "shuffled-hash",
    "LeftOuter",
    "right",
  ],
  ["CartesianProduct (a#1 < b#2)", "cartesian", "Inner", null],
  ["QuantumRangeJoin [a#1], [b#2], Inner", "unknown", "Inner", null],
  ["CometSortMergeJoin", "sort-merge", null, null],
])("%s", (join, strategy, type, buildSide) => {
  expect(joinsIn(twoTablePlan({ join }))).toMatchObject([
    { type, choice: { strategy, buildSide }, right: { stage: { id: 1 } } },
  ]);
});

test("a Databricks broadcast through a shuffle is no stage for the rule, and gives the build side", () => {
  const [join, ...others] = joinsIn(`== Physical Plan ==
AdaptiveSparkPlan isFinalPlan=true
+- == Final Plan ==
   PhotonBroadcastHashJoin [a#1], [b#2], Inner
   :- PhotonScan parquet main.shop.sales[a#1]
   +- PhotonShuffleExchangeSource
      +- ShuffleQueryStage 0, Statistics(sizeInBytes=96.0 B, rowCount=6, ColumnStat: N/A, isRuntime=true)
         +- PhotonShuffleMapStage EXECUTOR_BROADCAST, [id=#5]
            +- PhotonShuffleExchangeSink SinglePartition
               +- PhotonScan parquet main.shop.tills[b#2]

== Photon Explanation ==
Reference node:
	SortMergeJoin [x#1], [y#2], Inner
`);
  expect(join).toMatchObject({
    choice: { buildSide: "right" },
    right: { kind: "derived", broadcast: { statistics: { rows: { max: 6 } } } },
  });
  expect(others).toEqual([]);
});

test("on a vendor's plan the verdict is Apache Spark's, and the outcome proves nothing", () => {
  const [join] = reportedIn(twoTablePlan({ join: "GpuBroadcastHashJoin [a#1], [b#2], Inner, GpuBuildRight" }));
  expect(join.verdict.right).toMatchObject({ hint: "NO_BROADCAST_HASH", applied: "unknown" });
  expect(messagesOn(join)[0]).toContain("this verdict is Apache Spark's");
  expect(assumptionsOf(join)).toContain("Apache Spark's rules (RAPIDS may differ)");
});

test("an unknown operator between a join and a stage leaves the side open", () => {
  const plan =
    "SortMergeJoin [a#1], [b#2], Inner\n:- Mystery\n:  +- ShuffleQueryStage 0\n+- Filter x#1\n   +- ShuffleQueryStage 1\n";
  expect(joinsIn(plan)).toMatchObject([{ left: { kind: "unmatched" }, right: { kind: "derived" } }]);
});

test("a Spark 2 plan has no rule", () => {
  const side = (mark, bar, id) =>
    `${mark}- *Sort [k#${id} ASC], false, 0\n${bar}  +- Exchange hashpartitioning(k#${id}, 200)\n${bar}     +- *Range (0, 9)\n`;
  const [join] = reportedIn(
    `== Physical Plan ==\n*SortMergeJoin [k#1], [k#2], Inner\n${side(":", ":", 1)}${side("+", " ", 2)}`,
  );
  expect(assumptionsOf(join)).toContain("Spark 2");
  expect(join.verdict.left).toMatchObject({ hint: "NONE", confidence: "certain" });
});
