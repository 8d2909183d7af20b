// The picture's page alone, in Chromium, with every operator shown.
import { analyze } from "../../server/src/report/analysis";
import { pictureOf } from "../../server/src/present/picture/picture";
import { launchChromium } from "../support/chromium";
import { fixture } from "../support/recorded";
import { asOnePlan } from "./grow";
import { median, ms, report } from "./measure";

const THEME =
  ":root { --vscode-editor-foreground: #222; --vscode-editor-background: #fff; --vscode-charts-blue: #06c; --vscode-font-family: sans-serif }";

/** Presses a key before each frame, and returns the time between frames. It runs in the page. */
async function frameTimes(keys) {
  const { document, KeyboardEvent, requestAnimationFrame } = globalThis;
  const times = [];
  for (let frame = 0; frame < 120; frame++) {
    const start = performance.now();
    document.querySelector(".graph").dispatchEvent(new KeyboardEvent("keydown", keys[frame % keys.length]));
    await new Promise(requestAnimationFrame);
    times.push(performance.now() - start);
  }
  return times;
}

const repeated = (count, ...presses) => presses.flatMap((press) => Array(count).fill(press));
const PAN = repeated(5, { key: "ArrowLeft", shiftKey: true }, { key: "ArrowRight", shiftKey: true });
const MOTIONS = { pan: PAN, zoom: repeated(10, { key: "-" }, { key: "+" }), "pan the whole": PAN };
/** Each motion starts unfolded, and the last from far enough to see everything. */
const SET_UP = { "pan the whole": repeated(12, { key: "-" }) };

export async function picture() {
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 900, height: 1000 } });
  await page.addScriptTag({ content: "acquireVsCodeApi = () => ({ postMessage() {}, setState() {} })" });
  await page.addStyleTag({ content: THEME });
  await page.addStyleTag({ path: "dist/picture.css" });
  await page.addScriptTag({ path: "dist/picture.js" });
  const idle = median(await page.evaluate(frameTimes, [{ key: "Shift" }]));

  const analysis = analyze(asOnePlan(fixture("q64.formatted.plan"), 12));
  const drawn = pictureOf(analysis.report, { plan: 0, withPlumbing: true });
  for (const [name, keys] of Object.entries(MOTIONS)) {
    for (const message of [
      { kind: "picture", file: null, picture: drawn, isNew: true },
      { kind: "selection", id: drawn.joins.rows[0].id },
    ])
      await page.evaluate((data) => globalThis.dispatchEvent(new MessageEvent("message", { data })), message);
    for (const { key } of [{ key: "u" }, ...(SET_UP[name] ?? [])]) await page.locator(".graph").press(key);
    const times = await page.evaluate(frameTimes, keys);
    const mean = times.reduce((sum, time) => sum + time) / times.length;
    report(
      `picture of ${drawn.cards.length} operators, ${name}: frame / idle frame`,
      mean / idle,
      { atMost: 2 },
      `${ms(mean)} / ${ms(idle)}`,
    );
  }
  await browser.close();
}
