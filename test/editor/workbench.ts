// What a user does in the workbench, with a real mouse and keyboard.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";

export const SLOW = { timeout: 45_000, interval: 250 };

/** Opens a file with the cursor inside the first `needle`. */
export async function openPlan(editor, name, text, needle) {
  const path = join(editor.folder, name);
  writeFileSync(path, text);
  const above = text.slice(0, text.indexOf(needle)).split("\n");
  const page = await editor.newPage();
  await page.goto(
    editor.url([
      ["openFile", editor.remote(`${path}:${above.length}:${above.at(-1).length + 4}`)],
      ["gotoLineMode", "true"],
    ]),
  );
  await page.locator(".view-line").first().waitFor();
  return page;
}

export async function runCommand(page, title) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(`>${title}`);
  await page.locator(".quick-input-list .monaco-list-row.focused", { hasText: title }).waitFor();
  await page.keyboard.press("Enter");
}

/** The editor shows before the server is up, so the mouse comes back until the hover does. */
export async function hoverAtCursor(page, expected, within = page) {
  const hover = page.locator(".monaco-resizable-hover .monaco-hover:visible");
  const point = async () => {
    await page.mouse.move(5, 5);
    const { x, y, height } = await within.locator(".cursors-layer .cursor").first().boundingBox();
    await page.mouse.move(x + 2, y + height / 2, { steps: 4 });
    await page.waitForTimeout(900);
    return (await hover.allInnerTexts()).join();
  };
  await expect.poll(point, SLOW).toContain(expected);
  return hover;
}

/** The editor drops the request when a provider registers or a diagnostic arrives, so the key is pressed until it opens. */
export async function openQuickFixes(page, first) {
  const focused = page.locator(".action-widget .monaco-list-row.action.focused");
  const press = async () => {
    if ((await focused.count()) === 0) await page.keyboard.press("Control+.");
    await page.waitForTimeout(1500);
    return (await focused.allInnerTexts()).join();
  };
  await expect.poll(press, SLOW).toContain(first);
}

export const editorText = async (page) =>
  (await page.locator(".editor-instance .view-lines").first().innerText()).replaceAll("\u00A0", " ");

export async function screenshot(page, name) {
  mkdirSync("test/output", { recursive: true });
  await page.screenshot({ path: `test/output/${name}.png` });
}

export const pictureIn = (page) => page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");

export const cursorLine = async (page) =>
  Number(await page.locator(".editor-instance .line-numbers.active-line-number").first().innerText());
