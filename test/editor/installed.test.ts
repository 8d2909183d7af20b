// The packaged extension, installed in code-server, in a workspace that is not trusted.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { EVENT_LOG } from "../support/event-log";
import { twoTablePlan } from "../support/analysis";
import { HINTED_JOIN, HOT_JOIN, HOT_LINE, JOB, LOG, otherJob } from "../support/hot-key-job";
import { positionOf } from "../support/lsp";
import { example } from "../support/recorded";
import { startCodeServer } from "./code-server";
import {
  cursorLine,
  editorText,
  hoverAtCursor,
  openPlan,
  openQuickFixes,
  pictureIn,
  runCommand,
  screenshot,
  SLOW,
} from "./workbench";

let editor;
beforeAll(
  async () =>
    (editor = await startCodeServer({
      vsix: "joinsight.vsix",
      isTrusted: false,
      settings: { "workbench.colorTheme": "Default Dark Modern" },
    })),
);
afterAll(() => editor?.stop());

test("a Spark 3.5.3 plan shows its diagnostic, hover and quick fix", async () => {
  const page = await openPlan(editor, "nightly.plan", example("no-broadcast-hash"), "SortMergeJoin");
  await page.locator(".squiggly-info").waitFor();
  expect(await page.locator(".statusbar").innerText()).toContain("Restricted Mode");
  await runCommand(page, "View: Close Primary Side Bar");
  const hover = await hoverAtCursor(page, "Sort-merge join");
  await screenshot(page, "hover-on-name");
  expect(await hover.innerText()).toMatch(/NO_BROADCAST_HASH \(certain with default settings\)[^]*BROADCAST\(c\)/);

  // Off the name there is no diagnostic above the hover, so more of it shows.
  await page.keyboard.press("Escape");
  await page.keyboard.press("Home");
  await hoverAtCursor(page, "Sort-merge join");
  await screenshot(page, "hover");

  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+.");
  await page.locator(".action-widget .monaco-list-row.action", { hasText: "Broadcast customers (10.5 KiB)" }).waitFor();
  await screenshot(page, "quick-fix");
  await page.keyboard.press("Enter");
  await expect.poll(() => editorText(page), SLOW).toContain("-- proposed: /*+ BROADCAST(c) */");
  expect(await editorText(page)).toContain("SELECT /*+ BROADCAST(c) */ count");
  await page.keyboard.press("Control+z");
  await expect.poll(() => editorText(page), SLOW).not.toContain("BROADCAST(c)");
  await page.close();
});

test("a fix in a .sql file shows itself, is not saved, and can be undone", async () => {
  const [query, plan] = example("no-broadcast-hash").split(/(?=== Physical)/);
  const path = join(editor.folder, "job.sql");
  writeFileSync(path, query);
  const page = await openPlan(editor, "job.plan", plan, "SortMergeJoin");
  await page.locator(".codelens-decoration a", { hasText: "Go to job.sql:5" }).waitFor();
  await openQuickFixes(page, "(edits job.sql:3)");
  await page.keyboard.press("Enter");
  const hinted = page.locator(".view-line", { hasText: /^SELECT.*BROADCAST\(c\)/ });
  await hinted.waitFor();
  await page.locator(".tab.dirty", { hasText: "job.sql" }).waitFor();
  await screenshot(page, "source-edit");
  expect(readFileSync(path, "utf8")).toBe(query);
  await page.keyboard.press("Control+z");
  await hinted.waitFor({ state: "detached" });
  await page.locator(".view-line", { hasText: "proposed:" }).waitFor({ state: "detached" });
  await page.close();
});

test("Open Spark Event Log lists the queries and opens the chosen one", async () => {
  writeFileSync(join(editor.folder, "app-1"), EVENT_LOG);
  const page = await openPlan(editor, "other.plan", example("shuffle-hash"), "HashJoin");
  await page.locator(".squiggly-info").waitFor();
  await runCommand(page, "Joinsight: Open Spark Event Log");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "app-1" }).click();
  const slowest = page.locator(".quick-input-list .monaco-list-row", { hasText: "3: slow" });
  await slowest.waitFor();
  await screenshot(page, "event-log");
  await slowest.click();
  await expect.poll(() => editorText(page), SLOW).toContain("-- Query 3: slow");
  await page.close();
});

test("an event log leads to a warning on the line of Python, where the fix is applied and undone", async () => {
  const path = join(editor.folder, "etl", "revenue.py");
  mkdirSync(join(editor.folder, "etl"));
  writeFileSync(path, JOB);
  copyFileSync(LOG, join(editor.folder, "nightly.zstd"));
  const page = await openPlan(editor, "returns.py", otherJob(1), "join(");
  const row = (hasText) => page.locator(".quick-input-list .monaco-list-row", { hasText });
  const lens = (hasText) => page.locator(".codelens-decoration a", { hasText });
  await runCommand(page, "View: Close Primary Side Bar");
  await runCommand(page, "Joinsight: Open Spark Event Log");
  await row("nightly.zstd").click();
  await row("5 joins").click();
  await lens("Find the code").waitFor();
  await screenshot(page, "code-1-plan");
  await lens("Find the code").click();

  const code = page.locator(".monaco-editor[data-uri$='revenue.py']");
  const codeText = async () => (await code.locator(".view-lines").first().innerText()).replaceAll("\u00A0", " ");
  const top = async (locator) => (await locator.boundingBox())?.y;
  const [warning, hotLine] = [code.locator(".squiggly-warning"), code.locator(".view-line", { hasText: "seller_id" })];
  await warning.waitFor();
  await lens(/^sort-merge · 200k → 200k rows/)
    .last()
    .waitFor();
  await expect.poll(async () => Math.abs((await top(warning)) - (await top(hotLine))), SLOW).toBeLessThan(2);
  expect(await code.locator(".active-line-number").innerText()).toBe(String(HOT_LINE));
  await screenshot(page, "code-2-lenses");
  await page.keyboard.press("ArrowLeft");
  await hoverAtCursor(page, "Sort-merge join", code);
  await screenshot(page, "code-3-hover");

  await page.keyboard.press("Escape");
  await openQuickFixes(page, "Broadcast sellers");
  await screenshot(page, "code-4-fix");
  await page.keyboard.press("Enter");
  await expect.poll(codeText, SLOW).toContain(HINTED_JOIN);
  await page.locator(".tab.dirty", { hasText: "revenue.py" }).waitFor();
  await page.keyboard.press("Control+z");
  await expect.poll(codeText, SLOW).toContain(HOT_JOIN);
  expect(readFileSync(path, "utf8")).toBe(JOB);

  await lens(/^broadcast hash/)
    .first()
    .click();
  await page.locator(".monaco-editor.focused[data-uri^='untitled']").waitFor();
  await runCommand(page, "Joinsight: Link to Source");
  await row(/revenue\.py.*5 of 5 joins/).waitFor();
  await screenshot(page, "code-5-link");
  await page.keyboard.press("Escape");
  await runCommand(page, "View: Revert and Close Editor");
  await warning.waitFor({ state: "detached" });
  await expect.poll(() => lens("rows").count(), SLOW).toBe(0);
  await page.close();
});

test("the picture and the text follow each other, by mouse and keyboard", async () => {
  const plan = example("four-tables");
  const page = await openPlan(editor, "four.plan", plan, "== Physical");
  await runCommand(page, "View: Close Primary Side Bar");
  await page.locator(".codelens-decoration a", { hasText: "3 joins" }).click();
  const picture = pictureIn(page);
  const selected = picture.locator(".card[aria-selected]");
  const lineIn = async (row) => Number(await row.locator("td").last().innerText());

  // The worst join is selected at first.
  const rows = picture.locator(".joins tbody tr");
  await expect.poll(() => selected.innerText(), SLOW).toContain("NO_BROADCAST_HASH");
  await screenshot(page, "picture");
  await picture.getByLabel("Graph only").check();
  await picture.locator(".card.join", { hasText: "full outer" }).click();
  const top = positionOf(plan, "Join ", plan.indexOf("Final Plan")).line + 1;
  await expect.poll(() => cursorLine(page), SLOW).toBe(top);
  await page.keyboard.press("ArrowDown");
  await expect.poll(() => cursorLine(page), SLOW).toBeGreaterThan(top);

  await picture.getByLabel("Graph only").uncheck();
  await picture.getByRole("button", { name: "Line" }).click();
  expect(await lineIn(rows.first())).toBe(top);
  await rows.last().dblclick();
  await expect.poll(() => cursorLine(page), SLOW).toBe(await lineIn(rows.last()));

  // A double click left the focus in the text, where the join's left input is on the next line.
  await page.locator(".monaco-editor.focused").waitFor();
  await page.keyboard.press("ArrowDown");
  await expect.poll(() => selected.innerText(), SLOW).toContain("Shuffle stage 0");

  await picture.getByLabel("All operators").check();
  await picture.locator(".card", { hasText: "Filter" }).first().waitFor();
  await page.close();
});

test("the picture applies a fix, follows edits, and shows a name as text", async () => {
  const name = "<img/src=x>";
  const page = await openPlan(editor, "odd.plan", twoTablePlan({ tables: [name, "customers"] }), "SortMergeJoin");
  await page.locator(".squiggly-info").waitFor();
  await runCommand(page, "Joinsight: Show Plan");
  const picture = pictureIn(page);
  await picture.locator(".card.scan", { hasText: name }).waitFor();
  expect(await picture.locator("img").count()).toBe(0);

  await picture.getByRole("button", { name: /^Broadcast customers/ }).click();
  await expect.poll(() => editorText(page), SLOW).toContain("-- proposed: /*+ BROADCAST(customers) */");
  await page.locator(".view-line").first().click();
  await page.keyboard.press("Control+Home");
  await page.keyboard.insertText("SET spark.sql.autoBroadcastJoinThreshold=-1;\n");
  await picture.locator(".card.join", { hasText: "Broadcast threshold is off" }).waitFor();
  await page.close();
});

test("the walkthrough opens an example", async () => {
  const page = await openPlan(editor, "any.plan", twoTablePlan(), "SortMergeJoin");
  await page.locator(".squiggly-info").waitFor();
  await runCommand(page, "Welcome: Open Walkthrough");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "Joinsight" }).click();
  await page.locator(".monaco-button", { hasText: "Open an Example" }).click();
  await page.locator(".codelens-decoration a", { hasText: "3 joins" }).waitFor();
  await page.close();
});

test("the package holds only what runs, in under 1 MB", () => {
  const files = execFileSync("npx", ["vsce", "ls", "--no-dependencies"], { encoding: "utf8" });
  expect(files).toContain("dist/picture.js");
  expect(files).not.toMatch(/\.ts$|\.map$|node_modules|^test\/|cli\.js/m);
  expect(statSync("joinsight.vsix").size).toBeLessThan(1e6);
});
