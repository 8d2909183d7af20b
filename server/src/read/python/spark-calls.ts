// The calls of PySpark that read, name or change a frame.

import { store } from "./branches";
import { asFrame, markFiltered, unionOf } from "./frames";
import { broadcastCall, hintMethod } from "./hint-calls";
import { joinCall } from "./join-calls";
import { readSql } from "./sql-strings";
import { folderAt, tableNamed } from "./tables";
import { asText, knownText } from "./texts";
import { type Call, FOREIGN, type Frame, UNKNOWN, type Unknown, type Value, argumentOf } from "./values";
import { madeFrom } from "./words";

const READERS = new Set(["parquet", "orc", "csv", "json", "text", "load"]);
const UNIONS = new Set(["union", "unionAll", "unionByName"]);
const FILTERS = new Set(["filter", "where", "dropna"]);
/** A plan shows what follows one of these as an RDD. */
const CUTS_LINEAGE = new Set(["checkpoint", "localCheckpoint", "collect", "first", "head", "take"]);
const LEAVES_SPARK = new Set(["toPandas", "toArrow", "pandas_api"]);
const NAMES_A_VIEW = /^(?:create(?:OrReplace)?(?:Global)?TempView|registerTempTable)$/;
const FRAME_CLASS = /(?:^|\.)DataFrame$/;

/** `DataFrame.join(a, b)` as `a.join(b)` */
function withoutReceiver(call: Call): Call {
  const nodes = new Map<number | string, Call["node"]>();
  for (const [key, node] of call.nodes) nodes.set(typeof key === "number" ? key - 1 : key, node);
  return { ...call, positional: call.positional.slice(1), receiverNode: call.nodes.get(0), nodes };
}

/** What a method such as `DataFrame.union` gives where it is handed to `reduce`. */
export function unboundMethod({ dotted }: Unknown, frames: readonly Value[]): Value {
  const [owner = "", name = ""] = dotted.split(".").slice(-2);
  return FRAME_CLASS.test(owner) && UNIONS.has(name) ? unionOf(frames.map(asFrame)) : UNKNOWN;
}

/** Undefined where its name does not tell that the receiver is a frame. */
function frameMethod(receiver: Frame | Unknown, call: Call): Value | undefined {
  const { name, positional, scope } = call;
  const [first = UNKNOWN, ...rest] = positional;
  if (name === "join" || name === "crossJoin") return joinCall(receiver, call);
  if (name === "hint") return hintMethod(receiver, call);
  if (name === "transform" && first.kind !== "unknown")
    return scope.reading.call(first, { ...call, positional: [receiver, ...rest] });
  if (UNIONS.has(name)) return unionOf([receiver, argumentOf(call, 0, "other") ?? UNKNOWN].map(asFrame));
  if (LEAVES_SPARK.has(name)) return FOREIGN;
  if (NAMES_A_VIEW.test(name)) {
    const view = asText(argumentOf(call, 0, "name")).toLowerCase();
    store(scope.reading.views, view, asFrame(receiver), scope.reading);
  }
  if (receiver.kind !== "frame") return undefined;

  if (FILTERS.has(name)) markFiltered(receiver);
  return name === "transform" || CUTS_LINEAGE.has(name) ? UNKNOWN : receiver;
}

/** The keyword of the first parameter, where it is not `path`. */
const SUBJECTS = new Map([
  ["sql", "sqlQuery"],
  ["table", "tableName"],
]);

function pathOptionIn(call: Call): Value | undefined {
  if (call.name === "options") return call.named.get("path");
  return call.name === "option" && knownText(call.positional[0]) === "path" ? call.positional[1] : undefined;
}

function readerMethod(receiver: Unknown, call: Call): Value | undefined {
  const { name, scope } = call;
  const option = pathOptionIn(call);
  if (option) return { ...madeFrom([option]), path: asText(option) };
  if (receiver.path !== undefined && ["option", "options", "format", "schema"].includes(name)) return receiver;

  const subject = argumentOf(call, 0, SUBJECTS.get(name) ?? "path");
  if (name === "load" && !subject && receiver.path !== undefined) return read(folderAt(receiver.path), receiver);
  if (name === "sql" && subject?.kind === "text") return readSql(subject, call.named, scope.reading);
  if (name === "table" && subject) return read(tableNamed(asText(subject), scope.reading.views), subject);
  // `json.load(file)` gives no frame.
  const isRead = READERS.has(name) && (subject?.kind === "text" || name !== "load" || receiver.words.includes("read"));
  return isRead && subject ? read(folderAt(asText(subject)), subject) : undefined;
}

/** Where the table has no known name, the words that it was asked for by may still tell. */
const read = (frame: Frame, source: Value): Frame =>
  source.kind === "unknown" ? { ...frame, mentions: asFrame(source).mentions } : frame;

/** Undefined where it is not one of Spark's, as far as its name shows. */
export function sparkCall(callee: Unknown, receiver: Value | undefined, call: Call): Value | undefined {
  if (/(?:^|\.)broadcast$/.test(callee.dotted)) return broadcastCall(call);
  if (receiver?.kind === "frame") return frameMethod(receiver, call);
  if (receiver?.kind !== "unknown") return undefined;
  if (FRAME_CLASS.test(receiver.dotted))
    return frameMethod(asFrame(call.positional[0] ?? UNKNOWN), withoutReceiver(call));
  return frameMethod(receiver, call) ?? readerMethod(receiver, call);
}
