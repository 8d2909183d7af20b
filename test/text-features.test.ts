// What the server shows in the text, over real LSP.
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { twoTablePlan } from "./support/analysis";
import { loggedPlan } from "./support/hot-key-job";
import { edited, positionOf, startServer, textIn } from "./support/lsp";
import { example, fixture } from "./support/recorded";

const URI = "untitled:plan";
const PLAN = example("no-broadcast-hash");
const Q64 = fixture("q64.formatted.plan");
const EVERYWHERE = { range: { start: { line: 0, character: 0 }, end: { line: 1e6, character: 0 } } };

let server;
beforeEach(async () => (server = await startServer()));
afterEach(() => server.stop());

async function ask(text, method, params) {
  await server.open(URI, text);
  return server.request(method, URI, params);
}
const lineOf = (text, line) => text.split("\n")[line];

describe("inlay hints", () => {
  test("stand at the end of the line of the join that ran, with their assumptions", async () => {
    const [hint, ...rest] = await ask(PLAN, "inlayHint", EVERYWHERE);
    expect(rest).toEqual([]);
    expect(hint).toMatchObject({
      position: positionOf(PLAN, "\n", PLAN.indexOf("SortMergeJoin")),
      label: "Small side demoted · right: NO_BROADCAST_HASH",
    });
    expect(hint.tooltip.value).toContain("Assumes default settings");
  });

  test("mark only what deserves a look, and no finding that is switched off", async () => {
    const labels = async (text) => (await ask(text, "inlayHint", EVERYWHERE)).map(({ label }) => label);
    // Of its five joins, two more have advice, and the two broadcasts are healthy.
    const advised = expect.stringMatching(/^Over the broadcast threshold/);
    expect(await labels(await loggedPlan())).toEqual([
      expect.stringMatching(/^⚠ Hot key · \d+% of task time$/),
      advised,
      advised,
    ]);
    await server.configure({ disabledFindings: ["demoted-broadcast"] });
    expect(await labels(PLAN)).toEqual([]);
  });

  test("say what is only likely, and what a what-if line gives", async () => {
    const text = twoTablePlan({ right: "10.5 KiB, rowCount=2.00E+3" });
    expect((await ask(text, "inlayHint", EVERYWHERE))[0].label).toMatch(/likely/i);
    const whatIf = `-- what if spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin=0\n${PLAN}`;
    expect((await ask(whatIf, "inlayHint", EVERYWHERE))[1].label).toBe("→ what if: broadcast hash join (builds right)");
  });

  test("wait for a burst of edits to end", async () => {
    await server.open(URI, PLAN);
    const answers = [1, 2, 3, 4].map((count) => {
      void server.change(URI, "\n".repeat(count) + PLAN);
      return server.request("inlayHint", URI, EVERYWHERE);
    });
    expect((await Promise.all(answers)).at(-1)[0].position.line).toBe(positionOf(PLAN, "SortMergeJoin").line + 4);
    expect(server.analyses()).toBe(2);
  });
});

test("the outline has plans, sections and joins named by their tables", async () => {
  const names = (symbols) =>
    symbols.flatMap(({ name, children }) => (children.length ? [name, names(children)] : [name]));
  const symbols = await ask(PLAN + twoTablePlan({ tables: ["a", "b"] }), "documentSymbol");
  expect(names(symbols)).toEqual([
    "Plan 1",
    [
      "Physical Plan",
      ["Final Plan", ["orders ⋈ customers"], "Initial Plan", ["orders ⋈ customers"], "Operator details"],
    ],
    "Plan 2",
    ["Physical Plan", ["Final Plan", ["a ⋈ b"]]],
  ]);
});

test("sections and subtrees fold, and a plan on one line does not", async () => {
  const folds = await ask(PLAN, "foldingRange");
  const endOf = (needle) => folds.find(({ startLine }) => startLine === positionOf(PLAN, needle).line).endLine;
  const initial = positionOf(PLAN, "Initial Plan").line;
  expect([endOf("Final Plan"), endOf("SortMergeJoin")]).toEqual([initial - 1, initial - 1]);
  expect(lineOf(PLAN, endOf(":- * Sort"))).toContain("default.orders");
  expect(await ask(JSON.stringify(PLAN), "foldingRange")).toEqual([]);
});

describe("go to definition", () => {
  async function targets(text, needle, from = 0, shift = 1) {
    const { line, character } = positionOf(text, needle, from);
    const found = await ask(text, "definition", { position: { line, character: character + shift } });
    return found.map(({ range }) => ({
      name: textIn(text, range),
      line: lineOf(text, range.start.line),
      at: range.start.line,
    }));
  }

  test("leads from a tree line to its details and back", async () => {
    const [entry] = await targets(PLAN, "SortMergeJoin");
    expect(entry.line).toMatch(/^\(\d+\) SortMergeJoin/);
    expect(await targets(PLAN, entry.line)).toMatchObject([
      { name: "SortMergeJoin", at: positionOf(PLAN, "SortMergeJoin").line },
    ]);
    expect(await targets(PLAN, "(1) Scan")).toHaveLength(2);
  });

  test("leads from a reused exchange to its source, and from its number to its details", async () => {
    const [, own, source] = /^\((\d+)\) ReusedExchange \[Reuses operator id: (\d+)/m.exec(Q64);
    const onTree = `ReusedExchange (${own})`;
    expect((await targets(Q64, onTree))[0].line).toMatch(new RegExp(`- \\w*Exchange \\(${source}\\)`));
    expect((await targets(Q64, onTree, 0, onTree.length - 2))[0].line).toContain(`(${own}) ReusedExchange`);
  });

  const COLUMNS = `== Physical Plan ==
Project [total#7, rank#9, lost#5]
+- Filter (isnotnull(lost#5) AND (rank#9 = 1))
   +- Window [rank(total#7) windowspecdefinition(id#1) AS rank#9], [id#1]
      +- Generate explode(tags#2), [id#1], false, [tag#12]
         +- Project [id#1, tags#2, (id#1 * 2) AS total#7]
            +- FileScan parquet default.t[id#1,tags#2,... 3 more fields] Batched: true
`;
  test.each([
    ["total#7", "(id#1 * 2) AS total#7"],
    ["rank#9", "Window"],
    ["id#1", "FileScan"],
    ["tag#12", "Generate"],
  ])("leads from %s to where it is made", async (column, maker) => {
    expect(await targets(COLUMNS, column)).toMatchObject([{ name: column, line: expect.stringContaining(maker) }]);
  });

  test("leads nowhere from a column that Spark cut from its scan", async () => {
    expect(await targets(COLUMNS, "lost#5")).toEqual([]);
  });

  test("leads from a join key to its scan's details", async () => {
    const [{ at }] = await targets(PLAN, "customer_id#", PLAN.indexOf("Right keys"));
    expect(lineOf(PLAN, at - 1)).toMatch(/Scan .*customers/);
  });
});

describe("completion", () => {
  async function completed(line) {
    const text = `${line}\n${PLAN}`;
    const items = await ask(text, "completion", { position: { line: 0, character: line.length } });
    return items.map(({ textEdit }) => lineOf(edited(text, [textEdit]), 0));
  }

  test.each([
    ["-- wh", "-- what if "],
    ["SET spark.sql.auto", "SET spark.sql.autoBroadcastJoinThreshold="],
    ["-- what if ", "-- what if spark.sql.join.preferSortMergeJoin="],
    ["-- SET spark.sql.join.preferSortMergeJoin=", "-- SET spark.sql.join.preferSortMergeJoin=false"],
    ["-- stage ", "-- stage 1: "],
    ["-- stage 1: rowCount=20 non", "-- stage 1: rowCount=20 nonEmptyPartitions="],
  ])("turns %j into %j", async (typed, line) => expect(await completed(typed)).toContain(line));

  test.each(["SELECT a", "  ", "-- my own words ", "-- stage 1: is slow ", "-- stage 1: rowCount="])(
    "stays out of %j",
    async (typed) => expect(await completed(typed)).toEqual([]),
  );

  test("does not open by itself when a comment is begun", async () => {
    const context = { triggerKind: 2, triggerCharacter: " " };
    expect(await ask(`-- \n${PLAN}`, "completion", { position: { line: 0, character: 3 }, context })).toEqual([]);
  });
});

test.each([
  ["SET spark.sql.autoBroadcastJoinThreshold=-1;", "by default `10m`"],
  ['spark.conf.set("spark.sql.shuffle.partitions", 8)', "by default `200`"],
  ["-- what if spark.sql.shuffle.partitions=8", "what it would become"],
  ["-- stage 1: nonEmptyPartitions=12", "How many partitions hold data"],
  ["-- spark 3.5.3", "The Spark version"],
])("the hover on %j explains it", async (line, says) => {
  await server.open(URI, `${line}\n${PLAN}`);
  expect(await server.hover(URI, { line: 0, character: line.length - 8 })).toContain(says);
});

test("lenses above each plan lead to its worst join and to its picture, and so does its entry in the outline", async () => {
  const text = example("before-the-run") + fixture("findings/skew-not-split.plan");
  const lenses = await ask(text, "codeLens");
  expect(lenses.map(({ range }) => lineOf(text, range.start.line))).toEqual(Array(3).fill("== Physical Plan =="));
  expect(lenses.map(({ command }) => command)).toMatchObject([
    { title: "$(type-hierarchy-sub)\u00A01 join", command: "joinsight.showPlan", arguments: [URI, 0] },
    { title: "⚠ Skew not split: customers ⋈ orders" },
    { title: "$(type-hierarchy-sub)\u00A01 join, 1 warning", command: "joinsight.showPlan", arguments: [URI, 1] },
  ]);
  const [, { selectionRange }] = await server.request("documentSymbol", URI);
  expect(textIn(text, selectionRange)).toBe("SortMergeJoin");
});

test("a block of recorded settings folds as imports do, and a few typed ones do not", async () => {
  const importsIn = async (text) => (await ask(text, "foldingRange")).filter(({ kind }) => kind === "imports");
  const text = await loggedPlan();
  const settings = text.split("\n").flatMap((line, at) => (line.startsWith("SET ") ? at : []));
  expect((await importsIn(text))[0]).toMatchObject({ startLine: settings[0], endLine: settings.at(-1) });
  expect(await importsIn(`SET a=1;\nSET b=2;\n${PLAN}`)).toEqual([]);
});
