// What people write in Python, where a careless reading would lose a line, give a wrong one or edit badly.
import { describe, expect, test } from "vitest";
import { reportedIn, twoTablePlan } from "../../test/support/analysis";
import { analyze, DEFAULT_OPTIONS } from "../src/api";
import { hintFixes } from "../src/present/fixes";
import { applyEdits } from "../src/text/span";

const scan = (table, columns) =>
  `FileScan parquet [${columns}] Location: InMemoryFileIndex(1 paths)[file:/lake/${table}]`;
const PLAN = `== Physical Plan ==
SortMergeJoin [buyer#1], [id#2], Inner
:- ${scan("sales", "buyer#1")}
+- ${scan("people", "id#2")}
`;
const TWO_JOINS = `== Physical Plan ==
SortMergeJoin [shop#3], [shop#4], Inner
:- SortMergeJoin [buyer#1], [id#2], Inner
:  :- ${scan("sales", "buyer#1,shop#3")}
:  +- ${scan("people", "id#2")}
+- ${scan("shops", "shop#4")}
`;
const HEAD = `from pyspark.sql import functions as F
s, p, other = spark.table("sales"), spark.table("people"), spark.table("other")
on = F.col("buyer") == F.col("id")
`;
const ON = "ON s.buyer = p.id";

const filesOf = (code) =>
  Object.entries(typeof code === "string" ? { "job.py": code } : code).map(([path, text]) => ({
    path,
    text: HEAD + text,
  }));

/** The lines that end in `# here` are those to be given for the plan's lowest join. */
function check(code, plan = PLAN) {
  const files = filesOf(code);
  const marked = files.flatMap(({ path, text }) =>
    text.split("\n").flatMap((line, at) => (line.endsWith("# here") ? `${path}:${at + 1}` : [])),
  );
  const { source, possibleSources } = reportedIn(plan, DEFAULT_OPTIONS, files).at(-1);
  const found = source ? [source] : (possibleSources ?? []);
  expect(found.map(({ path, line }) => `${path}:${line}`).sort()).toEqual(marked);
}

describe("a frame is followed through", () => {
  // Only the tables tell the two calls apart.
  const JOINS = "\ns.join(wrong, on)\ns.join(right, on)  # here";
  test.each(
    Object.entries({
      "a path as an option": `wrong, right = (spark.read.option("path", f"{root}/{name}").format("delta").load() for name in ["other", "people"])`,
      "a path by keyword": `wrong, right = other, spark.read.csv(sep="other", path="/lake/people")`,
      "a path that a branch chooses": `wrong = other\nright = spark.read.orc("s3://lake/people" if live else "/tmp/people")`,
      "an argument's name": `wrong, right = spark.read.parquet(args.other_path), spark.read.parquet(args.people_path)`,
      "an enum": `class Table(Enum):\n    PEOPLE = "people"\nwrong, right = unseen, spark.table(Table.PEOPLE.value)`,
      "percent formatting": `wrong, right = unseen, spark.table("%(db)s.%(name)s" % {"db": db, "name": "people"})`,
      "na.fill": `wrong, right = unseen, p.na.fill(0)`,
      "getattr and setattr": `box = SimpleNamespace(a=other)\nsetattr(box, "b", p)\nwrong, right = getattr(box, "a"), getattr(box, "b")`,
      "a walrus": `wrong = p\nright = other\nif (wrong := other).count(): pass\nprint(right := p)`,
      with: `wrong = p\nright = p\nwith opened() as wrong:\n    pass`,
      "a global": `right, wrong = other, p\ndef load():\n    global right, wrong\n    right, wrong = p, other\nload()`,
      break: `wrong = unseen\nfor right in [p, other]:\n    break`,
      continue: `wrong = unseen\nfor name in ["people", "other"]:\n    if name == "other":\n        continue\n    right = spark.table(name)`,
      finally: `wrong = right = unseen\ntry:\n    pass\nfinally:\n    right = p`,
      "a starred target and a slice": `*rest, right = [s, s, other, p]\nwrong = rest[1:][-1]`,
      "a spread dictionary": `frames = {"a": p, **{"a": other, "b": p}}\nwrong, right = frames["a"], frames["b"]`,
      "a filtered comprehension": `wrong = unseen\n[right] = [spark.table(n) for n in ["other", "people"] if n != "other"]`,
      partial: `def load(db, name):\n    return spark.table(db + "." + name)\nwrong, right = map(partial(load, "x"), ["other", "people"])`,
      "super and the first base": `class A:\n    def load(self): return spark.table(self.name)
class B:\n    def load(self): return other
class C(A, B):\n    name = "people"\n    def load(self): return super().load().distinct()
wrong, right = unseen, C().load()`,
      "a decorator that adds an argument": `def given(step):\n    return lambda *args, **named: step(p, *args, **named)
@given\ndef pair(a, b): return a, b\nright, wrong = pair(other)`,
      "a field that each way sets": `box = SimpleNamespace(df=p)
if flag:\n    box.df = other\nelse:\n    right = box.df\nwrong = unseen`,
    }),
  )("%s", (_, code) => check(code + JOINS));
});

describe("a join is found", () => {
  test.each(
    Object.entries({
      "by a key from the settings": `s.join(p, cfg.get("key"))  # here`,
      "by columns from the command line": `s.join(p, s[args.left] == F.col(args.right))  # here`,
      "before its condition": `s.join(p).where(s.buyer == p.id)  # here`,
      "with spread arguments": `s.join(*[p, on])  # here`,
      "through getattr": `getattr(s, "join")(p, on)  # here`,
      "by both columns of its key": `s.join(p, s.seller == p.id)\ns.join(p, s.buyer == p.id)  # here`,
      "in SQL made with +": `spark.sql("SELECT * FROM " + db + ".sales s"\n  + " JOIN " + db + ".people p ${ON}")  # here`,
      "in SQL that grows": `q = "SELECT * FROM sales s"\nq += " JOIN people p ${ON}"  # here\nif day:\n    q += " WHERE x"\nspark.sql(q)`,
      "in SQL from a list": `spark.sql("\\n".join(["SELECT * FROM sales s",\n  "JOIN people p ${ON}"]))  # here`,
      "in SQL that format fills in": `q = "SELECT * FROM {} s JOIN {} p ${ON}"
spark.sql(q.format("sales", "other"))
spark.sql("SELECT * FROM %s s JOIN %s p ${ON}" % ("sales", "people"))  # here`,
      "in SQL inside other SQL": `inner = "SELECT * FROM sales s JOIN people p ${ON}"  # here\nspark.sql(f"SELECT 1 FROM ({inner}) x")`,
      "in SQL that is passed frames": `spark.sql("SELECT * FROM {a} s JOIN {b} p ${ON}", a=s, b=other)
spark.sql("SELECT * FROM {a} s JOIN {b} p ${ON}", a=s, b=p)  # here`,
      "with its own job's views": {
        "a.py": `p.createTempView("v")\ndef run():\n    s.join(spark.table("v"), on)  # here`,
        "b.py": `other.createTempView("v")\ndef run():\n    s.join(spark.table("v"), on)`,
      },
    }),
  )("%s", (_, code) => check(code));
});

describe("no line is given to", () => {
  test.each(
    Object.entries({
      "a key with one other column": `s.join(p, s.seller == p.id)`,
      pandas: `import pandas as pd\npd.read_csv(a).join(b, on=["buyer", "id"])\ns.toPandas().join(b, ["buyer", "id"])`,
      "another library's keywords": `a.join(b, on=["buyer", "id"], rsuffix="_b")`,
    }),
  )("%s", (_, code) => check(code));

  test("a stray helper, where the join above accounts for everything below it", () =>
    check(`s.join(p, "renamed").join(spark.table("shops"), "shop")\ndef stray(a, b):\n    a.join(b, on)`, TWO_JOINS));
});

describe("both places are listed", () => {
  test.each(
    Object.entries({
      "where a filter can make an outer join inner": `s.join(p, on)  # here\ns.join(p, on, "left").where("age > 1")  # here`,
      "where one shows a table and the other the keys": `s.join(a, key)  # here\nb.join(c, on)  # here`,
      "where the better fit may be left over": `def old():\n    s.join(p, on)  # here\na.join(b, on)  # here`,
    }),
  )("%s", (_, code) => check(code));

  test("but not an outer join that nothing filters", () =>
    check(`s.join(p, on)  # here\ns.join(p, on, "left").show()`));

  test("where another job names the tables, but only this one makes the join above", () =>
    check({ "a.py": `s.join(p, on)  # here`, "b.py": `x = a.join(b, on)  # here\nx.join(c, "shop")` }, TWO_JOINS));
});

describe("the edit", () => {
  const TABLES = `o = spark.table("orders")\nc = spark.table("customers")\n`;
  const IMPORT = "from pyspark.sql.functions import broadcast\n";

  function fixIn(code, hint) {
    const analysis = analyze(twoTablePlan(), DEFAULT_OPTIONS, [{ path: "job.py", text: TABLES + code }]);
    const [join] = analysis.report.plans[0].joins;
    return { source: join.source, ...hintFixes(analysis, join).find((fix) => fix.hint === hint) };
  }

  test.each([
    ["MERGE", `${IMPORT}o.join(broadcast(\n  c,\n), "id")`, `${IMPORT}o.join((\n  c\n).hint("merge"), "id")`],
    ["MERGE", `${IMPORT}o.join(broadcast(df=c), "id")`, `${IMPORT}o.join(c.hint("merge"), "id")`],
    [
      "BROADCAST",
      `${IMPORT}broadcast(o).hint("merge").join(c, "id")`,
      `${IMPORT}o.hint("merge").join(broadcast(c), "id")`,
    ],
    ["BROADCAST", `o \\\n  .hint("broadcast") \\\n  .join(c, "id")`, `o \\\n  .join(c.hint("broadcast"), "id")`],
    ["BROADCAST", `o.join(c, "id")\n${IMPORT}`, `o.join(c.hint("broadcast"), "id")\n${IMPORT}`],
    [
      "BROADCAST",
      `${IMPORT}def f(broadcast):\n  o.join(c, "id")`,
      `${IMPORT}def f(broadcast):\n  o.join(c.hint("broadcast"), "id")`,
    ],
    ["BROADCAST", `f"{o.join(c, key).count()}"`, `f"{o.join(c.hint('broadcast'), key).count()}"`],
    ["BROADCAST", `DataFrame.join(o, c, "id")`, `DataFrame.join(o, c.hint("broadcast"), "id")`],
    [
      "BROADCAST",
      `spark.sql("SELECT * FROM orders JOIN customers c USING (id)" + where)`,
      `spark.sql("SELECT /*+ BROADCAST(c) */ * FROM orders JOIN customers c USING (id)" + where)`,
    ],
  ])("%s in %s", (hint, before, after) => {
    expect(applyEdits(TABLES + before, fixIn(before, hint).files[1].edits)).toBe(TABLES + after);
  });

  test.each(
    Object.entries({
      "a list that a loop fills": `dims = []\nfor name in names:\n    dims.append(c)\nfor dim in dims:\n    o.join(dim, "id")`,
      "a function that calls itself": `def f(df):\n    return f(df.join(c, "id")) if more else df\nf(o)`,
      "a helper that is also handed over": `def f(df):\n    df.join(c, "id")\nf(o)\npool.submit(f, x)`,
      "an inner clause of a comprehension": `[o.join(c, "id") for a in [1] for b in unseen]`,
      "a hint that a walrus keeps": `(kept := o.hint("broadcast")).join(c, "id")`,
      "a hint that is filled in": `h = "/*+ BROADCAST(o) */"\nspark.sql(f"SELECT {h} * FROM orders o JOIN customers c USING (id)")`,
      "a name that is filled in": `spark.sql("SELECT * FROM orders JOIN %s USING (id)" % "customers")`,
      "a name that is replaced": `spark.sql("SELECT * FROM orders JOIN DIM USING (id)".replace("DIM", "customers"))`,
    }),
  )("is not made in %s", (_, code) => {
    const { source, files } = fixIn(code, "BROADCAST");
    expect([source?.path, files.map(({ path }) => path)]).toEqual(["job.py", [null]]);
  });
});
