import { readLog, type Bytes, type ImportedLog } from "../../api";
import { logFilesAt } from "./log-files";

/** For a log that comes through a pipe, and so has no size. */
export const importStream = (bytes: Bytes): Promise<ImportedLog> =>
  readLog([{ path: "log", size: Infinity, open: () => bytes }]);

/** Streams the log; `onProgress` gets a share from 0 to 1. */
export async function importLog(path: string, onProgress?: (share: number) => void): Promise<ImportedLog> {
  const { files, close } = await logFilesAt(path);
  return readLog(files, onProgress).finally(close);
}
