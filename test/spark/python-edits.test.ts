// Runs each job, finds its joins' lines, applies the offered edits, and runs the edited job.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { cli, scratchFolder } from "../support/cli";
import { JOB_TABLES, JOBS } from "./python-jobs";
import { startSpark } from "./session";

/** No join is broadcast unless a hint says so, and no time goes into compiling code for so few rows. */
const CONF = {
  "spark.sql.autoBroadcastJoinThreshold": "-1",
  "spark.sql.shuffle.partitions": "1",
  "spark.sql.codegen.wholeStage": "false",
  "spark.sql.codegen.factoryMode": "NO_CODEGEN",
  "spark.sql.maxMetadataStringLength": "1000",
};
let applied = 0;

let spark;
beforeAll(async () => (spark = await startSpark(JOB_TABLES, CONF)));
afterAll(() => spark?.stop());

function run(files, folder) {
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return spark.run({ script: join(folder, "job.py") });
}

function joinsThatRan({ spark: version, text }, folder) {
  const plan = `-- spark ${version}\nSET spark.sql.autoBroadcastJoinThreshold=-1;\n\n${text}`;
  const { stdout } = cli(["explain", "--format", "json", "--source", join(folder, "job.py"), "-"], plan);
  return JSON.parse(stdout).files[0].joins.filter(({ findings }) => findings);
}

const editsTo = (name, { edits }) => edits.filter(({ path }) => path && basename(path) === name);

function edited(files, fix) {
  const apply = (name, text) =>
    TextDocument.applyEdits(TextDocument.create(name, "python", 1, text), editsTo(name, fix));
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [name, apply(name, text)]));
}

test.each(JOBS)("$name", async ({ code, modules, at, unedited = 0 }) => {
  const files = { "job.py": code, ...modules };
  const folder = scratchFolder();
  const before = await run(files, folder);
  expect(before.rows.count).toBeGreaterThan(0);

  const joins = joinsThatRan(before, folder);
  const lines = joins.map(({ source }) => source && files[basename(source.path)].split("\n")[source.line - 1]);
  expect(lines).toEqual(at.map((piece) => expect.stringContaining(piece)));

  const editsCode = (fix) => Object.keys(files).some((name) => editsTo(name, fix).length > 0);
  expect(joins.filter(({ fixes }) => !fixes.some(editsCode))).toHaveLength(unedited);

  for (const [index, { fixes, strategy }] of joins.entries()) {
    // A hint that only pins the join would pass wherever it was put.
    for (const fix of fixes.filter((each) => editsCode(each) && each.strategy !== strategy)) {
      const changed = edited(files, fix);
      const story = Object.values(changed).join("\n");
      const after = await run(changed, join(folder, `edit-${applied++}`));
      const promised = { strategy: fix.strategy, buildSide: fix.buildSide };
      expect(after.joins, story).toEqual(before.joins.with(index, promised));
      expect(after.rows, story).toEqual(before.rows);
    }
  }
});

test("enough edits were applied", () => {
  console.log(`${applied} edits in ${JOBS.length} jobs.`);
  expect(applied).toBeGreaterThanOrEqual(60);
});
