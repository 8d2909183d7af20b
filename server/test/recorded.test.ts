import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { joinsIn, reportedIn } from "../../test/support/analysis";
import { captured, RECORDED, stageLine, versionAndSettings, withQuery } from "../../test/support/recorded";

const SIDES = ["left", "right"];
const stageOf = (side) => (side.kind === "stage" ? side.stage.id : null);

function expectTruthPossible(run, text) {
  const joins = joinsIn(text);
  expect(joins).toHaveLength(run.joins.length);
  run.joins.forEach((truth, index) =>
    SIDES.forEach((side) => expect(joins[index].verdict[side].possible).toContain(truth[side].hint)),
  );
  return joins;
}

describe.each(RECORDED.map((run) => [run.name, run]))("%s", (_, run) => {
  test.each(["simple", "formatted", "extended"])("%s mode gives the joins and stages that Spark ran", (mode) => {
    const text = mode === "extended" ? versionAndSettings(run) + run.text.extended : withQuery(run, run.text[mode]);
    const read = expectTruthPossible(run, text).map((join) => [
      join.choice.strategy,
      join.choice.buildSide,
      join.type,
      ...SIDES.flatMap((side) => [stageOf(join[side]), join[side].userHint ?? null]),
    ]);
    expect(read).toEqual(
      run.joins.map((join) => [
        join.strategy,
        join.buildSide,
        join.joinType,
        ...SIDES.flatMap((side) => [join[side].stage, join[side].userHint]),
      ]),
    );
  });

  test("with partition sizes each verdict is certain and Spark's own", () => {
    const verdicts = joinsIn(captured(run)).map(({ verdict }) =>
      SIDES.map((side) => [verdict[side].confidence, verdict[side].hint]),
    );
    expect(verdicts).toEqual(run.joins.map((join) => SIDES.map((side) => ["certain", join[side].hint])));
  });
});

test.each(RECORDED.filter((run) => run.whatIf).map((run) => [run.name, run]))(
  "what if foresees the rerun of %s",
  (_, run) => {
    const { conf, ...rerun } = run.whatIf;
    const lines = Object.entries(conf).map(([key, value]) => `-- what if ${key}=${value}\n`);
    expect(reportedIn(lines.join("") + captured(run))[0].whatIf.outcomes).toContainEqual(rerun);
  },
);

test("hiding statistics never removes the true hint from the possible ones", () => {
  const coins = fc.infiniteStream(fc.boolean());
  const property = fc.property(fc.constantFrom(...RECORDED), coins, (run, coin) => {
    const hide = (text, pattern, left = "") => text.replace(pattern, (found) => (coin.next().value ? left : found));
    const lines = hide(run.stages.map(stageLine).join(""), / (sizeInBytes|rowCount|bytesByPartitionId)=\S+/g);
    const plan = hide(hide(run.text.formatted, /, rowCount=[^)]+/g), /, Statistics\(.*/g);
    expectTruthPossible(run, withQuery(run, lines + plan));
  });
  fc.assert(property, { seed: 20, numRuns: 600 });
});
