import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { compareFiles, COMPARISON_FORMATS, failureText, hasRegressed, type ExplainedFile } from "../../api";
import { FOUND_FAULT, namesOf, OK, oneOf, UsageError } from "./exit";
import { explainPath, type Explaining } from "./files";
import { ANALYSIS_FLAGS, explainingFrom, wordsOf } from "./flags";

/** A folder of `.plan` files stands for them. Any other is read as event logs. */
async function pathsIn(path: string): Promise<string[]> {
  const names = await readdir(path, { recursive: true }).catch(() => []);
  const plans = names.filter((name) => /\.plan$/i.test(name)).sort(new Intl.Collator("en", { numeric: true }).compare);
  return plans.length > 0 ? plans.map((name) => join(path, name)) : [path];
}

/** A gate must not pass because a run could not be read. */
async function readRun(path: string, how: Explaining): Promise<ExplainedFile[]> {
  const files: ExplainedFile[] = [];
  for (const each of await pathsIn(path))
    for await (const file of explainPath(each, how)) {
      if ("error" in file) throw new Error(`${file.path}: ${file.error}`);
      const { failure } = file.analysis.report;
      if (failure) throw new Error(`${file.path}: ${failureText(failure)}`);
      files.push(file);
    }
  if (files.length === 0) throw new Error(`${path}: there is no join to compare.`);
  return files;
}

export async function compareCommand(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: ANALYSIS_FLAGS });
  const format = COMPARISON_FORMATS[oneOf("--format", values.format, namesOf(COMPARISON_FORMATS))];
  const gates = wordsOf(values["fail-on"]).map((word) => oneOf("--fail-on", word, ["regression"]));
  const [before, after, ...extra] = positionals;
  if (!before || !after || extra.length > 0) throw new UsageError("compare needs two runs: BEFORE and AFTER.");

  const how = explainingFrom(values);
  const [earlier, later] = [await readRun(before, how), await readRun(after, how)];
  const comparison = compareFiles(earlier, later);
  process.stdout.write(format(comparison, values.verbose));
  if (gates.length === 0) return OK;
  if (comparison.queries.some(hasRegressed)) return FOUND_FAULT;

  // To find nothing worse is no pass where there was nothing to judge.
  const unfinished = later.find(({ query }) => query?.durationMs === null);
  if (unfinished) throw new Error(`${unfinished.path}: the query had not finished.`);
  if (comparison.queries.every(({ status }) => status === "new" || status === "gone"))
    throw new Error("The two runs have no query in common.");
  return OK;
}
