// Compares what the built command line says with what Spark did.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cli } from "../support/cli";
import { KINDS, WHAT_IF } from "./kinds";

/** The JSON of each text, from one process. */
export function explainAll(texts) {
  const folder = mkdtempSync(join(tmpdir(), "joinsight-"));
  try {
    const paths = texts.map((_, index) => join(folder, `${index}.plan`));
    paths.forEach((path, index) => writeFileSync(path, texts[index]));
    const { status, stdout, stderr } = cli(["explain", "--format", "json", ...paths]);
    if (status !== 0) throw new Error(`explain exited with ${status}: ${stderr}`);
    return JSON.parse(stdout).files;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Each recorded join of a kind of file, beside what was said of it. */
export function answersFor({ label, write, runs, section }) {
  return explainAll(runs.map(write)).flatMap((file, index) => {
    const run = runs[index];
    const joins = file.joins.filter((each) => each.section === section);
    if (joins.length !== run.joins.length)
      throw new Error(`${label}: read ${joins.length} joins in ${run.name}, which has ${run.joins.length}`);
    return joins.map((said, position) => ({ run, said, truth: run.joins[position] }));
  });
}

function tally(answers) {
  const sides = answers
    .flatMap(({ said, truth }) => ["left", "right"].map((side) => ({ said: said[side], truth: truth[side] })))
    .filter(({ truth }) => truth.stage !== null);
  const calls = (confidence) => {
    const given = sides.filter(({ said }) => said.confidence === confidence);
    return { given: given.length, right: given.filter(({ said, truth }) => said.hint === truth.hint).length };
  };
  return {
    sides: sides.length,
    wrong: sides.filter(({ said, truth }) => !said.possible.includes(truth.hint)).length,
    certain: calls("certain"),
    likely: calls("likely"),
  };
}

function tallyWhatIf(answers) {
  const predicted = answers.filter(({ run: { whatIf: rerun }, said }) =>
    said.whatIf?.some(({ strategy, buildSide }) => strategy === rerun.strategy && buildSide === rerun.buildSide),
  );
  return {
    reruns: answers.length,
    predicted: predicted.length,
    single: predicted.filter(({ said }) => said.whatIf.length === 1).length,
  };
}

export const measure = () => ({
  verdicts: Object.fromEntries(Object.entries(KINDS).map(([name, kind]) => [name, tally(answersFor(kind))])),
  whatIf: tallyWhatIf(answersFor(WHAT_IF)),
});
