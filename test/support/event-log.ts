// A small event log with the fields that Spark writes. `npm run test:spark` reads real ones.
import { example } from "./recorded";

export const SQL = "org.apache.spark.sql.execution.ui.SparkListener";
const PLAN = example("no-broadcast-hash").replace(/^[^]*?(?=== Physical)/, "");
const [LEFT_ID, RIGHT_ID] = PLAN.match(/(?<=hashpartitioning.*plan_id=)\d+/g);

const metrics = (first, ...names) => names.map((name, index) => ({ name, accumulatorId: first + index }));
const side = (stage, planId, first) => ({
  nodeName: "AQEShuffleRead",
  simpleString: "AQEShuffleRead coalesced",
  metrics: metrics(first + 3, "partition data size", "number of empty partitions"),
  children: [
    {
      nodeName: "ShuffleQueryStage",
      simpleString: `ShuffleQueryStage ${stage}`,
      children: [
        {
          nodeName: "Exchange",
          simpleString: `Exchange hashpartitioning(customer_id#1L, 200), ENSURE_REQUIREMENTS, [plan_id=${planId}]`,
          metrics: metrics(first, "data size", "shuffle records written", "shuffle bytes written"),
        },
      ],
    },
  ],
});
const accumulables = (first, field, values) =>
  ["data size", "shuffle records written", "shuffle bytes written"].map((Name, index) => ({
    ID: first + index,
    Name,
    [field]: String(values[index]),
  }));

/** A stage's id is that of its first accumulator. */
export const stageEvents = (executionId, first, time, ...values) => [
  {
    Event: "SparkListenerStageSubmitted",
    "Stage Info": { "Stage ID": first },
    Properties: { "spark.sql.execution.id": String(executionId) },
  },
  {
    Event: "SparkListenerTaskEnd",
    "Stage ID": first,
    "Task End Reason": { Reason: "Success" },
    "Task Info": { "Partition ID": 0, Accumulables: accumulables(first, "Update", values) },
  },
  {
    Event: "SparkListenerStageCompleted",
    "Stage Info": { "Stage ID": first, "Completion Time": time, Accumulables: accumulables(first, "Value", values) },
  },
];

export const TASK_EVENT = {
  Event: "SparkListenerTaskEnd",
  "Stage ID": 3,
  "Task End Reason": { Reason: "Success" },
  "Task Info": {
    "Task ID": 77,
    Accumulables: Array.from({ length: 24 }, (_, ID) => ({
      ID,
      Name: `internal.metrics.m${ID}`,
      Update: 1234 * ID,
      Value: 98765 * ID,
      Internal: true,
      "Count Failed Values": true,
    })),
  },
};

export function queryEvents(executionId, description, duration, modifiedConfigs = {}) {
  const [left, right] = [executionId * 100, executionId * 100 + 10];
  return [
    {
      Event: `${SQL}SQLExecutionStart`,
      executionId,
      description,
      time: 1000,
      physicalPlanDescription: "== Physical Plan ==\nSortMergeJoin Inner (1)\n",
      modifiedConfigs,
    },
    TASK_EVENT,
    ...stageEvents(executionId, right, 1300, 10_720, 20, 11_000),
    ...stageEvents(executionId, left, 1900, 16_080_000, 30_000, 15_000_000),
    {
      Event: `${SQL}SQLAdaptiveExecutionUpdate`,
      executionId,
      physicalPlanDescription: PLAN,
      sparkPlanInfo: { nodeName: "SortMergeJoin", children: [side(0, LEFT_ID, left), side(1, RIGHT_ID, right)] },
    },
    {
      Event: `${SQL}DriverAccumUpdates`,
      executionId,
      accumUpdates: [
        [left + 3, 8_000_000],
        [left + 3, 7_900_000],
        [left + 4, 0],
        [right + 3, 6000],
        [right + 3, 5900],
      ],
    },
    { Event: `${SQL}SQLExecutionEnd`, executionId, time: 1000 + duration },
  ];
}

export const toLines = (events) => events.map((event) => `${JSON.stringify(event)}\n`).join("");

export const EVENT_LOG = toLines([
  { Event: "SparkListenerLogStart", "Spark Version": "3.5.3" },
  {
    Event: "SparkListenerEnvironmentUpdate",
    "Spark Properties": { "spark.sql.shuffle.partitions": "200", "spark.secret": "hunter2" },
  },
  ...queryEvents(1, "quick\nSET spark.sql.autoBroadcastJoinThreshold=1;", 2000),
  {
    Event: `${SQL}SQLExecutionStart`,
    executionId: 2,
    description: "no join",
    time: 1,
    physicalPlanDescription: "== Physical Plan ==\nScan t (1)\n",
  },
  ...queryEvents(3, "slow", 9000, { "spark.sql.autoBroadcastJoinThreshold": "-1" }),
  { Event: "SparkListenerApplicationEnd" },
]);
