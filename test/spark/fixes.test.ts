// Applies each offered fix, runs the query again, and compares the join with the promise.
import { afterAll, beforeAll, expect, test } from "vitest";
import { analyze } from "../../server/src/report/analysis";
import { hintFixes } from "../../server/src/present/fixes";
import { applyEdits } from "../../server/src/text/span";
import { gist } from "../support/analysis";
import { seededQueries } from "./queries";
import { planFile, startSpark } from "./session";

const QUERIES = seededQueries(Number(process.env.SEED ?? 3), 48);
const seen = { fixes: 0, inThreeTables: 0, twoTableJoins: 0, twoTableJoinsWithFix: 0 };

let spark;
beforeAll(async () => (spark = await startSpark()));
afterAll(() => spark?.stop());

test.each(QUERIES.map((query) => [query.name, query]))("%s", async (_, query) => {
  const run = await spark.run(query);
  const text = planFile(query, run);
  const analysis = analyze(text);
  const joins = analysis.report.plans[0].joins.filter(({ index }) => !analysis.plans[0].joins[index].node.isNested);
  expect(joins.map(({ choice }) => choice)).toEqual(
    run.joins.map(({ strategy, buildSide }) => ({ strategy, buildSide })),
  );

  for (const [index, join] of joins.entries()) {
    expect(join.verdict.isUnexplained, text).toBe(false);
    const fixes = hintFixes(analysis, join).filter(({ sql }) => sql);
    for (const { sql, outcome, files } of fixes) {
      const rerun = await spark.run({ ...query, sql });
      expect(rerun.joins, sql).toHaveLength(joins.length);
      const { strategy, buildSide } = rerun.joins[index];
      expect({ strategy, buildSide: outcome.buildSide && buildSide }, sql).toEqual(outcome);
      expect(gist(applyEdits(text, files[0].edits)), sql).toEqual(gist(text));
    }
    seen.fixes += fixes.length;
    if (join.left.tables.length + join.right.tables.length > 2) seen.inThreeTables += fixes.length;
    if (joins.length === 1) seen.twoTableJoins++;
    if (joins.length === 1 && fixes.length > 0) seen.twoTableJoinsWithFix++;
  }
});

test("enough fixes were tried", () => {
  console.log(seen);
  expect(seen.fixes).toBeGreaterThanOrEqual(100);
  expect(seen.inThreeTables).toBeGreaterThanOrEqual(10);
  expect(seen.twoTableJoinsWithFix / seen.twoTableJoins).toBeGreaterThanOrEqual(0.9);
});
