import { expect, test } from "vitest";
import { diagnosticsIn, joinsIn, twoTablePlan } from "../../test/support/analysis";
import { DEFAULT_OPTIONS } from "../src/infer/options";

const PLAN = twoTablePlan();
const RATIO = "spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin";
const environments = (text, options) =>
  joinsIn(text, options).map(({ environment }) => [environment.version, environment.settings.ratio]);

test("version and settings hold for every plan below until changed", () => {
  const text = `${PLAN}\n-- spark 3.3.2\nSET ${RATIO}=0.5;\n${PLAN}\n${PLAN}\n-- SET ${RATIO} = 0.1\n${PLAN}`;
  expect(environments(text)).toEqual([
    [305, 0.2],
    [303, 0.5],
    [303, 0.5],
    [303, 0.1],
  ]);
});

test("after the last plan they hold for that plan", () => {
  expect(environments(`${PLAN}\n${PLAN}\n-- spark 4.1.2`)).toEqual([
    [305, 0.2],
    [401, 0.2],
  ]);
});

test("the file overrides the editor's settings", () => {
  const options = { ...DEFAULT_OPTIONS, version: 302, settings: { ratio: 0.7 } };
  expect(environments(`${PLAN}\n-- spark 4.0.1\nSET ${RATIO}=0;\n${PLAN}`, options)).toEqual([
    [302, 0.7],
    [400, 0],
  ]);
});

test("a stage line belongs to the plan it stands in, else the next, else the last", () => {
  const line = (count) => `-- stage 0: nonEmptyPartitions=${count}\n`;
  const text = PLAN.replace("   :- Shuffle", `${line(1)}   :- Shuffle`) + line(2) + PLAN + PLAN + line(3);
  expect(joinsIn(text).map(({ left }) => left.stage.nonEmpty.max)).toEqual([1, 2, 3]);
});

test("runs, units and plan ids are read", () => {
  const [{ left, right }] = joinsIn(
    `-- stage 1 [plan_id=12]: sizeInBytes=1120 rowCount=20 bytesByPartitionId=[0*37,152,0*162]\n-- stage 0: nonEmptyPartitions=12 maxPartitionBytes=3.5MiB\n${PLAN}`,
  );
  expect(right.stage).toMatchObject({
    bytes: { max: 1120 },
    nonEmpty: { min: 1, max: 1 },
    largest: { min: 152, max: 152 },
  });
  expect(left.stage.largest.min).toBeLessThan(3.5 * 2 ** 20);
  expect(left.stage.largest.max).toBeGreaterThan(3.5 * 2 ** 20);
});

test.each([
  ["-- stage 7: rowCount=1", "no ShuffleQueryStage 7"],
  ["-- stage 0 [plan_id=12]: rowCount=1", "plan_id 12"],
  ["-- stage 0: bytesByPartitionId=[1,0*9]", "has 10 sizes, but the stage has 200"],
  ["-- stage 0: nonEmptyPartitions=201", "only 200"],
  ["-- stage 1: nonEmptyPartitions=21", "20 rows cannot fill"],
  ["-- stage 0: sizeInBytes=big", "`big` is not a value"],
  ["-- stage 0: rows=3", "not a field of this line"],
  ["-- stage 0 rowCount=3", "Write `-- stage"],
  ["SET spark.sql.autoBroadcastJoinThreshold=10MiB;", "does not accept `10MiB`"],
  ["-- spark 3", "not a Spark version"],
  ["-- what if spark.sql.typo=1", "not a setting"],
])("%s is reported and not used", (line, message) => {
  const text = `${line}\n${PLAN}`;
  expect(diagnosticsIn(text)[0]).toMatchObject({
    code: "bad-annotation",
    at: { start: 0, end: line.length },
    message: expect.stringContaining(message),
  });
  expect(joinsIn(text)[0].verdict).toEqual(joinsIn(PLAN)[0].verdict);
});

test.each([
  "-- spark is slow today",
  "-- stage 1 is the slow one",
  "-- stage 1: the slow one",
  "-- what if we cached it?",
  "SET spark.executor.memory=1.5g;",
])("%s is no mistake", (line) => {
  expect(diagnosticsIn(`${line}\n${PLAN}`).map(({ code }) => code)).toEqual(["demoted-broadcast"]);
});
