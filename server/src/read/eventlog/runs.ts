// From files to runs, one for each application among them.
import { Applications } from "./applications";
import { decompressed } from "./codecs";
import { readEvents } from "./events";
import { applicationsAmong, isCompacted, partNumber } from "./layout";
import type { Damage, Notice, Reading, Run } from "./model";
import { queriesOf, workIn } from "./queries";
import type { Recorder } from "./recorder";
import { cutOff, DamagedLog, UnreadableLog, type Bytes, type LogFile } from "./source";

/** How many numbers are missing between the least and the greatest. */
function gapsAmong(numbers: readonly number[]): number {
  const sorted = [...new Set(numbers.filter(Number.isFinite))].sort((a, b) => a - b);
  return sorted.length === 0 ? 0 : (sorted.at(-1) ?? 0) - (sorted[0] ?? 0) + 1 - sorted.length;
}

function noticesOf(recorder: Recorder, parts: readonly LogFile[], damages: readonly Damage[]): Notice[] {
  const { settings, executions, skipped, hasEnded, rollovers } = recorder;
  const notices = damages.map((damage): Notice => ({ kind: "read-in-part", damage }));
  if (!settings && executions.size > 0) notices.push({ kind: "start-missing" });
  if (parts.some(isCompacted)) notices.push({ kind: "compacted" });
  const missing = gapsAmong(parts.map(partNumber)) || gapsAmong(rollovers);
  if (missing > 0) notices.push({ kind: "parts-missing", count: missing });
  for (const [reason, count] of skipped) notices.push({ kind: "events-skipped", reason, count });
  // Damage already accounts for a missing end.
  if (!hasEnded && damages.length === 0) notices.push({ kind: "end-missing" });
  return notices;
}

function runOf(recorder: Recorder, parts: readonly LogFile[], damages: readonly Damage[]): Run {
  recorder.finish();
  const { name = null, id = null, version = null, vendor = null } = recorder;
  return {
    application: { name, id, version, vendor },
    notices: noticesOf(recorder, parts, damages),
    queries: queriesOf(recorder),
    ...workIn(recorder),
  };
}

/** A file that is only named like a part is refused alone. */
async function readRun(files: readonly LogFile[], bytesOf: (part: LogFile) => Bytes): Promise<Reading[]> {
  const applications = new Applications();
  const parts: LogFile[] = [];
  const damages: Damage[] = [];
  const refused: Reading[] = [];
  for (const file of files.filter(({ size }) => size > 0)) {
    try {
      await readEvents(bytesOf(file), applications);
    } catch (error) {
      if (error instanceof UnreadableLog) {
        refused.push({ path: file.path, refusal: error.refusal });
        continue;
      }
      if (!(error instanceof DamagedLog)) throw error;
      damages.push(error.damage);
    }
    parts.push(file);
  }
  const [first] = parts;
  if (!first) return [refused[0] ?? { path: files[0]?.path ?? "", refusal: "empty" }];
  const { recorders } = applications;
  const runs = recorders.map((recorder, index) => ({
    path: index === 0 ? first.path : `${first.path}, application ${index + 1}`,
    // Reading stops at the damage, so that lies in the last application.
    run: runOf(recorder, parts, recorder === recorders.at(-1) ? damages : []),
  }));
  return [...runs, ...refused];
}

/** Streams the files; `onProgress` gets a share from 0 to 1. */
export async function readRuns(files: readonly LogFile[], onProgress?: (share: number) => void): Promise<Reading[]> {
  const total = files.reduce((sum, { size }) => sum + size, 1);
  let read = 0;
  async function* withProgress(file: LogFile): Bytes {
    const readBefore = read;
    try {
      for await (const chunk of file.open()) {
        read += chunk.length;
        onProgress?.(Math.min(1, read / total));
        yield chunk;
      }
    } catch {
      throw read > readBefore ? cutOff() : new UnreadableLog("unreadable");
    }
  }
  const readings: Reading[] = [];
  for (const parts of applicationsAmong(files))
    readings.push(...(await readRun(parts, (part) => decompressed(withProgress(part)))));
  return readings;
}
