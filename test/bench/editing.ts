// What an edit of linked code costs, and how reading grows with the code.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { analyze, DEFAULT_OPTIONS, readNotebook } from "../../server/src/api";
import { CodeReader } from "../../server/src/shells/io/code-reader";
import { twoTablePlan } from "../support/analysis";
import { JOB, loggedPlan, otherJob } from "../support/hot-key-job";
import { positionOf, startServer } from "../support/lsp";
import { ipynb } from "../support/notebook";
import { median, ms, race, report, retainedBytes } from "./measure";

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const constants = (rows) => `CODES = {\n${many(rows, (row) => `    "c${row}": ("n${row}", ${row}),\n`).join("")}}\n`;
const IMPORTER = `from codes import CODES\n${JOB}`;
const query = (index) =>
  `SELECT o.id, sum(o.amount) FROM orders${index || ""} o JOIN customers c ON o.id = c.id GROUP BY o.id;\n`;
const SQL_PLAN = twoTablePlan();

function folderOf(files) {
  const root = mkdtempSync(join(tmpdir(), "joinsight-bench-"));
  mkdirSync(join(root, "src"));
  for (const { path, text } of files) writeFileSync(join(root, "src", path), text);
  return root;
}

async function besideConstants(plan) {
  const root = folderOf([
    { path: "job.py", text: IMPORTER },
    { path: "codes.py", text: constants(40_000) },
  ]);
  const reading = (reader, round) => {
    const path = join(root, "src/job.py");
    const open = new Map([[path, { text: `${IMPORTER}x = ${round}\n` }]]);
    reader.read({ links: { paths: [path], areNamed: true }, open, planTexts: [plan] });
  };
  const kept = new CodeReader();
  const { ratio, times } = await race(
    (round) => reading(kept, round),
    (round) => reading(new CodeReader(), round),
    { warmUp: 1, rounds: 5 },
  );
  report("an edit beside 40,000 constants / the first reading", ratio, { atMost: 0.25 }, times);
  rmSync(root, { recursive: true });
}

async function amongSqlFiles() {
  const root = folderOf(many(2000, (index) => ({ path: `q${index}.sql`, text: query(index).repeat(index ? 5 : 1) })));
  const [uri, edited] = ["run.plan", "src/q1.sql"].map((name) => pathToFileURL(join(root, name)).href);
  const plan = `-- source src/\n${SQL_PLAN}`;
  const server = await startServer({ trace: "off" });
  await server.open(uri, plan);
  void server.open(edited, query(1), "sql");
  const turns = [];
  for (let round = 0; round < 5; round++) {
    void server.change(edited, `${query(1)}-- ${round}`);
    const [start, hovers] = [performance.now(), []];
    let isDone = false;
    const found = server.connection.sendRequest("joinsight/firstCode", { textDocument: { uri } });
    void found.finally(() => (isDone = true));
    while (!isDone) {
      const asked = performance.now();
      await server.hover(uri, positionOf(plan, "SortMergeJoin"));
      hovers.push(performance.now() - asked);
      await pause(5);
    }
    if (!(await found)?.uri.endsWith("q0.sql")) throw new Error("the query was not found");
    turns.push({ slowest: Math.max(...hovers), all: performance.now() - start });
  }
  const [slowest, all] = ["slowest", "all"].map((field) => median(turns.map((turn) => turn[field])));
  const name = "an edit among 2,000 SQL files: slowest hover / whole time";
  report(name, slowest / all, { atMost: 0.15 }, `${ms(slowest)} / ${ms(all)}`);
  server.stop();
  rmSync(root, { recursive: true });
}

export async function editing() {
  await besideConstants(await loggedPlan());
  await amongSqlFiles();
}

const jobs = (count) => many(count, (index) => (index ? otherJob(index) : JOB));
const SHAPES = {
  "Python files": (scale) => jobs(30 * scale).map((text, index) => ({ path: `job${index}.py`, text })),
  "notebook cells": (scale) => [{ path: "job.ipynb", ...readNotebook(ipynb(jobs(30 * scale))) }],
  constants: (scale) => [
    { path: "job.py", text: IMPORTER },
    { path: "codes.py", text: constants(4000 * scale) },
  ],
  "SQL files": (scale) => many(1000 * scale, (index) => ({ path: `q${index}.sql`, text: query(index) })),
};

export async function codeGrowth() {
  const logged = await loggedPlan();
  for (const [name, filesAt] of Object.entries(SHAPES)) {
    const work = (scale) => () => {
      const [files, reader] = [filesAt(scale), new CodeReader()];
      const plan = name === "SQL files" ? SQL_PLAN : logged;
      const analysis = analyze(plan, DEFAULT_OPTIONS, files, reader.programOf(files));
      if (!analysis.report.plans[0].joins[0].source) throw new Error(`no join was found in the ${name}`);
      // The reader holds the syntax trees, as in an editor.
      return { reader, analysis };
    };
    const { ratio, times } = await race(work(10), work(1), { warmUp: 1, rounds: 5 });
    report(`10× the ${name}: time / input`, ratio / 10, { atMost: 1.5 }, times);
    const [large, small] = [10, 1].map(
      (scale) => median(many(3, () => retainedBytes(work(scale), 20 / scale))) / 2 ** 20,
    );
    const sizes = `${large.toFixed(1)} MiB / ${small.toFixed(1)} MiB`;
    report(`10× the ${name}: memory kept / input`, large / small / 10, { atMost: 1.5 }, sizes);
  }
}
