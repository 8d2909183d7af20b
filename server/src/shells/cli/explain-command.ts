import { parseArgs } from "node:util";
import { SEVERITIES, type Severity } from "../../advise/model";
import { complain, COULD_NOT_RUN, FOUND_FAULT, OK, oneOf, UsageError } from "./exit";
import { explainFile, type ExplainedFile, type UnreadFile } from "./files";
import { jsonFormat } from "./json";
import { markdownFormat } from "./markdown";
import { textFormat } from "./text";

const FORMATS = { text: textFormat, json: jsonFormat, markdown: markdownFormat };

function statusOf(file: ExplainedFile | UnreadFile, failOn: Severity | undefined): number {
  if ("error" in file || file.analysis.failure?.code === "limit-exceeded") return COULD_NOT_RUN;
  const reaches = ({ severity }: { severity: Severity }): boolean =>
    failOn !== undefined && SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(failOn);
  return file.analysis.failure || file.analysis.diagnostics.some(reaches) ? FOUND_FAULT : OK;
}

export async function explainCommand(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { format: { type: "string", default: "text" }, "fail-on": { type: "string" } },
  });
  const format = FORMATS[oneOf("--format", values.format, Object.keys(FORMATS) as (keyof typeof FORMATS)[])];
  const failOn = values["fail-on"] === undefined ? undefined : oneOf("--fail-on", values["fail-on"], SEVERITIES);
  if (positionals.length === 0) throw new UsageError("explain needs a file, or - for standard input.");

  const reports: string[] = [];
  let status = OK;
  for (const path of positionals) {
    const file = await explainFile(path);
    const problem = "error" in file ? file.error : file.analysis.failure?.text;
    if (problem) complain(`${path}: ${problem}`);
    reports.push(format.file(file));
    status = Math.max(status, statusOf(file, failOn));
  }
  process.stdout.write(format.all(reports));
  return status;
}
