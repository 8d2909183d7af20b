import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { codesIn, diagnosticsIn, findingsIn, joinsIn, reportedIn, twoTablePlan } from "../../test/support/analysis";
import { example, fixture } from "../../test/support/recorded";
import { SCENARIOS } from "../../test/support/scenarios";
import { analyze } from "../src/report/analysis";
import { explainJoin } from "../src/present/explain/join";
import { toMarkdown } from "../src/present/explain/render";
import { HEADLINES } from "../src/present/findings/headlines";
import { actionsFor } from "../src/present/actions";
import { UNBOUNDED } from "../src/read/plan/statistics";
import { applyEdits } from "../src/text/span";

const hoverOn = (text) => toMarkdown(explainJoin(reportedIn(text)[0]));

test.each(SCENARIOS.map((scenario) => [scenario.name, scenario]))(
  "the plan that Spark printed for %s gives that finding",
  (name, { code, says }) => {
    expect(findingsIn(fixture(`findings/${name}.plan`))).toContainEqual(
      expect.objectContaining({ code, text: expect.stringContaining(says) }),
    );
  },
);

test("every code has an entry in the manual and can be switched off", () => {
  const codes = Object.keys(HEADLINES).sort();
  const entries = readFileSync("docs/findings.md", "utf8").match(/(?<=^### ).*/gm);
  const setting = JSON.parse(readFileSync("package.json", "utf8")).contributes.configuration.properties[
    "joinsight.disabledFindings"
  ];
  expect(entries.sort()).toEqual(codes);
  expect(setting.items.enum.sort()).toEqual(codes);
});

test.each([
  fixture("q64.formatted.plan"),
  fixture("adaptive.formatted.plan"),
  example("four-tables"),
  example("shuffle-hash"),
])("a healthy plan shows no warning (%#)", (text) => {
  expect(diagnosticsIn(text).filter(({ severity }) => severity === "warning")).toEqual([]);
});

test("0 B for millions of rows is reported, and bounds no partition", () => {
  const text = twoTablePlan({
    join: "BroadcastHashJoin [id#1], [id#2], Inner, BuildRight, false",
    right: "0.0 B, rowCount=4.00E+7",
  });
  expect(codesIn(text)).toContain("impossible-statistics");
  expect(joinsIn(text)[0].right.stage.largest).toEqual(UNBOUNDED);
});

test("a broadcast is weighed against 8 GiB", () => {
  const broadcasting = (size) =>
    codesIn(
      `SET spark.sql.autoBroadcastJoinThreshold=8g;\n` +
        twoTablePlan({
          join: "BroadcastHashJoin [id#1], [id#2], Inner, BuildRight, false",
          left: "90.0 GiB",
          right: size,
        }),
    );
  expect(broadcasting("6.5 GiB")).toContain("large-broadcast");
  expect(broadcasting("300.0 MiB")).not.toContain("large-broadcast");
});

test("a higher threshold is not advised for a side that would be demoted", () => {
  const big = (rows) =>
    hoverOn(twoTablePlan({ left: "40.0 GiB, rowCount=1.00E+9", right: `15.3 MiB, rowCount=${rows}` }));
  expect(big("3.00E+4")).toMatch(/5.3 MiB over[^]*SET spark.sql.adaptive.autoBroadcastJoinThreshold=16m;/);
  expect(big("20")).not.toContain("SET ");
});

test("the hover says what AQE changed", () => {
  expect(hoverOn(fixture("findings/join-choice.plan"))).toContain("AQE changed it from a sort-merge join.");
  expect(hoverOn(fixture("findings/larger-side-built.plan"))).not.toContain("finishes first");
});

test("4.x shows a removed join too", () =>
  expect(codesIn(fixture("emptied-4.1.2.plan"))).toEqual(["join-removed", "join-removed"]));

test("a quick fix inserts the what-if line, and the join shows its outcome", () => {
  const text = example("no-broadcast-hash");
  const analysis = analyze(text);
  const action = actionsFor(analysis, analysis.report.plans[0].joins[0]).find(({ title }) =>
    title.startsWith("What if"),
  );
  expect(hoverOn(applyEdits(text, action.files[0].edits))).toContain(
    "**What if** `nonEmptyPartitionRatioForBroadcastJoin=0`: a broadcast hash join (builds right).",
  );
});

test("a what-if that leaves a join as it is says nothing there", () => {
  expect(
    hoverOn(`-- what if spark.sql.adaptive.autoBroadcastJoinThreshold=1m\n${example("no-broadcast-hash")}`),
  ).not.toContain("What if");
});

test("a what-if on the static threshold says that the first plan may change unseen", () => {
  expect(hoverOn(`-- what if spark.sql.autoBroadcastJoinThreshold=1g\n${example("no-broadcast-hash")}`)).toContain(
    "from estimates that this file does not show",
  );
});

test("a sort-merge join of two small sides with many rows gets each possible cause, and the hint", () => {
  const text = twoTablePlan({ left: "890.6 KiB, rowCount=6.00E+3", right: "35.6 KiB, rowCount=240" });
  const [reason] = findingsIn(text);
  expect(reason).toMatchObject({ code: "unexplained-join", remedies: [{ hint: "BROADCAST", side: "right" }] });
  expect(reason.text).toMatch(/small enough to broadcast \(35.6 KiB.*may have demoted.*threshold \(such as -1\)/);
});
