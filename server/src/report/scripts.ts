// The SQL that goes with a plan: that in its own file, or else a source file that is shown to hold its query.
import type { StatedSettings } from "../../../shared/src/settings";
import { sourcePastLimit, sourceUnused, type FileFinding } from "../advise/file";
import { matchStatement } from "../infer/evidence/statement-match";
import { checkCount, MAX_QUERY_SIZE } from "../read/limits";
import type { Plan } from "../read/plan/model";
import type { SourceFile } from "../read/source-file";
import type { Script } from "../read/sql/model";
import { scanSql } from "../read/sql/scanner";
import type { Span } from "../text/span";

export interface PlanScript {
  readonly script: Script | undefined;
  /** What a source file sets for the query. */
  readonly settings: StatedSettings;
  readonly findings: readonly FileFinding[];
}

const QUERY_LIMIT = { most: MAX_QUERY_SIZE, of: "characters of SQL for one plan" } as const;

const without = (...findings: FileFinding[]): PlanScript => ({ script: undefined, settings: {}, findings });

function inPlanFile(plan: Plan, spans: readonly Span[]): PlanScript | undefined {
  const size = spans.reduce((sum, { start, end }) => sum + end - start, 0);
  checkCount(size, QUERY_LIMIT.most, QUERY_LIMIT.of);
  const whole = scanSql(plan.text, spans);
  if (!whole.selects.some(({ from }) => from)) return undefined;
  const { script, mismatch } = matchStatement(plan, whole);
  const at = { start: plan.start, end: plan.start };
  return { script, settings: {}, findings: mismatch ? [{ ...sourceUnused(mismatch, undefined), at }] : [] };
}

function inSource(plan: Plan, { path, text, isNotUtf8 }: SourceFile): PlanScript {
  if (isNotUtf8) return without(sourceUnused("not-utf8", path));
  if (text.length > QUERY_LIMIT.most) return without(sourcePastLimit(QUERY_LIMIT));
  const { script, settings, mismatch } = matchStatement(plan, scanSql(text, [{ start: 0, end: text.length }], path));
  const findings = mismatch ? [sourceUnused(mismatch, path)] : [];
  const isOfUse = mismatch !== "no-match" && script.selects.some(({ from }) => from);
  return isOfUse ? { script, settings, findings } : without(...findings);
}

export function scriptFor(plan: Plan, queries: readonly Span[], sources: readonly SourceFile[]): PlanScript {
  const own = inPlanFile(plan, queries);
  if (own) return own;
  const tried = sources.map((source) => inSource(plan, source));
  return tried.find(({ script }) => script) ?? without(...tried.flatMap(({ findings }) => findings));
}
