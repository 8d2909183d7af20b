import { describe, expect, test } from "vitest";
import { diagnosticsIn, gist, joinsIn, reportedIn, twoTablePlan } from "../../test/support/analysis";
import { LOSSY, REVERSIBLE } from "../../test/support/pastes";
import { example, fixture, RECORDED } from "../../test/support/recorded";
import { analyze } from "../src/report/analysis";
import { locate } from "../src/present/navigate/locate";
import { hintFixes } from "../src/present/fixes";
import { cleanText } from "../src/edit/format";
import { unwrap } from "../src/read/paste/unwrap";
import { applyEdits } from "../src/text/span";

const SAMPLES = RECORDED.filter(({ name }, index) => index % 9 === 0 || /3.5.3.*(subquery|chain)/.test(name)).flatMap(
  ({ text }) => [text.simple, text.formatted],
);
const withoutBlanks = (text) => text.replaceAll("\r", "").replace(/ +$/gm, "").trim().replace(/\n+/g, "\n");

describe.each(Object.entries({ ...REVERSIBLE, ...LOSSY }))("%s", (name, paste) => {
  test("reads like the clean plan", () => {
    for (const clean of SAMPLES) expect(gist(paste(clean))).toEqual(gist(clean));
  });

  test("diagnostics, hovers and fixes land on the text as pasted", () => {
    const pasted = paste(SAMPLES[1]);
    const analysis = analyze(pasted);
    const [join] = analysis.report.plans[0].joins;
    const span = diagnosticsIn(pasted)[0].at;
    expect(pasted.slice(span.start, span.end).replace(/\n(> )?/, "")).toBe(join.name);
    expect(locate(analysis, span.start + 1).operator.id).toBe(join.operator);

    const once = applyEdits(pasted, hintFixes(analysis, join)[0].files[0].edits);
    expect(gist(once)).toEqual(gist(pasted));
    const again = analyze(once);
    expect(applyEdits(once, hintFixes(again, again.report.plans[0].joins[0])[0].files[0].edits)).toBe(once);
  });

  test("formats to a plan that needs no unwrapping", () => {
    for (const clean of SAMPLES.slice(0, 4)) {
      const formatted = cleanText(analyze(paste(clean)));
      expect(gist(formatted)).toEqual(gist(clean));
      expect(unwrap(formatted).text).toBe(formatted.replace(/\r\n?/g, "\n"));
      if (name in REVERSIBLE) expect(withoutBlanks(formatted)).toBe(withoutBlanks(clean));
    }
  });
});

test("a clean file is left as it is", () => {
  const texts = [
    ...RECORDED.flatMap(({ text }) => Object.values(text)),
    example("four-tables"),
    ...["cached-3.5.3", "q64.formatted", "adaptive.formatted"].map((name) => fixture(`${name}.plan`)),
  ];
  expect(texts.filter((text) => !unwrap(text).isVerbatim)).toEqual([]);
});

test("annotations, a query and prose around a wrapped paste survive formatting and count", () => {
  const above =
    "Why so slow?\n-- my note\n-- spark 3.4.1\nSELECT * FROM orders o JOIN customers c USING (id);\n-- stage 0: nonEmptyPartitions=7\n";
  for (const form of ["SQL comments", "notebook export", "log4j lines", "JSON string"]) {
    const text = above + REVERSIBLE[form](twoTablePlan());
    expect(joinsIn(text)[0], form).toMatchObject({
      environment: { version: 304 },
      left: { stage: { nonEmpty: { max: 7 } } },
      intent: { hintsAre: "shown" },
    });
    expect(cleanText(analyze(text)).trimEnd(), form).toBe((above + twoTablePlan()).trimEnd());
  }
});

describe("what is not part of the paste stays as typed", () => {
  const PLAN = twoTablePlan();
  const query = (value) => `SELECT * FROM orders o JOIN customers c USING (id) WHERE note = '${value}';\n`;

  test.each(["<code>", "<b>a</b> <pre> &amp;", "&lt;", "a\u3000b\u00A0c\u200B"])(
    "the string %j in a query",
    (value) => {
      for (const form of ["no-break spaces", "HTML pre", "HTML divs", "SQL comments"]) {
        const analysis = analyze(query(value) + REVERSIBLE[form](PLAN));
        expect(cleanText(analysis), form).toContain(query(value));
        expect(hintFixes(analysis, analysis.report.plans[0].joins[0])[0].sql, form).toContain(`'${value}'`);
      }
    },
  );

  test("comments beside a plan that was commented out", () => {
    const [above, below] = [
      "SELECT * FROM orders o JOIN customers c USING (id)\n-- WHERE x = 1\n",
      "-- ask Operations\n",
    ];
    expect(cleanText(analyze(above + REVERSIBLE["SQL comments"](PLAN) + below))).toBe(above + PLAN + below);
  });

  test("the quotes that close a query", () => {
    const text = `spark.sql(\n"""\n${query("x")}"""\n${PLAN}`;
    expect(cleanText(analyze(text))).toBe(text);
  });
});

test("where a comment cannot go inside the paste it goes before it, and names its join", () => {
  const pasted = JSON.stringify([twoTablePlan(), example("four-tables")], null, 1);
  const analysis = analyze(pasted);
  const fixed = applyEdits(pasted, hintFixes(analysis, analysis.report.plans[1].joins[2])[0].files[0].edits);
  expect(fixed).toMatch(/^-- proposed: .* \[join 3 of plan 2\]\n\[/);
  expect(gist(fixed)).toEqual(gist(pasted));
});

describe("partial plans", () => {
  const WHOLE = example("no-broadcast-hash");
  const TREE = WHOLE.slice(WHOLE.indexOf("== Physical"), WHOLE.indexOf("\n\n(1)"));
  const inputs = (text) => joinsIn(text).map(({ left, right }) => [left.kind, right.kind]);

  test("a tree without its details has sizes, but no partition count to be certain with", () => {
    const [{ right, verdict }] = joinsIn(TREE);
    expect(right.stage).toMatchObject({ id: undefined, partitions: undefined, rows: { max: 20 } });
    expect(verdict.right).toMatchObject({ hint: "NO_BROADCAST_HASH", confidence: "likely" });
  });

  test.each(["               +- * SortMerge", "+- * SortMerge", "SortMergeJoin Inner"])(
    "a subtree copied from %j",
    (from) => {
      expect(inputs(TREE.slice(TREE.indexOf(from), TREE.indexOf("+- == Initial")))).toEqual([["stage", "stage"]]);
    },
  );

  test("a cut branch is not mended from its neighbour", () => {
    const lines = TREE.split("\n");
    const [from, to] = [
      lines.findIndex((line) => line.includes("AQEShuffleRead (7)")),
      lines.findIndex((line) => line.includes("AQEShuffleRead (15)")),
    ];
    for (const mark of [[], ["..."], ["                  :  +- ..."]]) {
      expect(inputs(lines.toSpliced(from, to - from, ...mark).join("\n"))).toEqual([["unmatched", "unmatched"]]);
    }
    expect(inputs(lines.toSpliced(from, to - from - 1, "   :  ...").join("\n"))).toEqual([["unmatched", "stage"]]);
  });

  test("truncated lists and masked statistics", () => {
    const [join] = joinsIn(
      twoTablePlan({
        join: "SortMergeJoin [a#1, ... 30 more fields], [a#2, ... 30 more fields], LeftOuter",
        right: "X",
      }),
    );
    expect([join.type, join.right.stage.id, join.right.size.bytes.max]).toEqual(["LeftOuter", 1, Number.MAX_VALUE]);
  });

  test("one join line alone is a join", () =>
    expect(gist("BroadcastHashJoin [a#1], [b#2], Inner, BuildLeft")).toMatchObject([
      { choice: { buildSide: "left" } },
    ]));

  test("details without their tree still name the joins", () => {
    expect(joinsIn(WHOLE.slice(WHOLE.indexOf("(1) Scan"))).map(({ type, left }) => [type, left.kind])).toEqual([
      ["Inner", "unmatched"],
      ["Inner", "unmatched"],
    ]);
  });

  test.each([
    ["spaces", (text) => text.replace(/ +/g, " ")],
    ["indentation", (text) => text.replace(/^ +/gm, "")],
    ["all white space", (text) => text.replace(/\s+/g, " ")],
  ])("with %s collapsed each join is named and nothing is guessed", (_, collapse) => {
    const plan = example("four-tables");
    const joins = reportedIn(collapse(plan.slice(plan.indexOf("== Physical"))));
    expect(joins.map(({ type }) => type)).toEqual(["FullOuter", "Inner", "Inner"]);
    for (const { left, right, verdict, findings } of joins) {
      expect([left.stage, right.stage, findings[0].code]).toEqual([undefined, undefined, "inputs-unmatched"]);
      expect([verdict.left.hint, verdict.right.hint].filter((hint) => hint && hint !== "NONE")).toEqual([]);
    }
  });

  test("line ends that became spaces are restored", () =>
    expect(gist(twoTablePlan().replaceAll("\n", " "))).toEqual(gist(twoTablePlan())));
});
