// Each kind of file that a user may hold, written from a recorded run.
import { captured, RECORDED, versionAndSettings, withQuery } from "../support/recorded";

const INITIAL_PLAN = "+- == Initial Plan ==\n   ";

/** What EXPLAIN prints before the run is what it calls the Initial Plan afterwards. */
const planBeforeRun = ({ text }) =>
  `== Physical Plan ==\nAdaptiveSparkPlan isFinalPlan=false\n+- ${text.simple.split(INITIAL_PLAN)[1]}`;

/** Before the run no stage numbers tell joins apart, nor which shuffles will feed them. */
const hasOnePlainJoin = ({ name, joins }) => joins.length === 1 && !/subquery|repartition/.test(name);

function isHarmlessWhenUnstated(setting, { joins }) {
  // The plan prints the partition count, and no certain verdict rests on an assumed broadcast threshold.
  if (/shuffle\.partitions|autoBroadcastJoinThreshold/.test(setting)) return true;
  const betraysLocalMap = joins.every(({ strategy }) => strategy === "shuffled-hash");
  return betraysLocalMap && /LocalMapThreshold|advisoryPartitionSize/.test(setting);
}

const meetsAssumptions = (run) =>
  run.spark.localeCompare("3.3", "en", { numeric: true }) >= 0 &&
  !run.sql.includes("/*+") &&
  Object.keys(run.conf).every((setting) => isHarmlessWhenUnstated(setting, run));

const kind = (label, write, runs = RECORDED, section = "final") => ({ label, write, runs, section });

export const KINDS = {
  capture: kind("A capture", captured),
  formatted: kind("A formatted plan, with version, settings and query", (run) => withQuery(run, run.text.formatted)),
  simple: kind("A simple plan, with version, settings and query", (run) => withQuery(run, run.text.simple)),
  extended: kind("An extended plan, with version and settings", (run) => versionAndSettings(run) + run.text.extended),
  aloneAsAssumed: kind(
    "A formatted plan alone, where the assumptions hold",
    (run) => run.text.formatted,
    RECORDED.filter(meetsAssumptions),
  ),
  alone: kind("A formatted plan alone, of any run", (run) => run.text.formatted),
  beforeRun: kind(
    "A plan from before the run, with version, settings and query",
    (run) => withQuery(run, planBeforeRun(run)),
    RECORDED.filter(hasOnePlainJoin),
    "physical",
  ),
};

const whatIfLines = ({ conf }) => Object.entries(conf).map(([key, value]) => `-- what if ${key}=${value}\n`);

export const WHAT_IF = kind(
  "A capture with what-if lines",
  (run) => whatIfLines(run.whatIf).join("") + captured(run),
  RECORDED.filter((run) => run.whatIf),
);
