// A plan that was commented out has the same marker as the comments around it, which must stay comments.

const PLAIN_MARKER = /^\s*(?:--|#|\/\/)\s*$/;
const HEADER = /^\s*={2,5} [A-Z]/;
const OF_A_PLAN = /[:+]- |#\d|^\s*(?:={2,5} [A-Z]|\(\d+\) [A-Z])/;
const HEADING = /^\s*\(\d+\) [A-Z]/;
const FIELD = /^\s*[A-Z][\w ]{0,30}(?:\[\d+\])? ?: /;

export const isCommentMarker = (prefix: string): boolean => PLAIN_MARKER.test(prefix);

/** The indexes, as for `slice`, of the plan among lines that were read without their marker. */
export function planAmong(lines: readonly string[], firstBranch: number): [from: number, to: number] {
  const header = lines.slice(0, firstBranch).findIndex((line) => HEADER.test(line));
  let last = lines.findLastIndex((line) => OF_A_PLAN.test(line));
  if (lines.some((line) => HEADING.test(line))) while (FIELD.test(lines[last + 1] ?? "")) last++;
  while (lines[last + 1]?.trim() === "") last++;
  return [header < 0 ? Math.max(0, firstBranch - 1) : header, last + 1];
}
