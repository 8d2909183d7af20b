// From files to runs, one for each application among them.
import { decompressed } from "./codecs";
import { readEvents } from "./events";
import { applicationsAmong } from "./layout";
import type { Damage, Notice, Reading, Run } from "./model";
import { queriesOf } from "./queries";
import { Recorder } from "./recorder";
import { DamagedLog, UnreadableLog, type Bytes, type Gunzip, type LogFile } from "./source";

function noticesOf({ settings, executions, skipped, hasEnded }: Recorder, damages: readonly Damage[]): Notice[] {
  const notices = damages.map((damage): Notice => ({ kind: "read-in-part", damage }));
  if (!settings && executions.size > 0) notices.push({ kind: "start-missing" });
  for (const [reason, count] of skipped) notices.push({ kind: "events-skipped", reason, count });
  // Damage already accounts for a missing end.
  if (!hasEnded && damages.length === 0) notices.push({ kind: "end-missing" });
  return notices;
}

async function readRun(parts: readonly LogFile[], bytesOf: (part: LogFile) => Promise<Bytes>): Promise<Run> {
  if (parts.every(({ size }) => size === 0)) throw new UnreadableLog("empty");
  const recorder = new Recorder();
  const damages: Damage[] = [];
  for (const part of parts) {
    try {
      await readEvents(await bytesOf(part), recorder);
    } catch (error) {
      if (!(error instanceof DamagedLog)) throw error;
      damages.push(error.damage);
    }
  }
  return {
    application: { version: recorder.version ?? null, vendor: recorder.vendor ?? null },
    notices: noticesOf(recorder, damages),
    queries: queriesOf(recorder),
  };
}

/** Streams the files; `onProgress` gets a share from 0 to 1. */
export async function readRuns(
  files: readonly LogFile[],
  gunzip: Gunzip,
  onProgress?: (share: number) => void,
): Promise<Reading[]> {
  const total = files.reduce((sum, { size }) => sum + size, 1);
  let read = 0;
  async function* withProgress(file: LogFile): Bytes {
    for await (const chunk of await file.open()) {
      read += chunk.length;
      onProgress?.(Math.min(1, read / total));
      yield chunk;
    }
  }
  const readings: Reading[] = [];
  for (const parts of applicationsAmong(files)) {
    const path = parts[0]?.path ?? "";
    try {
      readings.push({ path, run: await readRun(parts, (part) => decompressed(withProgress(part), gunzip)) });
    } catch (error) {
      if (!(error instanceof UnreadableLog)) throw error;
      readings.push({ path, refusal: error.refusal });
    }
  }
  return readings;
}
