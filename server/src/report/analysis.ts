// The pipeline: pasted text → cleaned text → plans → evidence → report.
import { badAnnotation, loggedHints, noPlan, pastLimit, sourcePastLimit, type FileFinding } from "../advise/file";
import { gatherEvidence, type JoinEvidence, type PlanEvidence } from "../infer/evidence/joins";
import { DEFAULT_OPTIONS, type Options } from "../infer/options";
import { assignAnnotations } from "../read/annotations/ownership";
import { checkCount, checkJoins, LimitExceeded, MAX_FILE_SIZE, MAX_QUERY_SIZE } from "../read/limits";
import { unwrap } from "../read/paste/unwrap";
import { readChangeLog } from "../read/plan/change-log";
import { parse } from "../read/plan/parse";
import type { SourceFile } from "../read/source-file";
import { findQueries } from "../read/sql/find-queries";
import type { Script } from "../read/sql/model";
import { scanSql } from "../read/sql/scanner";
import { LineIndex } from "../text/line-index";
import { MappedText } from "../text/mapped-text";
import type { Span } from "../text/span";
import { reportPlan } from "./build";
import type { JoinReport, Report } from "./model";
import { Placing } from "./placing";

/** The report, and what it was read from. Views need the report alone; edits and navigation need the text too. */
export interface Analysis {
  readonly report: Report;
  readonly source: string;
  readonly lines: LineIndex;
  readonly cleaned: MappedText;
  /** In step with `report.plans`. */
  readonly plans: readonly PlanEvidence[];
  /** Comment and `SET` lines, in the cleaned text. */
  readonly remarks: readonly Span[];
}

export function evidenceFor(
  { plans }: Analysis,
  { plan, index }: JoinReport,
): { owner: PlanEvidence; join: JoinEvidence } {
  const owner = plans[plan] as PlanEvidence;
  return { owner, join: owner.joins[index] as JoinEvidence };
}

const QUERY_LIMIT = { most: MAX_QUERY_SIZE, of: "characters of SQL for one plan" } as const;

function scriptOf(text: string, spans: readonly Span[], path?: string): Script | undefined {
  const size = spans.reduce((sum, { start, end }) => sum + end - start, 0);
  checkCount(size, QUERY_LIMIT.most, QUERY_LIMIT.of);
  const script = spans.length ? scanSql(text, spans, path) : undefined;
  return script?.selects.some((select) => select.from) ? script : undefined;
}

const scriptAmong = (sources: readonly SourceFile[]): Script | undefined =>
  sources.map(({ path, text }) => scriptOf(text, [{ start: 0, end: text.length }], path)).find(Boolean);

function failed(source: string, { disabledFindings }: Options, finding: FileFinding): Analysis {
  const [cleaned, lines] = [new MappedText(source), new LineIndex(source)];
  const failure = new Placing(cleaned, lines, disabledFindings).report(finding);
  const report = { plans: [], loggedJoins: [], findings: [failure], failure };
  return { report, source, lines, cleaned, plans: [], remarks: [] };
}

function run(source: string, options: Options, sources: readonly SourceFile[]): Analysis {
  checkCount(source.length, MAX_FILE_SIZE, "bytes");
  checkJoins(source);
  const cleaned = unwrap(source);
  const parsed = parse(cleaned.text);
  const loggedJoins = readChangeLog(cleaned.text);
  if (parsed.plans.length + loggedJoins.length === 0) return failed(source, options, noPlan(source));
  const { owned, problems } = assignAnnotations(cleaned.text, parsed);
  const queries = findQueries(cleaned.text, parsed.plans);
  const readable = sources.filter(({ text }) => text.length <= QUERY_LIMIT.most);
  const plans = owned.map((annotations, index) => {
    // A source file holds today's query, which only the newest plan can be trusted to come from.
    const script =
      scriptOf(cleaned.text, queries[index] ?? []) ?? (index === owned.length - 1 ? scriptAmong(readable) : undefined);
    return gatherEvidence(annotations, script, options);
  });

  const lines = new LineIndex(source);
  const placing = new Placing(cleaned, lines, options.disabledFindings);
  const findings = [
    ...[...problems, ...plans.flatMap(({ stages }) => stages.problems)].map(badAnnotation),
    ...(readable.length < sources.length ? [sourcePastLimit(QUERY_LIMIT)] : []),
  ];
  const report: Report = {
    plans: plans.map((evidence, index) => reportPlan(evidence, index, placing)),
    loggedJoins: loggedJoins.map((join) => ({
      line: cleaned.toSource(join.line),
      finding: placing.report(loggedHints(join)),
    })),
    findings: findings.map((finding) => placing.report(finding)),
    failure: undefined,
  };
  return { report, source, lines, cleaned, plans, remarks: parsed.remarks };
}

/** Does no I/O, and reports bad input in its result. `sources` are the files that the plan may have come from. */
export function analyze(source: string, options = DEFAULT_OPTIONS, sources: readonly SourceFile[] = []): Analysis {
  try {
    return run(source, options, sources);
  } catch (error) {
    if (!(error instanceof LimitExceeded)) throw error;
    return failed(source, options, pastLimit(error.limit));
  }
}
