import { expect, test } from "vitest";
import { diagnosticsIn, joinsIn, reportedIn, twoTablePlan } from "../../test/support/analysis";
import { readConfiguration } from "../src/api";

const PLAN = twoTablePlan();
const KEY = "spark.sql.autoBroadcastJoinThreshold";
const RULES = "spark.sql.adaptive.optimizer.excludedRules";
const PACKAGE = "org.apache.spark.sql.execution.adaptive";
const settingsUnder = (lines) => joinsIn(`${lines}\n${PLAN}`)[0].environment.settings;
const mistakesIn = (line) => diagnosticsIn(`${line}\n${PLAN}`).filter(({ code }) => code === "bad-annotation");

test.each([
  [`spark.conf.set("${KEY}", "-1")`, -1],
  [`spark.conf.set('${KEY}', -1)`, -1],
  [`>>> spark.conf.set("${KEY}", 50 * 1024 * 1024)`, 52428800],
  [`spark.conf.set(\n    "${KEY}",\n    str(2 * 1024)\n)`, 2048],
  [`SparkSession.builder.config("a", "b").config("${KEY}", "1k").getOrCreate()`, 1024],
  [`spark.sql("SET ${KEY}=2k")`, 2048],
  [`spark-submit --master yarn --conf spark.executor.cores=2 --conf ${KEY}=3k job.py`, 3072],
  [`  --conf "${KEY}=4k" \\`, 4096],
  [`spark.conf.set("${KEY}", -1)\nSET ${KEY}=5k;`, 5120],
  [`# spark.conf.set("${KEY}", -1)`, 10485760],
  [`-- try spark.conf.set("${KEY}", -1)`, 10485760],
])("%s", (line, threshold) => {
  expect(settingsUnder(line).staticThreshold).toBe(threshold);
  expect(mistakesIn(line)).toEqual([]);
});

test("code below the last plan is not that run's", () =>
  expect(joinsIn(`${PLAN}\nspark.conf.set("${KEY}", -1)`)[0].environment.settings.staticThreshold).toBe(10485760));

test.each([`-- what-if ${KEY}=1g`, `-- what if SET ${KEY}=1g;`, `-- What if: ${KEY} = 1g`])("%s is a what-if", (line) =>
  expect(reportedIn(`${line}\n${PLAN}`)[0].whatIf.settings).toEqual([{ name: "staticThreshold", text: "1g" }]),
);

test.each([
  ["SET spark.sql.autoBroadcastJoinTreshold=-1;", `a slip for \`${KEY}\``],
  ["SET spark.sql.autobroadcastjointhreshold=-1;", `a slip for \`${KEY}\``],
  ['spark.conf.set("spark.shuffle.partitions", 8)', "a slip for `spark.sql.shuffle.partitions`"],
  ["SET spark.sql.advisoryPartitionSizeInBytes=1m;", "a slip for `spark.sql.adaptive.advisory"],
  [`SET ${RULES}=DynamicJoinSelection;`, `named \`${PACKAGE}.DynamicJoinSelection\``],
  [`SET ${RULES}=${PACKAGE}.DynamicJoinSelector;`, `named \`${PACKAGE}.DynamicJoinSelection\``],
  [`-- spark 3.5.3\nSET ${RULES}=${PACKAGE}.DemoteBroadcastHashJoin;`, `named \`${PACKAGE}.DynamicJoinSelection\``],
  [`spark.conf.set("${KEY}", limit)`, "`limit` is not known"],
])("%s is pointed out", (line, message) => expect(mistakesIn(line)[0].message).toContain(message));

test.each([
  "spark.databricks.adaptive.autoBroadcastJoinThreshold",
  "spark.sql.optimizer.excludedRules",
  "spark.sql.cbo.enabled",
  "spark.sql.ansi.enabled",
])("%s is a setting of its own", (key) => expect(mistakesIn(`SET ${key}=1;`)).toEqual([]));

test.each([
  ["3.1.3", "DemoteBroadcastHashJoin", true],
  ["3.1.3", "DynamicJoinSelection", false],
  ["3.5.3", "DemoteBroadcastHashJoin", false],
  ["3.5.3", "DynamicJoinSelection", true],
])("on %s, excluding %s switches the rule off: %s", (version, name, isOff) =>
  expect(settingsUnder(`-- spark ${version}\nSET ${RULES}=${PACKAGE}.${name};`).ruleExcluded).toBe(isOff),
);

test("the advisory size's older key counts unless the newer is set", () => {
  const older = "SET spark.sql.adaptive.shuffle.targetPostShuffleInputSize=1k;";
  expect(settingsUnder(older).advisorySize).toBe(1024);
  expect(settingsUnder(`SET spark.sql.adaptive.advisoryPartitionSizeInBytes=2k;\n${older}`).advisorySize).toBe(2048);
});

test("the initial partition count needs AQE and coalescing", () => {
  const initial = "SET spark.sql.adaptive.coalescePartitions.initialPartitionNum=500;";
  const others = [
    "",
    "SET spark.sql.adaptive.enabled=false;",
    "SET spark.sql.adaptive.coalescePartitions.enabled=false;",
  ];
  expect(others.map((line) => settingsUnder(`${initial}\n${line}`).partitions)).toEqual([500, 200, 200]);
});

test.each([
  [{ sparkSettings: `${KEY}=-1` }, "joinsight.sparkSettings is"],
  [{ sparkSettings: [`${KEY}=-1`] }, "joinsight.sparkSettings is"],
  [{ sparkSettings: { spark: { sql: {} } } }, "joinsight.sparkSettings is"],
  [{ sparkSettings: { "spark.sql.shuffle.partition": 8 } }, "a slip for"],
  [{ disabledFindings: "not-run" }, "joinsight.disabledFindings is"],
  [{ disabledFindings: ["notrun"] }, "not a finding's code"],
  [{ sparkVersion: ["3.5"] }, "joinsight.sparkVersion is"],
])("the editor's %j is reported", (section, message) =>
  expect(readConfiguration(section).mistakes).toEqual([expect.stringContaining(message)]),
);
