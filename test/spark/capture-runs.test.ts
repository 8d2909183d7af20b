import { beforeAll, describe, expect, test } from "vitest";
import { codesIn, findingsIn, joinsIn } from "../support/analysis";
import { captureRuns, RUNS, waysOf } from "./capture-runs";

const MEASURED = Object.entries(RUNS).flatMap(([name, run]) =>
  run.joins ? waysOf(run).map((way) => [name, way, run.joins]) : [],
);

describe.each(["python", "scala"])("in %s", (language) => {
  let captures;
  beforeAll(async () => {
    captures = await captureRuns(language);
  });
  const measuredIn = (name) =>
    joinsIn(captures[name].text)
      .filter(({ node }) => node.section !== "initial")
      .map(({ measured }) => measured);

  test.each(MEASURED)("%s, captured by %s, has each join's rows", (name, way, joins) => {
    const { text, jobs } = captures[`${name}.${way}`];
    expect(codesIn(text), text).not.toContain("bad-annotation");
    expect(measuredIn(`${name}.${way}`), text).toMatchObject(joins);
    expect(jobs > 0).toBe(way === "run");
  });

  test("a join has its stage's tasks", () => {
    const [join] = measuredIn("write.latest");
    expect(join).toMatchObject({ tasks: 4, spillBytes: 0, sparkStage: expect.any(Number) });
    expect(join.medianTaskMs).toBeLessThanOrEqual(join.maxTaskMs);
    expect(join.maxTaskMs).toBeLessThan(join.taskMs);
    expect(join.taskMs).toBeLessThan(join.queryTaskMs);
  });

  test("a cartesian product reads its sides many times, so they get no count", () => {
    expect(Object.keys(measuredIn("cartesian.latest")[0])).toEqual(["rowsOut"]);
  });

  test("the result of an INSERT still has its partition sizes", () => {
    expect(captures["insert.df"].text.match(/bytesByPartitionId/g)).toHaveLength(2);
  });

  test("queries that share a DataFrame's columns are not taken for it", () => {
    expect(captures["relatives.df"]).toEqual({ jobs: 0, text: expect.stringContaining("has not run") });
    expect(measuredIn("relatives.df")).toEqual([{}]);
  });

  test.each(waysOf(RUNS.failed))("a failed write, captured by %s, has Spark's error and no partial counts", (way) => {
    const failure = findingsIn(captures[`failed.${way}`].text).find(({ code }) => code === "query-failed");
    expect(failure?.text, captures[`failed.${way}`].text).toMatch(/no \d+|TASK_WRITE_FAILED/);
    expect(measuredIn(`failed.${way}`)).toEqual([{}]);
  });

  test("a join that AQE dropped leaves no line behind", () => {
    expect(captures["emptySide.latest"].text).toMatch(/EmptyRelation|LocalTableScan/);
    expect(codesIn(captures["emptySide.latest"].text)).not.toContain("bad-annotation");
  });

  test("before any join it says so", () => {
    expect(captures["nothing.latest"].text).toContain("no query with a join");
  });
});
