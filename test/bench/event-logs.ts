import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { queryEvents, SQL, stageEvents, TASK_EVENT, toLines } from "../support/event-log";
import { report } from "./measure";

const PEAK_MEMORY = "data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))";
const GB = 1e9;

function fill(path, eventsAt) {
  for (let index = 0, size = 0; size < GB; index++) {
    const lines = toLines(eventsAt(index));
    appendFileSync(path, lines);
    size += lines.length;
  }
}

/** All in one stage of a query with a join, so that every task is parsed and kept. */
function manyTasks(path) {
  const [start, ...rest] = queryEvents(1, "many tasks", 1000);
  const [submitted, task] = stageEvents(1, 900, 0, 1000, 10, 500);
  const rows = ["records read", "local bytes read", "remote bytes read", "number of output rows"].flatMap(
    (Name, index) => [910, 920].map((first) => ({ ID: first + index, Name, Update: "12345" })),
  );
  const Accumulables = [...task["Task Info"].Accumulables, ...rows, ...TASK_EVENT["Task Info"].Accumulables];
  appendFileSync(path, toLines([start, submitted]));
  fill(path, (partition) => [{ ...task, "Task Info": { "Partition ID": partition, Accumulables } }]);
  appendFileSync(path, toLines(rest));
}

function manyPlans(path) {
  const physicalPlanDescription = readFileSync("test/fixtures/adaptive.formatted.plan", "utf8");
  fill(path, (executionId) => [
    { Event: `${SQL}SQLExecutionStart`, executionId, time: 1, physicalPlanDescription },
    { Event: `${SQL}SQLAdaptiveExecutionUpdate`, executionId, physicalPlanDescription },
    { Event: `${SQL}SQLExecutionEnd`, executionId, time: 2 },
  ]);
}

export function eventLogs() {
  for (const [name, write] of Object.entries({ tasks: manyTasks, plans: manyPlans })) {
    const folder = mkdtempSync(join(tmpdir(), "joinsight-bench-"));
    try {
      write(join(folder, "log"));
      const args = ["--import", PEAK_MEMORY, "dist/cli.js", "import", join(folder, "log"), "--out", folder];
      const output = execFileSync(process.execPath, args, { encoding: "utf8", stdio: "pipe", maxBuffer: GB });
      const peak = Number(output.trim().split("\n").at(-1)) / 1024;
      report(`1 GB log of many ${name}: peak memory / 256 MiB`, peak / 256, { atMost: 1 }, `${peak.toFixed(0)} MiB`);
    } finally {
      rmSync(folder, { recursive: true });
    }
  }
}
