// The queries of a log that have joins, each saved and summed up.
import type { LoggedQuery, LogListing } from "../../../shared/src/protocol";
import type { Reading, Run } from "../read/eventlog/model";
import { analyze } from "../report/analysis";
import { applicationTitle, failureText, noticeText, planTextNotice, queryTitle, REFUSALS } from "./event-log";
import { messageOf } from "./findings/messages";
import { savedQuery } from "./log-saving";
import { findingsSummary, planSummary } from "./words/summary";

export interface ImportedQuery extends LoggedQuery {
  /** That of a `.plan` file. */
  readonly text: string;
}

export interface ImportedLog extends LogListing {
  /** The slowest first. */
  readonly queries: readonly ImportedQuery[];
}

/** Made from the saved text, so that it agrees with the file once that is opened. Undefined where there is no join. */
function summaryOf(text: string): string | undefined {
  const { plans, failure } = analyze(text).report;
  if (failure?.code === "limit-exceeded") return messageOf(failure);
  const hasJoins = plans.some(({ operators }) => operators.some(({ kind }) => kind === "join"));
  const [plan] = plans;
  return plan && hasJoins ? [planSummary(plan), findingsSummary(plan)].filter(Boolean).join(": ") : undefined;
}

function queriesWithJoins({ queries, notices }: Run, application: string | undefined): ImportedQuery[] {
  return queries.flatMap((query) => {
    const { id, durationMs, failure, planText } = query;
    const text = savedQuery(query, notices, application);
    const findings = summaryOf(text) ?? (planText?.isRebuilt === false ? "No join is readable" : undefined);
    if (findings === undefined) return [];
    return {
      id,
      description: queryTitle(query),
      durationMs,
      findings,
      ...(application && { application }),
      ...(failure && { failure: failureText(failure) }),
      ...(planText && { notice: planTextNotice(planText) }),
      text,
    };
  });
}

/** One that never finished may be the slowest of all. */
const slowestFirst = (a: LoggedQuery, b: LoggedQuery): number =>
  (b.durationMs ?? Number.MAX_VALUE) - (a.durationMs ?? Number.MAX_VALUE);

/** Where there are several logs, each notice names its own. */
export function listingOf(readings: readonly Reading[]): ImportedLog {
  const about = (path: string, text: string): string => (readings.length > 1 ? `${path}: ${text}` : text);
  const read = readings.filter((reading) => "run" in reading);
  const refused = readings.filter((reading) => "refusal" in reading);
  // A stray file that is damaged reads as a run of which nothing is known.
  const areSeveral = read.filter(({ run }) => run.application.version ?? run.queries.length > 0).length > 1;
  return {
    queries: read
      .flatMap(({ path, run }) =>
        queriesWithJoins(run, areSeveral ? applicationTitle(run.application, path) : undefined),
      )
      .sort(slowestFirst),
    notices: [
      ...read.flatMap(({ path, run }) => run.notices.map((notice) => about(path, noticeText(notice)))),
      ...refused.map(({ path, refusal }) => about(path, REFUSALS[refusal])),
    ],
  };
}
