// A public interface: add fields, never rename or drop one.
import { bySide, RULE_HINTS, type Side } from "../../../../shared/src/joins";
import type { PlanReport, ReportedJoin } from "../../report/analysis";
import { joinFor } from "../../present/navigate/locate";
import { hintFixes } from "../../edit/hint-fixes";
import { addedHint, type LoggedJoin } from "../../read/plan/change-log";
import type { PlanNode } from "../../read/plan/model";
import { isJoin } from "../../read/plan/operators";
import { whatIfOutcomes } from "../../infer/verdict/predict";
import { assumptionsOf } from "../../present/words/assumptions";
import type { ExplainedFile, UnreadFile } from "./files";

type JoinJson = { readonly line: number } & Readonly<Record<string, unknown>>;

const OPEN_SIDE = { stage: null, hint: null, applied: "unknown", confidence: "unknown", possible: RULE_HINTS };

function sideJson(join: ReportedJoin, side: Side, isTwin: boolean): object {
  const { hint, applied, confidence, possible } = join.verdict[side];
  const { kind, stage, sources, userHint } = join[side];
  const tables = sources.flatMap((source) => source?.name ?? []);
  return {
    stage: (kind === "stage" && !isTwin ? stage?.id : undefined) ?? null,
    hint,
    applied,
    confidence,
    possible,
    userHint: userHint ?? null,
    tables,
  };
}

function liveFields({ analysis, lineOf }: ExplainedFile, join: ReportedJoin): object {
  const { initial, verdict } = join;
  return {
    buildSide: join.choice.buildSide,
    step: verdict.stepConfidence === "unknown" ? null : verdict.step,
    orderMattered: verdict.race,
    initial: initial ? { line: lineOf(initial.node), ...initial.choice } : null,
    findings: join.findings.map(({ code, text }) => ({ code, message: text })),
    whatIf: whatIfOutcomes(join),
    fixes: hintFixes(analysis, join).flatMap(({ sqlHint, outcome, sql, title, side, dataFrameCall }) =>
      sqlHint ? [{ hint: sqlHint, ...outcome, sql: sql ?? null, title, side, dataFrame: dataFrameCall }] : [],
    ),
  };
}

function joinJson(file: ExplainedFile, report: PlanReport, node: PlanNode): JoinJson {
  const { type, buildSide } = report.evidence.subtrees.argumentsOf(node);
  const join = joinFor(report, node);
  return {
    line: file.lineOf(node),
    section: node.section,
    operator: node.name,
    strategy: node.operator.strategy,
    joinType: type,
    buildSide,
    ...bySide((side) => (join ? sideJson(join, side, join.node !== node) : OPEN_SIDE)),
    assumptions: join ? assumptionsOf(join) : [],
    fixes: [],
    ...(join?.node === node && liveFields(file, join)),
  };
}

function loggedJoinJson({ analysis, lineAt }: ExplainedFile, join: LoggedJoin): JoinJson {
  const sides = bySide((side) => {
    const hint = addedHint(join[side]);
    return {
      ...OPEN_SIDE,
      stage: join[side].stage ?? null,
      ...(hint && { hint, confidence: "certain", possible: [hint] }),
    };
  });
  const line = lineAt(analysis.cleaned.toSource(join.name).start);
  return {
    line,
    section: "logical",
    operator: "Join",
    strategy: "unknown",
    joinType: join.type,
    buildSide: null,
    ...sides,
    assumptions: [],
    fixes: [],
  };
}

function fileJson(file: ExplainedFile | UnreadFile): object {
  if ("error" in file) return { ...file, joins: [], diagnostics: [] };
  const { path, analysis, lineAt } = file;
  const planned = analysis.plans.flatMap((report) =>
    report.evidence.plan.nodes.filter((node) => isJoin(node.operator)).map((node) => joinJson(file, report, node)),
  );
  return {
    path,
    joins: [...planned, ...analysis.loggedJoins.map((join) => loggedJoinJson(file, join))].sort(
      (a, b) => a.line - b.line,
    ),
    diagnostics: analysis.diagnostics.map(({ span, code, severity, message }) => ({
      line: lineAt(span.start),
      code,
      severity,
      message,
    })),
  };
}

/** JSON leaves the C1 controls as they are, and a terminal obeys some. */
const escapeControls = (json: string): string =>
  json.replace(/[\u007f-\u009f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);

export const jsonFormat = {
  file: (file: ExplainedFile | UnreadFile): string => escapeControls(JSON.stringify(fileJson(file), null, 2)),
  all: (files: readonly string[]): string => `{ "files": [${files.join(", ")}] }\n`,
};
