import { parseArgs } from "node:util";
import {
  diagnosticsOf,
  failureText,
  FORMATS,
  SEVERITIES,
  type ExplainedFile,
  type Severity,
  type UnreadFile,
} from "../../api";
import { complain, COULD_NOT_RUN, FOUND_FAULT, OK, oneOf, UsageError } from "./exit";
import { explaining, explainPath } from "./files";

/** The rest of a log's queries get a line each, in a format that has such a line. */
const MOST_QUERIES_EXPLAINED = 3;

function problemWith(file: ExplainedFile | UnreadFile): string | undefined {
  if ("error" in file) return file.error;
  const { failure } = file.analysis.report;
  return failure && failureText(failure);
}

function statusOf(file: ExplainedFile | UnreadFile, failOn: Severity | undefined): number {
  if ("error" in file) return COULD_NOT_RUN;
  const { report } = file.analysis;
  if (report.failure) return report.failure.code === "limit-exceeded" ? COULD_NOT_RUN : FOUND_FAULT;
  const failing: readonly Severity[] = failOn ? SEVERITIES.slice(0, SEVERITIES.indexOf(failOn) + 1) : [];
  return diagnosticsOf(report, "brief").some(({ severity }) => failing.includes(severity)) ? FOUND_FAULT : OK;
}

/** Waits for a slow reader, so that no more than one file's output is held. */
const write = (text: string): Promise<unknown> => new Promise((done) => process.stdout.write(text, done));

export async function explainCommand(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      format: { type: "string", default: "text" },
      "fail-on": { type: "string" },
      source: { type: "string", multiple: true },
      verbose: { type: "boolean", default: false },
    },
  });
  const format = FORMATS[oneOf("--format", values.format, Object.keys(FORMATS) as (keyof typeof FORMATS)[])];
  const failOn = values["fail-on"] === undefined ? undefined : oneOf("--fail-on", values["fail-on"], SEVERITIES);
  if (positionals.length === 0) throw new UsageError("explain needs a file, or - for standard input.");

  const how = explaining(values.source);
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
