// An event log from a disk, a pipe or a History Server.
import type { ServedRun } from "../../../../shared/src/protocol";
import { readLog, type Bytes, type ImportedLog, type LogReading } from "../../api";
import { isAddress, readAddress, type Address } from "../history/address";
import { recentRuns, withLog } from "../history/applications";
import type { Access } from "../history/request";
import { logFilesAt, logFilesInZip, type LogFiles } from "./log-files";
import { restrainLargeHeap } from "./v8-tuning";

export interface Importing extends LogReading, Access {
  /** Gets the bytes so far. A History Server does not tell how many there will be. */
  readonly onDownload?: (bytes: number) => void;
}

/** The address is a server's own. */
export class NoApplicationNamed extends Error {
  constructor(readonly runs: readonly ServedRun[]) {
    super(
      runs.length > 0 ? "Give the address of one of its applications." : "The History Server lists no application.",
    );
  }
}

const MOST_RUNS_LISTED = 20;
const STILL_RUNNING = "The application is still running, so this is only what it has logged so far.";

function readAndClose({ files, close }: LogFiles, reading?: LogReading): Promise<ImportedLog> {
  const onProgress = (share: number): void => {
    restrainLargeHeap();
    reading?.onProgress?.(share);
  };
  return readLog(files, { ...reading, onProgress }).finally(close);
}

/** For a log that comes through a pipe, and so has no size. */
export const importStream = (bytes: Bytes, reading?: LogReading): Promise<ImportedLog> =>
  readAndClose({ files: [{ path: "log", size: Infinity, open: () => bytes }] }, reading);

export const importZipStream = async (bytes: Bytes, importing?: Importing): Promise<ImportedLog> =>
  readAndClose(await logFilesInZip(bytes, importing?.onDownload), importing);

async function importFromServer(address: Address, importing: Importing): Promise<ImportedLog> {
  if (!address.application) throw new NoApplicationNamed(await recentRuns(address, MOST_RUNS_LISTED, importing));
  const [files, { durationMs }] = await withLog(address, importing, async (zip, run) => {
    return [await logFilesInZip(zip, importing.onDownload), run] as const;
  });
  const { query } = address;
  const log = await readAndClose(files, { ...importing, firstQuery: query });
  const notices = [
    ...(durationMs === null ? [STILL_RUNNING] : []),
    ...(query !== undefined && log.queries[0]?.id !== query ? [`Query ${query} has no join.`] : []),
  ];
  return { ...log, notices: [...notices, ...log.notices] };
}

export async function importLog(pathOrAddress: string, importing: Importing = {}): Promise<ImportedLog> {
  if (isAddress(pathOrAddress)) return importFromServer(readAddress(pathOrAddress), importing);
  return readAndClose(await logFilesAt(pathOrAddress), importing);
}
