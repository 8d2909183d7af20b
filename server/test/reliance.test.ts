import { expect, test } from "vitest";
import { joinsIn } from "../../test/support/analysis";

const aggregate = (functions) => `HashAggregate(keys=[id#1], functions=[${functions}])`;
const SHUFFLE = "Exchange hashpartitioning(id#1, 200), ENSURE_REQUIREMENTS, [plan_id=13]";

function planUnder(version, operators) {
  const lines = [...operators, "SortMergeJoin [id#1], [id#2], Inner"].map((operator, depth) =>
    depth === 0 ? operator : `${"   ".repeat(depth - 1)}+- ${operator}`,
  );
  const indent = "   ".repeat(operators.length);
  const scans = [
    `${indent}:- FileScan parquet default.orders[id#1]`,
    `${indent}+- FileScan parquet default.customers[id#2]`,
  ];
  return [`-- spark ${version}`, "== Physical Plan ==", ...lines, ...scans].join("\n");
}

test.each([
  ["both halves of an aggregate", "3.5.3", [aggregate("count(1)"), aggregate("partial_count(1)")], true],
  ["the first half, before a shuffle", "3.5.3", [SHUFFLE, aggregate("partial_count(1)")], false],
  ["the first half, before a shuffle", "4.3.0", [SHUFFLE, aggregate("partial_count(1)")], false],
  ["an aggregate whose halves were merged", "4.3.0", [aggregate("count(1)")], true],
  ["a merged aggregate before another shuffle", "4.3.0", [SHUFFLE, aggregate("count(1)")], true],
  ["a merged DISTINCT", "4.3.0", [aggregate("")], true],
])("whether %s relies on the join's partitioning, on %s", (_, version, operators, relies) => {
  expect(joinsIn(planUnder(version, operators))[0].reliedOnBy?.name).toBe(relies ? "HashAggregate" : undefined);
});
