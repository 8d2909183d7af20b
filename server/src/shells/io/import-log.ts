import { pipeline, Readable } from "node:stream";
import { constants, createGunzip } from "node:zlib";
import { readLog, type Bytes, type ImportedLog } from "../../api";
import { logFilesAt } from "./log-files";

/** Each chunk is a trip to zlib's thread, so Node's 16 KiB is slow on a large log. */
const GUNZIP_CHUNK_SIZE = 2 ** 18;

/** The flush mode lets a file that is cut off give what it has. */
const gunzip = (bytes: Bytes): Bytes =>
  pipeline(
    Readable.from(bytes),
    createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: GUNZIP_CHUNK_SIZE }),
    () => undefined,
  );

/** For a log that comes through a pipe, and so has no size. */
export const importStream = (bytes: Bytes): Promise<ImportedLog> =>
  readLog([{ path: "log", size: Infinity, open: () => bytes }], gunzip);

/** Streams the log; `onProgress` gets a share from 0 to 1. */
export async function importLog(path: string, onProgress?: (share: number) => void): Promise<ImportedLog> {
  const { files, close } = await logFilesAt(path);
  return readLog(files, gunzip, onProgress).finally(close);
}
