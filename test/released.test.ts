// Two promises: what a release offered keeps working, and a stored .plan file opens whole.
// Each folder of fixtures/released holds a release's names, its files and its JSON for them. Add folders; change none.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { fieldsOf, typeOf } from "./accuracy/fields";
import { cli, explainJson, scratchFolder } from "./support/cli";
import { captured, RECORDED, withQuery } from "./support/recorded";

const RELEASES = "test/fixtures/released";
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
const explainFiles = (paths) => JSON.parse(cli(["explain", "--format", "json", ...paths]).stdout).files;
const badAnnotations = ({ diagnostics }) => diagnostics.filter(({ code }) => code === "bad-annotation");

const typedFields = (files) =>
  new Set(fieldsOf({ files }).flatMap(({ path, value }) => (value === null ? [] : `${path}: ${typeOf(value)}`)));

/** What was read or proved. Wording, advice and guesses are free to improve. */
function facts({ line, section, operator, strategy, joinType, buildSide, whatIf, left, right }) {
  const side = ({ stage, userHint, confidence, hint }) => ({
    stage,
    userHint,
    ...(confidence === "certain" && { confidence, hint }),
  });
  const read = { line, section, operator, strategy, joinType, buildSide, ...(whatIf && { whatIf }) };
  return { ...read, left: side(left), right: side(right) };
}

describe.each(readdirSync(RELEASES))("release %s", (release) => {
  const folder = join(RELEASES, release);
  const then = readJson(join(folder, "explain.json")).files;
  let now;
  beforeAll(() => {
    now = explainFiles(then.map(({ path }) => join(folder, path)));
  });

  test("its programs, commands, settings and diagnostic codes are still offered", () => {
    const { bins, commands, settings, codes } = readJson(join(folder, "manifest.json"));
    const { bin, contributes } = readJson("package.json");
    const { properties } = contributes.configuration;
    expect(Object.keys(bin)).toEqual(expect.arrayContaining(bins));
    expect(contributes.commands.map(({ command }) => command)).toEqual(expect.arrayContaining(commands));
    for (const [name, type] of Object.entries(settings)) expect(properties[name]?.type, name).toBe(type);
    expect(properties["joinsight.disabledFindings"].items.enum).toEqual(expect.arrayContaining(codes));
  });

  test("its JSON fields keep their names and types", () => {
    const kept = typedFields(now);
    expect([...typedFields(then)].filter((field) => !kept.has(field))).toEqual([]);
  });

  test.each(then)("$path opens whole", ({ path, joins }) => {
    const file = now.find((each) => basename(each.path) === path);
    expect(file.joins).toMatchObject(joins.map(facts));
    expect(badAnnotations(file)).toEqual([]);
  });
});

// import.test.ts runs `import EVENT_LOG --out DIR`.
describe("the command line of 0.1.0", () => {
  // Its most severe diagnostic is a warning.
  const CAPTURE = join(RELEASES, "0.1.0/capture.plan");

  test.each([
    [["--help"], 0, /joinsight explain/],
    [["--version"], 0, /^\d+\.\d+\.\d+/],
    [["capture"], 0, /^def .*:$/m],
    [["capture", "--language", "python"], 0, /^def .*:$/m],
    [["capture", "--language", "scala"], 0, /\bval /],
    [["explain", "--format", "text", CAPTURE], 0, /capture\.plan:40:/],
    [["explain", "--format", "markdown", CAPTURE], 0, /^\| /m],
    [["explain", "--fail-on", "error", CAPTURE], 0, /Sort-merge/],
    [["explain", "--fail-on", "warning", CAPTURE], 1, /Sort-merge/],
    [["explain", "--fail-on", "information", CAPTURE], 1, /Sort-merge/],
    [["explain", "--fail-on", "hint", CAPTURE], 1, /Sort-merge/],
    [["explain", "--format", "json", "LICENSE"], 1, /"no-plan"/],
    [["explain", "--format", "json", "missing.plan"], 2, /"error"/],
  ])("%j exits with %i", (args, status, stdout) =>
    expect(cli(args)).toMatchObject({ status, stdout: expect.stringMatching(stdout) }),
  );
});

// Each form must change the answer, since a line that is no longer understood would pass for a comment.
describe("the annotations of 0.1.0", () => {
  // Stage 0 (left) has 30,000 rows and 15.3 MiB, and stage 1 (right) has 20 rows. Each has 200 partitions.
  const stored = readFileSync(join(RELEASES, "0.1.0/what-if.plan"), "utf8");
  const [QUERY] = stored.match(/SELECT[^;]*;\n/);
  const PLAN = stored.slice(stored.indexOf("== Physical Plan =="));
  const NEVER_DEMOTE = "spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin=0";
  const recorded = (name) => RECORDED.find((run) => run.name === name);
  const certainly = (hint) => ({ hint, confidence: "certain" });
  const hinted = (hint) => QUERY.replace("SELECT", `SELECT /*+ ${hint} */`);
  const REPLACEMENT =
    "-- proposed: /*+ BROADCAST(c) */ broadcasts customers (10.5 KiB); replaces /*+ MERGE(c) */ on the right";

  function joinsOf(text) {
    const file = explainJson(text);
    expect(badAnnotations(file)).toEqual([]);
    return file.joins.filter(({ section }) => section === "final");
  }

  test.each([
    [`SET ${NEVER_DEMOTE};`, { right: certainly("NONE") }],
    [`-- SET ${NEVER_DEMOTE}`, { right: certainly("NONE") }],
    [`-- what if ${NEVER_DEMOTE}`, { whatIf: [{ strategy: "broadcast-hash", buildSide: "right" }] }],
    ["-- stage 0: nonEmptyPartitions=200", { left: certainly("NONE") }],
    ["-- stage 0: nonEmptyPartitions=1..20", { left: certainly("NO_BROADCAST_HASH") }],
    ["-- stage 0 [plan_id=164]: nonEmptyPartitions=12", { left: certainly("NO_BROADCAST_HASH") }],
    ["-- stage 0: bytesByPartitionId=[0*37,9000000,0*162]", { left: certainly("NO_BROADCAST_HASH") }],
  ])("%s", (annotation, expected) => expect(joinsOf(`${annotation}\n${PLAN}`)).toMatchObject([expected]));

  test.each([
    ["3.5MiB", "PREFER_SHUFFLE_HASH"],
    ["130.5MiB", "NONE"],
  ])("maxPartitionBytes=%s under a local map threshold of 128 MiB gives %s", (size, hint) => {
    const run = recorded("3.5.3-14-017-pair");
    const text = withQuery(run, `-- stage 0: nonEmptyPartitions=200 maxPartitionBytes=${size}\n${run.text.simple}`);
    expect(joinsOf(text)[0].left).toMatchObject(certainly(hint));
  });

  test("sizeInBytes and rowCount stand in for the plan's statistics", () => {
    const plan = PLAN.replace(/, Statistics.*/g, "");
    const [{ right, findings }] = joinsOf(`-- stage 1: sizeInBytes=3.5MiB rowCount=20\n${plan}`);
    expect(right).toMatchObject(certainly("NO_BROADCAST_HASH"));
    expect(findings[0].message).toContain("3.5 MiB");
  });

  test("finishedAtMs tells whether a demotion came before the other side's broadcast", () => {
    // The rule demotes stage 0 on the left, and stage 1 was broadcast.
    const text = captured(recorded("3.5.3-14-002-pair"));
    const broadcast = (demotedAtMs) =>
      text
        .replace(/^-- stage 0.*/m, `$& finishedAtMs=${demotedAtMs}`)
        .replace(/^-- stage 1.*/m, "$& finishedAtMs=5000");
    expect(joinsOf(broadcast(1000))[0].left.applied).toBe("yes");
    expect(joinsOf(broadcast(9000))[0].left.applied).not.toBe("yes");
  });

  test.each(["3.5.3", "3.5.3-amzn", "3.5.3-databricks", "3.5.3-dataproc"])("-- spark %s", (version) => {
    expect(joinsOf(PLAN)[0].assumptions).toContain("Spark 3.5");
    expect(joinsOf(`-- spark ${version}\n${PLAN}`)[0].assumptions).not.toContain("Spark 3.5");
  });

  test("a proposal inside the tree takes its hint out of the query, and puts the replaced one back", () => {
    const plan = PLAN.replace(/^.*SortMergeJoin/m, `${REPLACEMENT}\n$&`);
    expect(joinsOf(hinted("BROADCAST(c)") + plan)[0].right.userHint).toBe("MERGE");
  });

  test("a proposal before a paste finds its join by number", () => {
    const text = `${REPLACEMENT} [join 1 of plan 2]\n${PLAN}\n${hinted("BROADCAST(c)")}${PLAN}`;
    expect(joinsOf(text).map(({ right }) => right.userHint)).toEqual([null, "MERGE"]);
  });

  test("the query may be in a .sql file of the same name", () => {
    const path = join(scratchFolder(), "stored");
    writeFileSync(`${path}.plan`, PLAN);
    writeFileSync(`${path}.sql`, hinted("MERGE(c)"));
    expect(explainFiles([`${path}.plan`])[0].joins[0].right.userHint).toBe("MERGE");
  });
});
