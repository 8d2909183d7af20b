// Cuts a log into events. Nearly all of a log is task events, which are passed over without being decoded.
import { MiB } from "../../../../shared/src/setting-values";
import { DamagedLog, UnreadableLog, type Bytes, type SparkEvent } from "./model";

const MAX_EVENT_SIZE = 64 * MiB;
const NAME_WITHIN = 200;
const NAME = /^(?:\xEF\xBB\xBF)?\s*\{\s*"Event"\s*:\s*"(?:[\w.$]*[.$])?(\w+)"/;
const NEWLINE = 10;

export interface EventSink {
  wants(name: string): boolean;
  accept(name: string, event: SparkEvent): void;
  /** An event that was too large or not JSON. */
  skip(reason: string): void;
}

class LineReader {
  private pieces: Buffer[] = [];
  private size = 0;
  /** Undefined until enough of the line is here to tell; empty for a line to pass over. */
  private name: string | undefined;
  private sawEvent = false;

  constructor(private readonly sink: EventSink) {}

  add(piece: Buffer, endsLine: boolean): void {
    this.size += piece.length;
    if (this.name !== "") this.pieces.push(piece);
    if (this.name === undefined && (endsLine || this.size >= NAME_WITHIN)) this.name = this.wantedName();
    if (this.name && this.size > MAX_EVENT_SIZE) {
      this.sink.skip(`larger than ${MAX_EVENT_SIZE / MiB} MiB`);
      this.name = "";
    }
    if (!endsLine) return;
    if (this.name) this.parse(this.name, () => this.sink.skip("damaged"));
    this.pieces = [];
    this.size = 0;
    this.name = undefined;
  }

  /** Spark ends every event with a line end, so a last line without one is complete only if it parses. */
  finish(): void {
    if (this.size === 0) return;
    const name = this.name ?? this.wantedName();
    const cutOff = (): never => {
      throw new DamagedLog("it is cut off");
    };
    if (name) this.parse(name, cutOff);
    else cutOff();
  }

  private wantedName(): string {
    const start = this.pieces.length === 1 ? (this.pieces[0] as Buffer) : Buffer.concat(this.pieces);
    const opening = start.toString("latin1", 0, NAME_WITHIN);
    const name = NAME.exec(opening)?.[1];
    if (!name && !this.sawEvent && opening.trim())
      throw new UnreadableLog('It is not a Spark event log: it does not start with {"Event":…}.');
    this.sawEvent ||= name !== undefined;
    return name && this.sink.wants(name) ? name : "";
  }

  private parse(name: string, onDamage: () => void): void {
    try {
      this.sink.accept(name, JSON.parse(new TextDecoder().decode(Buffer.concat(this.pieces))) as SparkEvent);
    } catch {
      onDamage();
    }
  }
}

export async function readEvents(bytes: Bytes, sink: EventSink): Promise<void> {
  const lines = new LineReader(sink);
  for await (const view of bytes) {
    const chunk = Buffer.from(view.buffer, view.byteOffset, view.length);
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1)
      lines.add(chunk.subarray(start, end), true);
    if (start < chunk.length) lines.add(chunk.subarray(start), false);
  }
  lines.finish();
}
