import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { captured, fixture, RECORDED } from "../../test/support/recorded";
import { analyze, DEFAULT_OPTIONS, diagnosticsOf, pictureOf, planSummary } from "../src/api";
import { explainOperator } from "../src/present/explain/operator";

const TEXTS = [
  ...readdirSync("test/fixtures/findings").map((name) => fixture(`findings/${name}`)),
  ...["cached-3.5.3", "cost-3.5.3", "plan-change-log-3.5.3", "q64.formatted"].map((name) => fixture(`${name}.plan`)),
  ...RECORDED.slice(0, 20).map(captured),
];

const viewsOf = (report) => ({
  diagnostics: diagnosticsOf(report),
  picture: pictureOf(report, { plan: 0, withPlumbing: true }),
  hovers: report.plans.map((plan) => plan.operators.map((operator) => explainOperator(plan, operator))),
});

test("the report survives JSON whole, and its views need nothing else", () => {
  for (const text of TEXTS) {
    const { report } = analyze(text);
    const copy = JSON.parse(JSON.stringify(report));
    expect(copy).toEqual(report);
    expect(viewsOf(copy)).toEqual(viewsOf(report));
  }
});

test("a disabled finding leaves the diagnostics and the summary, and stays in the hover", () => {
  const text = fixture("findings/hint-wrong-side.plan");
  const { report } = analyze(text, { ...DEFAULT_OPTIONS, disabledFindings: new Set(["hint-wrong-side"]) });
  const [plan] = report.plans;
  expect(planSummary(analyze(text).report.plans[0])).toContain("1 warning");
  expect(planSummary(plan)).not.toContain("warning");
  expect(diagnosticsOf(report).map(({ code }) => code)).not.toContain("hint-wrong-side");
  expect(explainOperator(plan, plan.operators[plan.joins[0].operator]).closing.join()).toContain("Spark ignored");
});
