// The time to a first answer on large logs, beside Spark's History Server.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withHistoryServer } from "../support/history-server";
import { differentQueries, differentTinyQueries, oneQueryRepeated, zstd } from "./large-logs";
import { race, report } from "./measure";

const LOGS = [
  ["one query, repeated", oneQueryRepeated, { atLeast: 7 }],
  ["different queries", differentQueries, { atLeast: 7 }],
  ["different tiny queries", differentTinyQueries, { atLeast: 3 }],
];

/** The server's start-up is not counted. Its first request for an application replays the log. */
const firstAnswer = (logs, id, queries) =>
  withHistoryServer(logs, async (ask) => {
    const start = performance.now();
    const listed = await (await ask(`/${id}/sql?details=false&planDescription=false&length=${queries}`)).json();
    if (listed.length === 0) throw new Error("The History Server listed no query.");
    return { ms: performance.now() - start };
  });

const explain = (path) => () => execFileSync(process.execPath, ["dist/cli.js", "explain", path]);

/** The machine's speed changes within the server's one answer, so our turn lasts about as long and counts by its mean. */
const RUNS_A_TURN = 5;

const meanOf = (task) => () => {
  const start = performance.now();
  for (let run = 0; run < RUNS_A_TURN; run++) task();
  return { ms: (performance.now() - start) / RUNS_A_TURN };
};

export async function historyServer() {
  for (const [name, write, target] of LOGS) {
    const folder = mkdtempSync(join(tmpdir(), "joinsight-bench-"));
    try {
      const [unnamed, logs, packed] = ["log", "logs", "log.zstd"].map((each) => join(folder, each));
      await write(unnamed);
      const text = readFileSync(unnamed, "latin1");
      const [[, id], queries] = [/"App ID":"([^"]+)"/.exec(text), text.match(/SQLExecutionStart"/g).length];
      const log = join(logs, id);
      mkdirSync(logs);
      renameSync(unnamed, log);
      const served = await race(() => firstAnswer(logs, id, queries), meanOf(explain(log)), { warmUp: 0, rounds: 9 });
      report(
        `100 MB of ${name}: History Server / explain`,
        served.ratio,
        target,
        `${served.times}, ${queries} executions`,
      );
      zstd(log, "-o", packed);
      const unpacked = await race(explain(packed), () => zstd("-t", packed), { warmUp: 1, rounds: 3 });
      report(`The same in zstd: explain / zstd -d`, unpacked.ratio, {}, unpacked.times);
    } finally {
      rmSync(folder, { recursive: true });
    }
  }
}
