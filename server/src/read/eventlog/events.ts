// Cuts a log into events. Those that are not wanted are passed over without being decoded.
import { MiB } from "../../../../shared/src/setting-values";
import { asObject, type JsonObject } from "./json";
import type { SkipReason } from "./model";
import { cutOff, UnreadableLog, type Bytes } from "./source";
import { readTaskEnd, type TaskEnd } from "./task-end";
import { withoutUnreadFields } from "./unread-fields";

/** An event is held whole while it is parsed, so this bounds the memory that a log takes. */
export const MAX_EVENT_SIZE = 64 * MiB;
/** Spark writes the name first, and its longest has about a hundred characters. */
const NAME_WITHIN = 200;
const NAME = /^(?:\xEF\xBB\xBF)?\s*\{\s*"Event"\s*:\s*"(?:[a-z][\w.$]*[.$])?(\w+)"/;
const NEWLINE = 10;
const UTF8 = new TextDecoder();

export const eventNameAt = (start: Buffer): string | undefined =>
  NAME.exec(start.toString("latin1", 0, NAME_WITHIN))?.[1];

/** A shell may have saved Hadoop's warnings above a log. Its first event is looked for this far. */
export const OPENING_SIZE = 16 * 1024;
const FIRST_EVENTS = ["SparkListenerLogStart", "DBCEventLoggingListenerMetadata"];

export const holdsLogStart = (opening: Buffer): boolean =>
  opening
    .toString("latin1", 0, OPENING_SIZE)
    .split("\n")
    .some((line) => FIRST_EVENTS.includes(NAME.exec(line)?.[1] ?? ""));

export interface EventSink {
  /** `opening` is the start of the event's line. */
  wants(name: string, opening: string): boolean;
  accept(name: string, event: JsonObject): void;
  acceptTask(task: TaskEnd): void;
  /** For one of AQE's new plans, most of which are never needed. `read` gives undefined for a damaged one. */
  acceptNewPlan(executionId: number, read: () => JsonObject | undefined): void;
  skip(reason: SkipReason): void;
}

const notALog = (): UnreadableLog => new UnreadableLog("not-an-event-log");

const NEW_PLAN = /","executionId":(\d+),"physicalPlanDescription":"/;

/** Undefined for a line that is not JSON. */
function parse(line: Buffer): JsonObject | undefined {
  try {
    return asObject(JSON.parse(UTF8.decode(line)));
  } catch {
    return undefined;
  }
}

class LineReader {
  private pieces: Buffer[] = [];
  private size = 0;
  /** Undefined until enough of the line is here to tell; empty for a line to pass over. */
  private name: string | undefined;
  private sawEvent = false;
  /** Text stands above the first event. */
  private sawStrayLine = false;
  private sizeAboveEvents = 0;

  constructor(private readonly sink: EventSink) {}

  add(piece: Buffer, endsLine: boolean): void {
    this.size += piece.length;
    if (this.name !== "") this.pieces.push(piece);
    if (this.name === undefined && (endsLine || this.size >= NAME_WITHIN)) this.name = this.wantedName();
    if (!this.sawEvent) this.sizeAboveEvents += piece.length;
    if (!this.sawEvent && this.sawStrayLine && this.sizeAboveEvents > OPENING_SIZE) throw notALog();
    if (this.name && this.size > MAX_EVENT_SIZE) {
      this.sink.skip("too-large");
      this.name = "";
    }
    if (!endsLine) return;
    if (this.name && !this.putsOff() && !this.handsOn(this.name)) this.sink.skip("not-json");
    this.pieces = [];
    this.size = 0;
    this.name = undefined;
  }

  /** Spark ends every event with a line end, so a last line without one is complete only if it parses. */
  finish(): void {
    const name = this.name ?? this.wantedName();
    if (this.sawStrayLine && !this.sawEvent) throw notALog();
    if (this.size > 0 && !(name && this.handsOn(name))) throw cutOff();
  }

  private joined(): Buffer {
    return this.pieces.length === 1 ? (this.pieces[0] as Buffer) : Buffer.concat(this.pieces);
  }

  private wantedName(): string {
    const opening = this.joined().toString("latin1", 0, NAME_WITHIN);
    const name = NAME.exec(opening)?.[1];
    if (!this.sawEvent) {
      if (name && this.sawStrayLine && !FIRST_EVENTS.includes(name)) throw notALog();
      this.sawStrayLine ||= !name && opening.trim() !== "";
    }
    this.sawEvent ||= name !== undefined;
    return name && this.sink.wants(name, opening) ? name : "";
  }

  private putsOff(): boolean {
    if (this.name !== "SparkListenerSQLAdaptiveExecutionUpdate") return false;
    // A copy, since it outlives its chunk.
    const line = Buffer.concat(this.pieces);
    const id = NEW_PLAN.exec(line.toString("latin1", 0, NAME_WITHIN))?.[1];
    const isWhole = line.toString("latin1", line.length - 3) === "]}}";
    if (id && isWhole) this.sink.acceptNewPlan(Number(id), () => parse(line));
    return id !== undefined && isWhole;
  }

  /** False for a line that is not JSON. */
  private handsOn(name: string): boolean {
    const line = this.joined();
    const task = name === "SparkListenerTaskEnd" ? readTaskEnd(line) : undefined;
    const event = task ? undefined : parse(withoutUnreadFields(name, line));
    if (task) this.sink.acceptTask(task);
    if (event) this.sink.accept(name, event);
    return (task ?? event) !== undefined;
  }
}

export async function readEvents(bytes: Bytes, sink: EventSink): Promise<void> {
  const lines = new LineReader(sink);
  for await (const view of bytes) {
    const chunk = Buffer.from(view.buffer, view.byteOffset, view.length);
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1)
      lines.add(chunk.subarray(start, end), true);
    if (start < chunk.length) lines.add(Buffer.from(chunk.subarray(start)), false);
  }
  lines.finish();
}
