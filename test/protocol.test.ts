import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { twoTablePlan } from "./support/analysis";
import { scratchFolder } from "./support/cli";
import { applied, edited, positionOf, startServer, textIn } from "./support/lsp";
import { example, fixture } from "./support/recorded";

const URI = "untitled:plan";
const PLAN = example("no-broadcast-hash");
const BARE = PLAN.slice(PLAN.indexOf("== Physical"));
const JOIN = positionOf(PLAN, "SortMergeJoin");
const [INFORMATION, HINT] = [3, 4];

let server;
beforeEach(async () => (server = await startServer()));
afterEach(() => server.stop());

test("a join that ran has one diagnostic, on its name, with one plain sentence and a link to its entry", async () => {
  const [diagnostic, ...rest] = await server.open(URI, PLAN);
  expect(rest).toEqual([]);
  expect(diagnostic).toMatchObject({ code: "demoted-broadcast", severity: INFORMATION, range: { start: JOIN } });
  expect(textIn(PLAN, diagnostic.range)).toBe("SortMergeJoin");
  expect([diagnostic.message, diagnostic.relatedInformation]).toEqual([
    "orders ⋈ customers: small side demoted; customers gets NO_BROADCAST_HASH (certain with default settings).",
    undefined,
  ]);
  const link = new URL(diagnostic.codeDescription.href);
  expect(readFileSync(link, "utf8").split("\n")[Number(link.hash.slice(2)) - 1]).toBe("### demoted-broadcast");
});

test("diagnostics follow edits, and leave with the document", async () => {
  await server.open(URI, twoTablePlan());
  expect(await server.change(URI, twoTablePlan({ right: "50.0 MiB, rowCount=1.00E+6" }))).toMatchObject([
    { code: "over-threshold", severity: HINT },
  ]);
  expect(await server.change(URI, "")).toEqual([]);
  expect(await server.change(URI, "hello")).toMatchObject([{ code: "no-plan" }]);
  expect(await server.close(URI)).toEqual([]);
});

test("the hover is the same on the tree line and in the details", async () => {
  await server.open(URI, PLAN);
  const hover = await server.hover(URI, JOIN);
  expect(hover).toMatch(/^\*\*Sort-merge join\*\* · `orders ⋈ customers`/);
  expect(hover).toContain("20 rows fill at most 10% of its 200 partitions");
  expect(hover).toContain("**NO_BROADCAST_HASH** (certain with default settings)");
  expect(hover).toContain("`/*+ BROADCAST(c) */`");
  expect(hover).toContain("Assumes default settings");
  expect(await server.hover(URI, positionOf(PLAN, "Left keys"))).toBe(hover);
  expect(await server.hover(URI, positionOf(PLAN, "SortMergeJoin", PLAN.indexOf("Initial Plan")))).toContain(
    `Initial Plan; on line ${JOIN.line + 1}`,
  );
  expect(await server.hover(URI, positionOf(PLAN, "ColumnarToRow"))).toBeUndefined();
});

test("a stage's hover gives its statistics and the join that it feeds", async () => {
  await server.open(URI, PLAN);
  const hover = await server.hover(URI, positionOf(PLAN, "rowCount=20)"));
  expect(hover).toContain(`Feeds the right side of the sort-merge join on line ${JOIN.line + 1}`);
  expect(hover).toContain("20 rows");
});

test.each(["\n", "\r\n"])(
  "a fix applied twice leaves one comment and the same verdict, with %j line ends",
  async (end) => {
    let text = BARE.replaceAll("\n", end);
    const [before] = await server.open(URI, text);
    for (let round = 0; round < 2; round++) {
      const [first] = await server.actions(URI, positionOf(text, "SortMergeJoin"));
      expect(first.title).toBe("Broadcast customers (10.5 KiB): BROADCAST(customers), or its alias if it has one");
      text = applied(text, first);
      expect((await server.change(URI, text))[0].message).toBe(before.message);
    }
    expect(text.match(/-- proposed:/g)).toHaveLength(1);
    expect(text.replace(/^ *-- proposed:.*\r?\n(?=.*SortMergeJoin)/m, "")).toBe(BARE.replaceAll("\n", end));
  },
);

test("settings take effect without a reload", async () => {
  await server.open(URI, BARE);
  const after = (settings) => (void server.configure(settings), server.nextDiagnostics(URI));
  const [withSettings] = await after({
    sparkVersion: "3.3",
    sparkSettings: { "spark.sql.autoBroadcastJoinThreshold": "-1" },
  });
  expect(withSettings.code).toBe("broadcast-disabled");
  expect(withSettings.message).not.toContain("Spark 3.5");
  expect(await after({ disabledFindings: ["demoted-broadcast"] })).toEqual([]);

  await after({ maxBuildSize: "1m" });
  const titles = (await server.actions(URI, positionOf(BARE, "SortMergeJoin"))).map(({ title }) => title);
  expect(titles.filter((title) => title.includes("customers")).length).toBeGreaterThan(2);
  expect(titles.filter((title) => title.includes("orders"))).toEqual([]);
});

test("a wrong setting is reported", async () => {
  await server.open(URI, BARE);
  void server.configure({ maxBuildSize: "1 GiB" });
  await server.nextDiagnostics(URI);
  expect(server.received("window/showMessage")).toMatchObject([{ message: expect.stringContaining("maxBuildSize") }]);
});

test("a fix edits the .sql file beside the plan, as it is in the editor if it is open there", async () => {
  const folder = scratchFolder();
  const [planUri, sqlUri] = ["job.plan", "job.sql"].map((name) => pathToFileURL(join(folder, name)).href);
  const sql = "SELECT * FROM orders o JOIN customers c USING (customer_id) WHERE order_id < 30000 AND account_id < 20";
  writeFileSync(new URL(sqlUri), sql);
  await server.open(planUri, BARE);
  const firstFix = async () => (await server.actions(planUri, positionOf(BARE, "SortMergeJoin")))[0];

  const fromDisk = await firstFix();
  expect(fromDisk.edit.documentChanges[1].textDocument).toEqual({ uri: sqlUri, version: null });
  expect(applied(sql, fromDisk, 1)).toBe(sql.replace("SELECT", "SELECT /*+ BROADCAST(c) */"));

  const unsaved = `-- draft\n${sql.replace("customers c", "customers cu")}`;
  void server.open(sqlUri, unsaved, "sql");
  await server.nextDiagnostics(planUri);
  expect(applied(unsaved, await firstFix(), 1)).toBe(unsaved.replace("SELECT", "SELECT /*+ BROADCAST(cu) */"));
});

describe("a .sql file beside the plan", () => {
  const SQL = `-- café\n${PLAN.match(/SELECT[^;]*/)[0]}`;
  const HINTED = SQL.replace("SELECT", "SELECT /*+ BROADCAST(c) */");
  async function openBeside(bytes) {
    const folder = scratchFolder();
    const [planUri, sqlUri] = ["job.plan", "job.sql"].map((name) => pathToFileURL(join(folder, name)).href);
    writeFileSync(new URL(sqlUri), bytes);
    const diagnostics = await server.open(planUri, BARE);
    return { planUri, sqlUri, diagnostics, actions: () => server.actions(planUri, positionOf(BARE, "SortMergeJoin")) };
  }
  const NOT_UTF8 = expect.objectContaining({ code: "source-unused", message: expect.stringContaining("not UTF-8") });

  test.each(["latin1", "utf16le"] as const)("in %s gets a message and no edit", async (encoding) => {
    const { diagnostics, actions } = await openBeside(Buffer.from(SQL, encoding));
    expect(diagnostics).toContainEqual(NOT_UTF8);
    expect(JSON.stringify(await actions())).not.toContain("job.sql");
  });

  test("that the editor could not decode gets the same", async () => {
    const { planUri, sqlUri, actions } = await openBeside(SQL);
    void server.open(sqlUri, SQL.replace("é", "\uFFFD"), "sql");
    expect(await server.nextDiagnostics(planUri)).toContainEqual(NOT_UTF8);
    expect(JSON.stringify(await actions())).not.toContain("job.sql");
  });

  test("has its columns counted from after a byte order mark", async () => {
    const { actions } = await openBeside(`\uFEFF${SQL.replace(/.*\n/, "")}`);
    expect((await actions())[0].edit.documentChanges[1].edits[0].range.start).toEqual({ line: 0, character: 6 });
  });

  test("is edited by a client that can show the edit, and a reason is an action there", async () => {
    server.stop();
    server = await startServer({ initializationOptions: { hasClientCommands: true, hasFixCommands: true } });
    const [fix] = await (await openBeside(SQL)).actions();
    expect([fix.title, fix.edit]).toEqual([expect.stringContaining("(edits job.sql:2)"), undefined]);
    expect(applied(SQL, fix.command.arguments[0], 1)).toBe(HINTED);

    const actions = await (await openBeside(`${SQL};\n${SQL}`)).actions();
    expect(actions.filter(({ title, disabled }) => disabled || title.startsWith("No edit"))).toMatchObject([
      { title: expect.stringContaining("no single join"), command: { command: "joinsight.tell" } },
    ]);
  });
});

test("the old side of a diff is not a plan", async () => {
  void server.open("git:/jobs/job.sql?%7B%22ref%22%3A%22~%22%7D", "SELECT 1", "sql");
  void server.open("git:/jobs/job.plan?%7B%22ref%22%3A%22~%22%7D", PLAN);
  await server.open(URI, PLAN);
  expect(server.received("textDocument/publishDiagnostics").map(({ uri }) => uri)).toEqual([URI]);
});

test("the menu starts with the advice, and has one way to copy a hint and one setting", async () => {
  const text = PLAN.slice(PLAN.indexOf("== Physical"));
  await server.open(URI, text);
  const actions = await server.actions(URI, positionOf(text, "SortMergeJoin"));
  expect(actions.map(({ title }) => title)).toEqual([
    expect.stringMatching(/^Broadcast customers/),
    expect.stringMatching(/^Keep the sort-merge/),
    expect.stringMatching(/^Use a shuffled hash join that builds customers/),
    'Copy .hint("broadcast") for customers',
    "What if spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin=0",
    expect.stringMatching(/^Copy the capture snippet/),
  ]);
  expect(actions[3].command.arguments[0]).toBe('.hint("broadcast")');
});

test("an advised setting heads the menu", async () => {
  const text = fixture("causes/too-few-partitions.plan");
  await server.open(URI, text);
  const [first] = await server.actions(URI, positionOf(text, "SortMergeJoin", text.indexOf("== Physical")));
  expect(first.command.arguments[0]).toMatch(/^SET spark.sql.shuffle.partitions=\d+;$/);
});

test("a burst of edits is analysed once, and only its last state is published", async () => {
  await server.open(URI, PLAN);
  const edits = Array.from({ length: 20 }, (_, index) => server.change(URI, "\n".repeat(index + 1) + PLAN));
  expect((await edits.at(-1))[0].range.start.line).toBe(JOIN.line + 20);
  for (let round = 0; round < 3; round++) await server.hover(URI, JOIN);
  expect(server.analyses()).toBe(2);
  expect(server.received("textDocument/publishDiagnostics").map(({ version }) => version)).toEqual([1, 21]);
});

test("a plan on one escaped line gets its hover, and Format Document unwraps it", async () => {
  const pasted = `-- spark 3.5.3\n${JSON.stringify(BARE)}`;
  const [{ range }] = await server.open(URI, pasted);
  expect(textIn(pasted, range)).toBe("SortMergeJoin");
  expect(await server.hover(URI, range.start)).toContain("NO_BROADCAST_HASH");
  const format = () => server.request("formatting", URI, { options: { tabSize: 2, insertSpaces: true } });
  expect(edited(pasted, await format())).toBe(`-- spark 3.5.3\n${BARE}`);
  await server.change(URI, PLAN);
  expect(await format()).toEqual([]);
});

test("the server refuses a file past the limit and lives on", async () => {
  expect(await server.open(URI, "x".repeat(33 * 2 ** 20))).toMatchObject([{ code: "limit-exceeded" }]);
  expect(await server.change(URI, PLAN)).toHaveLength(1);
});

test("a plan change log shows the hints that Spark really added, on both halves", async () => {
  const log = fixture("plan-change-log-3.5.3.plan");
  const diagnostics = await server.open(URI, log);
  expect(diagnostics.map(({ code, range }) => [code, textIn(log, range)])).toEqual([
    ["logged-hint", "Join"],
    ["logged-hint", "Join"],
  ]);
  const hover = await server.hover(URI, diagnostics[0].range.start);
  expect(hover).toContain("| shuffle stage | 0 | 1 |");
  expect(hover).toContain("| hint added | `NO_BROADCAST_HASH` (certain) | none |");
  expect(await server.hover(URI, positionOf(log, "Join Inner"))).toBe(hover);
});

test("only an undecided join offers the capture snippet", async () => {
  const offersCapture = async (text) => {
    await server.open(URI, text);
    return (await server.actions(URI, positionOf(text, "Join "))).some(
      ({ command }) => command?.command === "joinsight.copyCaptureSnippet",
    );
  };
  expect(await offersCapture(BARE)).toBe(true);
  await server.close(URI);
  expect(await offersCapture(example("shuffle-hash"))).toBe(false);
});
