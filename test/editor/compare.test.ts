// "Compare with…" in the packaged extension.
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { scratchFolder } from "../support/cli";
import { startCodeServer } from "./code-server";
import { editorText, openPlan, runCommand, screenshot, SLOW } from "./workbench";

const JOB = "test/fixtures/grown-lookup";

let editor;
beforeAll(async () => (editor = await startCodeServer({ vsix: "joinsight.vsix", isTrusted: false })));
afterAll(() => editor?.stop());

function imported(run) {
  const folder = scratchFolder();
  execFileSync(process.execPath, ["dist/cli.js", "import", `${JOB}/${run}.zstd`, "--out", folder]);
  return join(folder, readdirSync(folder)[0]);
}

test("lists the join that got worse first, and leads to both plans and to the code", async () => {
  copyFileSync(imported("before"), join(editor.folder, "monday.plan"));
  copyFileSync(`${JOB}/job.py.txt`, join(editor.folder, "job.py"));
  const page = await openPlan(
    editor,
    "tuesday.plan",
    `-- source job.py\n${readFileSync(imported("after"), "utf8")}`,
    "SortMergeJoin",
  );
  await page.locator(".codelens-decoration").or(page.locator(".squiggly-hint")).first().waitFor();
  await runCommand(page, "Joinsight: Compare with");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "monday.plan" }).click();

  const rows = page.locator(".part.panel .monaco-list-row");
  await expect.poll(() => rows.allInnerTexts(), SLOW).toHaveLength(10);
  expect(await rows.first().innerText()).toMatch(/⋈ stores[^]*Worse[^]*stores grew/);
  await screenshot(page, "comparison");

  const activeTab = () => page.locator(".tab.active").first().innerText();
  for (const [link, file, shown] of [
    ["Before:", "monday.plan", "BroadcastHashJoin"],
    ["After:", "tuesday.plan", "SortMergeJoin"],
    ["Code:", "job.py", "report.join("],
  ]) {
    await rows.filter({ hasText: link }).click();
    await expect.poll(activeTab, SLOW).toContain(file);
    await expect.poll(() => editorText(page), SLOW).toContain(shown);
  }
});
