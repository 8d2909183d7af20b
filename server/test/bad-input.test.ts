import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { codesIn, diagnosticsIn, twoTablePlan } from "../../test/support/analysis";
import { LOSSY, REVERSIBLE } from "../../test/support/pastes";
import { captured, example, fixture, RECORDED } from "../../test/support/recorded";
import { analyze, failureText } from "../src/api";
import { explainAnnotation } from "../src/present/explain/annotation";
import { diagnosticsOf } from "../src/present/diagnostics";
import { explainOperator } from "../src/present/explain/operator";
import { runsOf, toMarkdown } from "../src/present/explain/render";
import { actionsFor } from "../src/present/actions";
import { hintFixes } from "../src/present/fixes";
import { MAX_DEPTH, MAX_FILE_SIZE, MAX_JOINS } from "../src/read/limits";
import { definitionsAt } from "../src/present/navigate/definition";
import { foldsOf } from "../src/present/navigate/extents";
import { outlineOf } from "../src/present/navigate/outline";
import { cleanText } from "../src/edit/format";
import { detailsOf, pictureOf } from "../src/present/picture/picture";

/** Runs everything that reads the text, and checks that each range lies in it. */
function exercise(text) {
  const analysis = analyze(text);
  const { report } = analysis;
  const spans = diagnosticsOf(report).flatMap(({ at, related }) => [at, ...related.map((each) => each.at)]);
  for (const plan of report.plans.slice(0, 20)) {
    for (const operator of plan.operators.slice(0, 300)) {
      explainOperator(plan, operator);
      spans.push(operator.at);
    }
    const [first] = plan.joins;
    const places = first ? [first.at.start, first.at.end + 4] : [];
    spans.push(...places.flatMap((offset) => definitionsAt(analysis, offset)));
    if (first) detailsOf(analysis, { plan: first.plan, id: first.operator });
    for (const join of plan.joins.slice(0, 20))
      spans.push(...actionsFor(analysis, join).flatMap((action) => action.files?.[0].edits ?? []));
  }
  for (const fold of foldsOf(analysis)) spans.push(fold);
  cleanText(analysis);
  pictureOf(report, { plan: 0, withPlumbing: false });
  for (const { start } of analysis.remarks.slice(0, 20)) explainAnnotation(analysis, start);
  // An editor drops the whole outline if one name lies outside its entry.
  const strays = (entries) =>
    entries.flatMap((entry) =>
      entry.title.trim() && entry.start <= entry.name.start && entry.name.end <= entry.end
        ? strays(entry.children)
        : entry.title,
    );
  expect(strays(outlineOf(analysis))).toEqual([]);
  expect(spans.filter(({ start, end }) => !(0 <= start && start <= end && end <= text.length))).toEqual([]);
  return analysis;
}

describe("damage at random", () => {
  const sources = [
    ...RECORDED.filter((_, index) => index % 6 === 0).flatMap((run) => [captured(run), run.text.extended]),
    fixture("cached-3.5.3.plan"),
    `-- what if spark.sql.shuffle.partitions=4\n${example("four-tables")}`,
  ];
  const pastes = fc.constantFrom(
    (text) => text,
    (text) => text,
    ...Object.values({ ...REVERSIBLE, ...LOSSY }),
  );
  const pasted = fc.tuple(fc.constantFrom(...sources), pastes).map(([text, paste]) => paste(text));
  const check =
    (...arbitraries) =>
    (damage) =>
      fc.assert(
        fc.property(pasted, ...arbitraries, (...args) => void exercise(damage(...args))),
        { seed: 4, numRuns: 150 },
      );

  test("cut anywhere", () =>
    check(fc.nat(), fc.nat())((text, a, b) => text.slice(a % text.length).slice(0, b % text.length)));
  test("lines dropped or repeated", () =>
    check(fc.infiniteStream(fc.constantFrom(1, 1, 1, 1, 0, 2)))((text, times) =>
      text.replace(/.*\n/g, (line) => line.repeat(times.next().value)),
    ));
  test("lines shuffled", () =>
    check(fc.infiniteStream(fc.nat(12)))((text, shift) =>
      text
        .split("\n")
        .map((line, index) => [index + shift.next().value, line])
        .sort(([a], [b]) => a - b)
        .map(([, line]) => line)
        .join("\n"),
    ));
  test("characters put in", () =>
    check(
      fc.array(fc.tuple(fc.nat(), fc.constantFrom(..."()[]\"'`\\\n\0 :|;#", "+- ", "/*+", "{{", "\ud800")), {
        maxLength: 40,
      }),
    )((text, insertions) =>
      insertions.reduce((all, [at, char]) => all.slice(0, at % all.length) + char + all.slice(at % all.length), text),
    ));
});

const MEGABYTE = 2 ** 20;
const nested = (depth, name = "Project") =>
  `== Physical Plan ==\nProject\n${Array.from({ length: depth - 1 }, (_, level) => `${"   ".repeat(level)}+- ${name}\n`).join("")}`;

describe("past a limit", () => {
  test.each([
    ["lines", () => "\n".repeat(1_000_001), "1,000,000 lines"],
    ["SQL", () => `SELECT ${"1,".repeat(2_100_000)}1 FROM t\n${twoTablePlan()}`, "characters of SQL"],
    ["size", () => "x".repeat(MAX_FILE_SIZE + 1), "32 MiB"],
    ["depth", () => nested(MAX_DEPTH + 1), "2,000 levels"],
    ["joins", () => "SortMergeJoin [a#1], [b#2], Inner\n".repeat(MAX_JOINS + 1), "20,000 joins"],
  ])("%s", (_, text, message) =>
    expect(diagnosticsIn(text())).toMatchObject([
      { code: "limit-exceeded", severity: "error", message: expect.stringContaining(message) },
    ]),
  );
});

describe("below the limits", () => {
  const FILLERS = [
    "(",
    "[",
    ")",
    " ",
    ":",
    "+- ",
    "+- A",
    "a",
    "a#1, ",
    "\\",
    "\\n",
    "\\n+- A",
    '"',
    "'",
    "`",
    "<",
    "<b>",
    "&",
    "/*",
    "/*+ ",
    "{{",
    "1",
    "1.",
    "a.",
    "SELECT ",
    "(SELECT ",
    " JOIN a",
    "== ",
    "\t",
    "\r",
    "|",
    "\0",
    ", ",
    "; replaces /*+ MERGE(",
  ];
  const PLACES = {
    "join's arguments": (filler) => twoTablePlan({ join: `SortMergeJoin ${filler}` }),
    "join's keys": (filler) => twoTablePlan({ join: `SortMergeJoin [${filler}], [b#2], Inner` }),
    "table's name": (filler) => twoTablePlan({ tables: ["orders", filler] }),
    statistics: (filler) => twoTablePlan({ right: filler }),
    partitioning: (filler) => twoTablePlan().replace("(id#2, 200)", () => `(${filler}`),
    query: (filler) => `SELECT /*+ MERGE(o) */ * FROM orders o ${filler}\n${twoTablePlan()}`,
    annotations: (filler) =>
      ["-- stage 0: ", "-- proposed: ", "SET spark.sql.shuffle.partitions="]
        .map((opening) => opening + filler + "\n")
        .join("") + twoTablePlan(),
    "line of its own": (filler) => `${filler}\n+- Project\n${twoTablePlan()}`,
  };
  test.each(Object.entries(PLACES))("a long run of anything as the %s", (_, place) => {
    // Only a few fillers run to a megabyte, to keep the suite quick.
    for (const filler of FILLERS) {
      const length = "([ a".includes(filler) ? MEGABYTE : MEGABYTE / 16;
      expect(diagnosticsOf(exercise(place(filler.repeat(length / filler.length))).report).length).toBeGreaterThan(0);
    }
  });

  test("the deepest tree allowed, made of joins", () =>
    expect(exercise(nested(MAX_DEPTH, "SortMergeJoin [a#1], [b#2], Inner")).plans[0].joins).toHaveLength(
      MAX_DEPTH - 1,
    ));

  test("a cycle of reuse", () => {
    const text =
      "== Physical Plan ==\nSortMergeJoin Inner (4)\n:- Exchange (2)\n:  +- ReusedExchange (1)\n+- ReusedExchange (3)\n\n(1) ReusedExchange [Reuses operator id: 2]\n\n(2) Exchange\n\n(3) ReusedExchange [Reuses operator id: 3]\n";
    expect(exercise(text).plans[0].joins).toHaveLength(1);
  });

  test("an annotation that claims billions of partitions", () => {
    const line = "-- stage 0: bytesByPartitionId=[0*8999999999,5]\n";
    expect(codesIn(line + twoTablePlan())).toContain("bad-annotation");
    expect(
      exercise(line + twoTablePlan().replaceAll(", 200)", ", 9000000000)")).report.plans[0].joins[0].verdict.left.hint,
    ).toBe("NO_BROADCAST_HASH");
  });

  test("CTEs that double at every step", () => {
    const ctes = Array.from(
      { length: 300 },
      (_, index) => `t${index + 1} AS (SELECT * FROM t${index} UNION ALL SELECT * FROM t${index})`,
    );
    expect(
      exercise(`WITH ${ctes.join(", ")} SELECT * FROM t300 JOIN customers USING (id);\n${twoTablePlan()}`).plans,
    ).toHaveLength(1);
  });

  test("binary data", () => {
    const bytes = fc.sample(fc.uint8Array({ minLength: 200_000, maxLength: 200_000 }), { seed: 1, numRuns: 1 })[0];
    expect(failureText(exercise(new TextDecoder().decode(bytes)).report.failure)).toContain("binary");
  });
});

describe("names stay text", () => {
  const NAMES = [
    "[x](command:workbench.action.quit)",
    "<img/src=x>",
    "a|b**c**",
    "a*/DROP/*",
    "a``b",
    "\u202Ex\x07\x9b31m",
    "$(zap)",
  ];
  const planWith = (name) => twoTablePlan({ tables: ["orders", `\`${name}\``] });

  test.each(NAMES)("%j in a hover", (name) => {
    const [plan] = analyze(planWith(name)).report.plans;
    const markdown = toMarkdown(explainOperator(plan, plan.operators[plan.joins[0].operator]));
    const prose = markdown
      .split("\n")
      .flatMap(runsOf)
      .filter(({ style }) => style !== "code")
      .map(({ text }) => text)
      .join("");
    expect(prose).not.toMatch(/command:|<img|DROP|zap|`/);
    expect(markdown).not.toMatch(/[^\P{Cc}\n]|\u202E/u);
    const cells = markdown
      .split("\n")
      .filter((line) => line.startsWith("|"))
      .map((row) => row.split(/(?<!\\)\|/).length);
    expect(new Set(cells)).toEqual(new Set([5]));
  });

  test.each(NAMES)("%j in an inserted comment", (name) => {
    const analysis = analyze(planWith(name));
    const fixes = hintFixes(analysis, analysis.report.plans[0].joins[0]);
    expect(fixes).not.toEqual([]);
    for (const { files, sqlHint } of fixes) {
      const [{ text }] = files[0].edits;
      expect(text).toMatch(/^ *-- proposed: \P{Cc}*\n$/u);
      expect(text.split("*/")).toHaveLength(sqlHint ? 2 : 1);
    }
  });
});
