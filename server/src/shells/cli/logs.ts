// What the commands that read a run have in common: progress, and notices on standard error.
import { servedRunText } from "../../../../shared/src/wording";
import { shownName } from "../history/address";
import type { Explaining } from "../io/explaining";
import { NoApplicationNamed } from "../io/import-log";
import { readRun, type ReadRun, type RunReading } from "../io/read-run";
import { optimiseOnlyHotCode } from "../io/v8-tuning";
import { complain } from "./exit";

function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r${text.padEnd(24)}\r`);
}

export async function readAndTell(path: string, how: Explaining, reading?: RunReading): Promise<ReadRun> {
  const onProgress = (share: number): void => showProgress(`Reading: ${Math.floor(share * 100)}%`);
  const onDownload = (bytes: number): void => showProgress(`Downloading: ${Math.floor(bytes / 1e6)} MB`);
  optimiseOnlyHotCode();
  const run = await readRun(path, how, { ...reading, onProgress, onDownload })
    .finally(() => showProgress(""))
    .catch((error: Error) => {
      if (error instanceof NoApplicationNamed)
        process.stderr.write(error.runs.map((each) => `${servedRunText(each)}\n`).join(""));
      throw error;
    });
  for (const notice of run.log?.notices ?? []) complain(`${run.path}: ${notice}`);
  if (run.log?.queries.length === 0) complain(`${run.path}: No query in this log has a join.`);
  return run;
}

/** For a command that cannot go on without the run. */
export const readOrFail = (path: string, how: Explaining, reading?: RunReading): Promise<ReadRun> =>
  readAndTell(path, how, reading).catch((error: Error) =>
    Promise.reject(new Error(`${shownName(path)}: ${error.message}`)),
  );
