import { pipeline, Readable } from "node:stream";
import { constants, createGunzip } from "node:zlib";
import { Application } from "../../read/eventlog/application";
import { decompressed } from "../../read/eventlog/codecs";
import { readEvents } from "../../read/eventlog/events";
import { applicationsAmong } from "../../read/eventlog/layout";
import { DamagedLog, UnreadableLog, type Bytes } from "../../read/eventlog/model";
import { queriesOf, slowestFirst, type ImportedQuery } from "../../read/eventlog/queries";
import { counted } from "../../text/quantities";
import { logFilesAt, type LogFile } from "./log-files";

export interface ImportedLog {
  /** Those that have joins, the slowest first. */
  readonly queries: readonly ImportedQuery[];
  readonly notices: readonly string[];
}

/** The flush mode lets a file that is cut off give what it has. */
async function* gunzip(bytes: Bytes): Bytes {
  try {
    yield* pipeline(
      Readable.from(bytes),
      createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 2 ** 18 }),
      () => undefined,
    );
  } catch {
    throw new DamagedLog("its gzip data is damaged");
  }
}

async function readApplication(parts: readonly LogFile[], onBytes: (count: number) => void): Promise<ImportedLog> {
  async function* counting(file: LogFile): Bytes {
    for await (const chunk of await file.open()) {
      onBytes(chunk.length);
      yield chunk;
    }
  }
  if (parts.every(({ size }) => size === 0))
    throw new UnreadableLog("It is empty. Spark may not have flushed its first events yet.");
  const application = new Application();
  const notices: string[] = [];
  for (const part of parts) {
    try {
      await readEvents(await decompressed(counting(part), gunzip), application);
    } catch (error) {
      if (!(error instanceof DamagedLog)) throw error;
      notices.push(`The log was read only in part: ${error.message}.`);
    }
  }
  const isOpenEnded = !application.hasEnded && notices.length === 0;
  if (!application.listsSettings && application.executions.size > 0)
    notices.push("The log's start is missing, and with it the application's settings.");
  for (const [reason, count] of application.skipped) notices.push(`Left out as ${reason}: ${counted(count, "event")}.`);
  const queries = queriesOf(application, notices);
  if (isOpenEnded) notices.push("The log has no end: it is cut off, or the application is still running.");
  return { queries, notices };
}

/** Streams the log; `onProgress` gets a share from 0 to 1. */
export async function importLog(
  path: string,
  onProgress: (share: number) => void = () => undefined,
): Promise<ImportedLog> {
  const { files, close } = await logFilesAt(path);
  const applications = applicationsAmong([...files.keys()]);
  const total = [...files.values()].reduce((sum, { size }) => sum + size, 1);
  let read = 0;
  const logs: ImportedLog[] = [];
  const refusals: string[] = [];
  try {
    for (const names of applications) {
      const label = applications.length > 1 ? `${names[0]}: ` : "";
      try {
        const log = await readApplication(
          names.flatMap((name) => files.get(name) ?? []),
          (count) => onProgress(Math.min(1, (read += count) / total)),
        );
        logs.push({ queries: log.queries, notices: log.notices.map((notice) => label + notice) });
      } catch (error) {
        if (!(error instanceof UnreadableLog)) throw error;
        refusals.push(label + error.message);
      }
    }
  } finally {
    close?.();
  }
  if (logs.length === 0) throw new UnreadableLog(refusals[0] ?? "It holds no event log.");
  return {
    queries: logs.flatMap(({ queries }) => queries).sort(slowestFirst),
    notices: [...logs.flatMap(({ notices }) => notices), ...refusals],
  };
}
