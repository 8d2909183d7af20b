// A plan's code among thousands of Python files: the search for it, and a link to the whole folder.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { JOB, loggedPlan, otherJob } from "../support/hot-key-job";
import { positionOf, startServer } from "../support/lsp";
import { median, ms, race, report } from "./measure";

const [FEW, MANY] = [500, 2000];
const URI = "untitled:plan";

/** Every file has five joins on the plan's keys, so that none can be passed over. */
function fill(root, files) {
  for (let index = 0; index < files; index++) {
    const folder = join(root, `team${index % 40}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `job${index}.py`), index === 7 ? JOB : otherJob(index));
  }
  return root;
}

export async function workspace() {
  const home = mkdtempSync(join(tmpdir(), "joinsight-bench-"));
  const [few, many] = [FEW, MANY].map((files) => fill(join(home, String(files)), files));
  const [server, plan] = await Promise.all([startServer({ trace: "off" }), loggedPlan()]);
  const position = positionOf(plan, "SortMergeJoin", plan.indexOf("Final Plan"));
  const ask = (name, params = {}) =>
    server.connection.sendRequest(`joinsight/${name}`, { textDocument: { uri: URI }, ...params });
  const TASKS = {
    search: {
      text: () => plan,
      find: async (root) => (await ask("findSources", { roots: [root] })).candidates[0].paths[0],
    },
    "linked folder": { text: (root) => `${plan}-- source ${root}/\n`, find: async () => (await ask("firstCode")).uri },
  };

  for (const [name, { text, find }] of Object.entries(TASKS)) {
    const waits = [];
    const run = (root) => async () => {
      const start = performance.now();
      await server.open(URI, text(root));
      let isDone = false;
      const found = find(root).finally(() => (isDone = true));
      const hovers = [];
      while (!isDone) {
        const asked = performance.now();
        if (!(await server.hover(URI, position))) throw new Error("no hover");
        hovers.push(performance.now() - asked);
        await pause(10);
      }
      const time = { ms: performance.now() - start };
      if (!(await found).endsWith("job7.py")) throw new Error(`${name} found ${await found}`);
      if (root === many) waits.push({ slowest: Math.max(...hovers), usual: median(hovers), all: time.ms });
      await server.close(URI);
      return time;
    };
    const { ratio, times } = await race(run(many), run(few), { warmUp: 0, rounds: 3 });
    report(`${name}, ${MANY} files against ${FEW}: time / input`, ratio / (MANY / FEW), { atMost: 1.2 }, times);
    const typical = (field) => median(waits.map((each) => each[field]));
    report(
      `${name}, ${MANY} files: slowest hover / whole time`,
      typical("slowest") / typical("all"),
      { atMost: 0.15 },
      `${ms(typical("slowest"))}; the median hover ${ms(typical("usual"))}`,
    );
  }
  server.stop();
  rmSync(home, { recursive: true });
}
