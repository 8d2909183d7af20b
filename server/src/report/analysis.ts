// The pipeline: pasted text → cleaned text → plans → evidence → verdicts → findings.
import { assignAnnotations, type Problem } from "../read/annotations/ownership";
import { gatherEvidence, type PlanEvidence } from "../infer/evidence/joins";
import { findingsOnJoin, findingsOnPlan } from "../advise/collect";
import { joinDiagnostics, plainDiagnostic } from "../advise/diagnostics";
import { loggedHints } from "../advise/logged-hints";
import type { Diagnostic, Finding } from "../advise/model";
import { checkCount, checkJoins, FILE_TOO_LARGE, LimitExceeded, MAX_FILE_SIZE, MAX_QUERY_SIZE } from "../read/limits";
import { DEFAULT_OPTIONS, type Options } from "../infer/options";
import { unwrap } from "../read/paste/unwrap";
import { readChangeLog, type LoggedJoin } from "../read/plan/change-log";
import { parse } from "../read/plan/parse";
import { findQueries } from "../read/sql/find-queries";
import type { Script } from "../read/sql/model";
import { scanSql } from "../read/sql/scanner";
import { MappedText } from "../text/mapped-text";
import { formatCount } from "../text/quantities";
import type { Span } from "../text/span";
import { judgeJoins, type Verdict } from "../infer/verdict/judge";
import type { Join } from "../infer/verdict/model";

export interface ReportedJoin extends Join {
  /** The main reason for its strategy first. */
  readonly findings: readonly [Finding, ...Finding[]];
}

export interface PlanReport {
  readonly evidence: PlanEvidence;
  readonly joins: readonly ReportedJoin[];
  readonly findings: readonly Finding[];
  readonly options: Options;
}

export interface Analysis {
  readonly source: string;
  readonly cleaned: MappedText;
  readonly plans: readonly PlanReport[];
  readonly loggedJoins: readonly LoggedJoin[];
  /** Comment and `SET` lines. */
  readonly remarks: readonly Span[];
  /** In the order of the file. */
  readonly diagnostics: readonly Diagnostic[];
  /** Why there is nothing to show. */
  readonly failure: Finding | undefined;
}

const NO_PLAN =
  'No Spark plan found. Paste the output of `EXPLAIN FORMATTED` or `df.explain("formatted")`, or the details of a query in the SQL tab of the Spark UI.';
const NOT_TEXT = "This file holds NUL characters: it is binary, or saved as UTF-16. Save it as UTF-8.";
const NEIGHBOUR_TOO_LONG: Finding = {
  code: "limit-exceeded",
  severity: "warning",
  text: `The \`.sql\` file beside this one is not used: it has more than ${formatCount(MAX_QUERY_SIZE)} characters.`,
};

function scriptOf(text: string, spans: readonly Span[], isNeighbour = false): Script | undefined {
  checkCount(
    spans.reduce((size, { start, end }) => size + end - start, 0),
    MAX_QUERY_SIZE,
    "characters of SQL for one plan",
  );
  const script = spans.length ? scanSql(text, spans, isNeighbour) : undefined;
  return script?.selects.some((select) => select.from) ? script : undefined;
}

function report(evidence: PlanEvidence, options: Options): PlanReport {
  const verdicts = judgeJoins(evidence.joins);
  const joins = evidence.joins.map((found, index): ReportedJoin => {
    const join: Join = Object.assign(found, { verdict: verdicts[index] as Verdict, owner: evidence, options });
    return Object.assign(join, { findings: findingsOnJoin(join) });
  });
  return { evidence, joins, findings: findingsOnPlan(evidence), options };
}

function diagnosticsOf(
  plans: readonly PlanReport[],
  others: readonly Finding[],
  problems: readonly Problem[],
  cleaned: MappedText,
): Diagnostic[] {
  const mistakes = [...problems, ...plans.flatMap(({ evidence }) => evidence.stages.problems)].map(
    ({ span, message }): Finding => ({
      code: "bad-annotation",
      severity: "warning",
      span,
      text: `${message} This line is not used.`,
    }),
  );
  // One `SET` line can hold for many plans.
  const planWide = new Map(
    [...mistakes, ...plans.flatMap(({ findings }) => findings)].map((finding) => [
      `${finding.span?.start} ${finding.text}`,
      finding,
    ]),
  );
  return [
    ...plans.flatMap(({ joins }) => joins.flatMap((join) => joinDiagnostics(join, join.findings, cleaned))),
    ...[...planWide.values(), ...others].map((finding) => plainDiagnostic(finding, cleaned)),
  ].sort((a, b) => a.span.start - b.span.start);
}

function failed(source: string, failure: Finding): Analysis {
  const cleaned = new MappedText(source);
  return {
    source,
    cleaned,
    plans: [],
    loggedJoins: [],
    remarks: [],
    diagnostics: [plainDiagnostic(failure, cleaned)],
    failure,
  };
}

function run(source: string, options: Options, neighbourSql: string | undefined): Analysis {
  if (source.length > MAX_FILE_SIZE) throw new LimitExceeded(FILE_TOO_LARGE);
  checkJoins(source);
  const cleaned = unwrap(source);
  const parsed = parse(cleaned.text);
  const loggedJoins = readChangeLog(cleaned.text);
  if (parsed.plans.length + loggedJoins.length === 0)
    return failed(source, { code: "no-plan", text: source.includes("\0") ? NOT_TEXT : NO_PLAN });
  const { owned, problems } = assignAnnotations(cleaned.text, parsed);
  const queries = findQueries(cleaned.text, parsed.plans);
  const tooLong = neighbourSql !== undefined && neighbourSql.length > MAX_QUERY_SIZE;
  const plans = owned.map((annotations, index) => {
    // The `.sql` file holds today's query, which only the newest plan can be trusted to come from.
    const neighbour = index === owned.length - 1 && !tooLong ? neighbourSql : undefined;
    const script =
      scriptOf(cleaned.text, queries[index] ?? []) ??
      (neighbour ? scriptOf(neighbour, [{ start: 0, end: neighbour.length }], true) : undefined);
    return report(gatherEvidence(annotations, script, options), options);
  });
  return {
    source,
    cleaned,
    plans,
    loggedJoins,
    remarks: parsed.remarks,
    diagnostics: diagnosticsOf(
      plans,
      [...loggedJoins.map(loggedHints), ...(tooLong ? [NEIGHBOUR_TOO_LONG] : [])],
      problems,
      cleaned,
    ),
    failure: undefined,
  };
}

/** `neighbourSql` is the text of the `.sql` file of the same name. */
export function analyze(source: string, options = DEFAULT_OPTIONS, neighbourSql?: string): Analysis {
  let analysis: Analysis;
  try {
    analysis = run(source, options, neighbourSql);
  } catch (error) {
    if (!(error instanceof LimitExceeded)) throw error;
    analysis = failed(source, { code: "limit-exceeded", severity: "error", text: error.message });
  }
  const { disabledFindings } = options;
  return disabledFindings.size
    ? { ...analysis, diagnostics: analysis.diagnostics.filter(({ code }) => !disabledFindings.has(code)) }
    : analysis;
}
