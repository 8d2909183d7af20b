import { mkdirSync, writeFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { findingsIn } from "../support/analysis";
import { SCENARIOS } from "../support/scenarios";
import { BASE_CONF, planFile, sparkVersion, startSpark } from "./session";

let spark;
beforeAll(async () => (spark = await startSpark()));
afterAll(() => spark?.stop());

const producible = SCENARIOS.filter(({ since = "" }) => since <= sparkVersion());

test.each(producible.map((scenario) => [scenario.name, scenario]))("%s", async (name, scenario) => {
  const { newer } = scenario;
  const query = {
    ...scenario,
    conf: { ...BASE_CONF, ...scenario.conf, ...(newer?.since <= sparkVersion() && newer.conf) },
  };
  const run = await spark.run(query);
  const text = scenario.withoutQuery ? run.text : planFile(query, run);
  if (process.env.RECORD && (scenario.since || sparkVersion() < "4")) {
    mkdirSync("test/fixtures/findings", { recursive: true });
    writeFileSync(`test/fixtures/findings/${name}.plan`, text);
  }
  if (scenario.runs) expect(run.joins[0].strategy).toBe(scenario.runs);
  expect(findingsIn(text)).toContainEqual(
    expect.objectContaining({ code: scenario.code, text: expect.stringContaining(scenario.says) }),
  );
});
