import { execFileSync } from "node:child_process";
import { appendFileSync, createReadStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { importLog } from "../../server/src/shells/io/import-log";
import { EVENT_LOG, TASK_EVENT, toLines } from "../support/event-log";
import { race, report } from "./measure";

const PEAK_MEMORY = "data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))";

function writeLog(path, megabytes) {
  const task = toLines([TASK_EVENT]);
  for (let written = 0; written < megabytes; written += 10)
    appendFileSync(path, task.repeat(Math.ceil(10e6 / task.length)));
  appendFileSync(path, EVENT_LOG);
  return path;
}

export async function eventLogs() {
  const folder = mkdtempSync(join(tmpdir(), "joinsight-bench-"));
  try {
    const log = writeLog(join(folder, "small"), 100);
    const parseEveryLine = async () => {
      for await (const line of createInterface({ input: createReadStream(log) })) JSON.parse(line);
    };
    const { ratio, times } = await race(parseEveryLine, () => importLog(log), { warmUp: 1, rounds: 5 });
    report("100 MB log: JSON.parse on every line / import", ratio, { atLeast: 3 }, times);

    const args = [
      "--import",
      PEAK_MEMORY,
      "dist/cli.js",
      "import",
      writeLog(join(folder, "large"), 1000),
      "--out",
      folder,
    ];
    const peak = Number(execFileSync(process.execPath, args, { encoding: "utf8" }).trim().split("\n").at(-1)) / 1024;
    report("1 GB log: peak memory / 256 MiB", peak / 256, { atMost: 1 }, `${peak.toFixed(0)} MiB`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
