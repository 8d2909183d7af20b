import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { cli, explainJson } from "./support/cli";
import { example } from "./support/recorded";

const EXAMPLE = "examples/no-broadcast-hash.plan";

test("text is the default", () => {
  const { status, stdout } = cli(["explain", EXAMPLE]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/no-broadcast-hash.plan:\d+: Sort-merge join · orders ⋈ customers \[demoted-broadcast/);
  expect(stdout.replace(/\s+/g, " ")).toContain("NO_BROADCAST_HASH (certain with default settings)");
});

test("the JSON has the documented fields", () => {
  const text = example("no-broadcast-hash");
  const line = text.split("\n").findIndex((each) => each.includes("SortMergeJoin")) + 1;
  const { path, joins, diagnostics } = explainJson(text);
  expect(path).toBe("-");
  expect(joins).toMatchObject([
    {
      line,
      section: "final",
      operator: "SortMergeJoin",
      strategy: "sort-merge",
      joinType: "Inner",
      buildSide: null,
      left: { stage: 0, hint: "NONE", confidence: "likely", possible: ["NONE", "NO_BROADCAST_HASH"] },
      right: {
        stage: 1,
        hint: "NO_BROADCAST_HASH",
        applied: "yes",
        confidence: "certain",
        possible: ["NO_BROADCAST_HASH"],
      },
      assumptions: ["default settings"],
    },
    { section: "initial", left: { stage: null }, fixes: [] },
  ]);
  expect(joins[0].fixes[0]).toMatchObject({
    hint: "BROADCAST(c)",
    strategy: "broadcast-hash",
    buildSide: "right",
    sql: expect.stringMatching(/^SELECT \/\*\+ BROADCAST\(c\) \*\/ count[^;]*account_id < 20$/),
  });
  expect(diagnostics).toEqual([
    { line, code: "demoted-broadcast", severity: "information", message: expect.any(String) },
  ]);
});

test.each([
  [["explain", "--fail-on", "warning", EXAMPLE], 0, /^$/],
  [["explain", "--fail-on", "information", EXAMPLE], 1, /^$/],
  [["explain", "LICENSE"], 1, /LICENSE: No Spark plan found. Paste/],
  [["explain", "missing.plan"], 2, /missing.plan: ENOENT/],
  [["explain", "docs"], 2, /docs: .*not a Spark event log/],
  [["explain"], 2, /needs a file/],
  [["explain", "--format", "xml", EXAMPLE], 2, /--format takes text, json/],
  [["explain", "--nope", EXAMPLE], 2, /--nope/],
  [["frobnicate"], 2, /no command/],
  [[], 2, /--help/],
])("%j exits with %i", (args, status, stderr) =>
  expect(cli(args)).toMatchObject({ status, stderr: expect.stringMatching(stderr) }),
);

test("one bad file does not keep the others from being reported", () => {
  const { status, stdout } = cli(["explain", "--format", "json", "missing.plan", "LICENSE", EXAMPLE]);
  expect(status).toBe(2);
  expect(JSON.parse(stdout).files.map(({ joins }) => joins.length)).toEqual([0, 0, 2]);
});

test("--help and --version", () => {
  expect(cli(["explain", "--help"])).toMatchObject({ status: 0, stdout: expect.stringContaining("Usage:") });
  expect(cli(["--version"]).stdout.trim()).toBe(JSON.parse(readFileSync("package.json", "utf8")).version);
});

test("input past the limit is refused", () => {
  expect(cli(["explain", "-"], "x".repeat(33 * 2 ** 20))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("32 MiB"),
  });
});

test.each(["text", "json", "markdown"])("a name cannot steer the terminal in %s", (format) => {
  const hostile = example("no-broadcast-hash").replaceAll("customers", "cu\x1b]0;title\x07\x9b2Jst");
  const { stdout } = cli(["explain", "--format", format, "-"], hostile);
  expect(stdout).toContain("title");
  expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);
});

test.each(readdirSync("examples").filter((name) => name.endsWith(".plan")))(
  "%s gives the same verdicts with other line ends and white space",
  (name) => {
    const text = readFileSync(`examples/${name}`, "utf8");
    const verdicts = (saved) =>
      explainJson(saved).joins.map(({ strategy, left, right, assumptions }) => ({
        strategy,
        left,
        right,
        assumptions,
      }));
    const variants = [
      "\uFEFF" + text.replaceAll("\n", "\r\n"),
      text.replaceAll("\n", " \t\n"),
      text.replaceAll("\n", "\n\n"),
      text.replace(/^/gm, "    "),
      text.replaceAll(" ", "\u00A0").trimEnd(),
    ];
    for (const variant of variants) expect(verdicts(variant)).toEqual(verdicts(text));
  },
);

test("Markdown lists every join, the worst first, and explains those that need a look", () => {
  const { stdout } = cli(["explain", "--format", "markdown", "examples/four-tables.plan"]);
  const [heading, table] = stdout.split("\n\n");
  expect(heading).toBe("## `examples/four-tables.plan`: 3 joins, 1 changed by AQE");
  expect(table.split("\n").slice(2)).toEqual([
    expect.stringContaining("NO_BROADCAST_HASH | `orders ⋈ customers`"),
    expect.stringContaining("sort-merge → broadcast hash"),
    expect.stringContaining("Full outer"),
  ]);
  expect(stdout).toContain("`/*+ BROADCAST(c) */`");
});

test("--fail-on holds when the reader leaves early", async () => {
  const args = ["dist/cli.js", "explain", "--fail-on", "hint", "examples/four-tables.plan"];
  const child = spawn(process.execPath, args);
  child.stdout.destroy();
  expect((await once(child, "exit"))[0]).toBe(1);
});

test("a file's output is written before the next is read", async () => {
  const child = spawn(process.execPath, ["dist/cli.js", "explain", EXAMPLE, "-"]);
  const [first] = await once(child.stdout, "data");
  expect(String(first)).toContain(`${EXAMPLE}:`);
  child.stdin.end(example("shuffle-hash"));
  expect(await once(child, "close")).toEqual([0, null]);
});
