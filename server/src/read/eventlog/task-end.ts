// The few fields of a task's end that are read. Such events are most of a log, and `JSON.parse` builds all of each.
import { asInteger, asObject, asObjects, asText, type JsonObject } from "./json";
import { EXCHANGE_METRICS, KEPT_PER_TASK } from "./metric-names";

export interface MetricUpdate {
  readonly id: number;
  readonly name: string;
  readonly value: number | undefined;
}

/** A task that succeeded. */
export interface TaskEnd {
  readonly stageId: number | undefined;
  readonly attemptId: number | undefined;
  readonly returnsResult: boolean;
  /** Its place in the stage's attempt. */
  readonly index: number | undefined;
  /** Logged since 3.3. */
  readonly partition: number | undefined;
  readonly runMs: number;
  readonly cpuNanos: number;
  readonly spillBytes: number;
  readonly updates: readonly MetricUpdate[];
}

const amountOf = (value: unknown): number => Math.max(0, asInteger(value) ?? 0);

/** Undefined for a task that did not succeed. */
export function taskEndOf(event: JsonObject): TaskEnd | undefined {
  if (asObject(event["Task End Reason"]).Reason !== "Success") return undefined;
  const [info, metrics] = [asObject(event["Task Info"]), asObject(event["Task Metrics"])];
  return {
    stageId: asInteger(event["Stage ID"]),
    attemptId: asInteger(event["Stage Attempt ID"]),
    returnsResult: event["Task Type"] === "ResultTask",
    index: asInteger(info.Index),
    partition: asInteger(info["Partition ID"]),
    runMs: amountOf(metrics["Executor Run Time"]),
    cpuNanos: amountOf(metrics["Executor CPU Time"]),
    spillBytes: amountOf(metrics["Disk Bytes Spilled"]),
    updates: asObjects(info.Accumulables).flatMap(({ ID, Name, Update }) => {
      const [id, name] = [asInteger(ID), asText(Name)];
      return id === undefined || name === undefined ? [] : { id, name, value: asInteger(Update) };
    }),
  };
}

/** Of the others it is enough to know that the stage updated them, which its end tells. */
export const NEEDED_METRICS: readonly string[] = [...new Set([...KEPT_PER_TASK, ...EXCHANGE_METRICS])];

/** A quote inside a JSON string is escaped, so none of these patterns can match there. */
const OPENING =
  /^\{"Event":"SparkListenerTaskEnd","Stage ID":(\d+),"Stage Attempt ID":(\d+),"Task Type":"(\w+)","Task End Reason":\{"Reason":"Success"\},"Task Info":\{"Task ID":\d+,"Index":(\d+),"Attempt":\d+,(?:"Partition ID":(-?\d+),)?/;
const SQL_METRIC = new RegExp(
  String.raw`\{"ID":(\d+),"Name":"(${NEEDED_METRICS.join("|")})"(?:,"Update":"?(-?\d+)[",])?`,
  "g",
);
const TIMES = /^Run Time":(\d+),"Executor CPU Time":(\d+),[^{]*"Disk Bytes Spilled":(\d+),/;
/** Of `"Executor Run Time"` and `"Metadata":"sql"`. A search backwards is quick for a mark that ends in a rare letter. */
const RUN_TIME = Buffer.from("Run T");
const SQL_MARK = Buffer.from(':"sq');
const ENDING = '"Updated Blocks":[]}}';

/** A string that is cut from a line would keep all of that line in memory. */
const sharedName = (cut = ""): string => NEEDED_METRICS[NEEDED_METRICS.indexOf(cut)] ?? cut;

function numberIn(digits: string | undefined): number | undefined {
  const number = Number(digits);
  return Number.isSafeInteger(number) ? number : undefined;
}

/** Undefined unless the line is a whole, successful task as Spark writes it. Any other is left to `JSON.parse`. */
export function readTaskEnd(bytes: Buffer): TaskEnd | undefined {
  // Half of the line lies between the last SQL metric and the times, and is not decoded.
  const timesStart = bytes.lastIndexOf(RUN_TIME);
  const sqlEnd = bytes.lastIndexOf(SQL_MARK, timesStart);
  const head = bytes.toString("latin1", 0, sqlEnd < 0 ? timesStart : sqlEnd);
  const tail = bytes.toString("latin1", timesStart);
  const opening = OPENING.exec(head);
  const times = TIMES.exec(tail);
  if (!opening || !times || !tail.endsWith(ENDING)) return undefined;
  const updates: MetricUpdate[] = [];
  SQL_METRIC.lastIndex = 0;
  for (let found; (found = SQL_METRIC.exec(head));)
    updates.push({ id: Number(found[1]), name: sharedName(found[2]), value: numberIn(found[3]) });
  return {
    stageId: numberIn(opening[1]),
    attemptId: numberIn(opening[2]),
    returnsResult: opening[3] === "ResultTask",
    index: numberIn(opening[4]),
    partition: numberIn(opening[5]),
    runMs: numberIn(times[1]) ?? 0,
    cpuNanos: numberIn(times[2]) ?? 0,
    spillBytes: numberIn(times[3]) ?? 0,
    updates,
  };
}
