// Wording that both the editor and the server put before the user.
import type { LoggedQuery } from "./protocol";

/** In VS Code a notification makes a link of `[text](target)`, and a list makes an icon of `$(name)`. */
export const inert = (text: string): string => text.replace(/[\]$](?=\()/g, "$&\u200B");

export function formatDuration(ms: number | null): string {
  if (ms === null) return "unfinished";
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${(ms / 60_000).toFixed(1)} min`;
}

/** How a query ended, and in which application. */
export function queryOutcome({ durationMs, failure, application }: LoggedQuery): string {
  const time = formatDuration(durationMs);
  const outcome = failure === undefined ? time : `failed after ${time}`;
  return application === undefined ? outcome : `${outcome} in ${application}`;
}

/** What a list says under a query. */
export const queryDetails = ({ failure, findings, notice }: LoggedQuery): string[] =>
  [findings, failure, notice].filter((line) => line !== undefined);
