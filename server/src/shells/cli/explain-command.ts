import { parseArgs } from "node:util";
import {
  codesIn,
  diagnosticsOf,
  failureText,
  FORMATS,
  isCode,
  SEVERITIES,
  type ExplainedFile,
  type Severity,
  type UnreadFile,
} from "../../api";
import { complain, COULD_NOT_RUN, FOUND_FAULT, namesOf, OK, oneOf, UsageError } from "./exit";
import { explainPath } from "./files";
import { ANALYSIS_FLAGS, explainingFrom, wordsOf } from "./flags";

/** The rest of a log's queries get a line each, in a format that has such a line. */
const MOST_QUERIES_EXPLAINED = 3;

function problemWith(file: ExplainedFile | UnreadFile): string | undefined {
  if ("error" in file) return file.error;
  const { failure } = file.analysis.report;
  return failure && failureText(failure);
}

/** A severity stands for those above it too. */
function failingWords(word: string): string[] {
  const at = SEVERITIES.indexOf(word as Severity);
  if (at < 0 && !isCode(word))
    throw new UsageError(`--fail-on takes ${SEVERITIES.join(", ")} or a finding's code, not "${word}".`);
  return at < 0 ? [word] : SEVERITIES.slice(0, at + 1);
}

function statusOf(file: ExplainedFile | UnreadFile, failOn: readonly string[]): number {
  if ("error" in file) return COULD_NOT_RUN;
  const { report } = file.analysis;
  if (report.failure) return report.failure.code === "limit-exceeded" ? COULD_NOT_RUN : FOUND_FAULT;
  const found = [...diagnosticsOf(report, "brief").map(({ severity }) => severity), ...codesIn(report)];
  return found.some((word) => failOn.includes(word)) ? FOUND_FAULT : OK;
}

/** Waits for a slow reader, so that no more than one file's output is held. */
const write = (text: string): Promise<unknown> => new Promise((done) => process.stdout.write(text, done));

export async function explainCommand(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: ANALYSIS_FLAGS });
  const format = FORMATS[oneOf("--format", values.format, namesOf(FORMATS))];
  const failOn = wordsOf(values["fail-on"]).flatMap(failingWords);
  if (positionals.length === 0) throw new UsageError("explain needs a file, or - for standard input.");

  const how = explainingFrom(values);
  const { opening = "", separator = "\n", closing = "" } = format.frame ?? {};
  await write(opening);
  let isFirst = true;
  let status = OK;
  for (const path of positionals) {
    let count = 0;
    for await (const file of explainPath(path, how)) {
      const problem = problemWith(file);
      if (problem) complain(`${file.path}: ${problem}`);
      const place = ++count - MOST_QUERIES_EXPLAINED;
      const line = place > 0 && !values.verbose ? format.queryLine?.(file) : undefined;
      const output = line ?? format.file(file, values.verbose);
      const followsLine = line !== undefined && place > 1;
      if (output) await write(isFirst || followsLine ? output : separator + output);
      isFirst &&= !output;
      status = Math.max(status, statusOf(file, failOn));
    }
  }
  await write(closing);
  return status;
}
