// A plan that starts in the middle of a line, or has lost its line ends altogether.
import { operatorNamed } from "../plan/operators";
import { standsAsOperator } from "../plan/operator-syntax";
import { lineEndAt, lineStartAt, testAt } from "../../text/lines";
import type { Pass, Replace } from "../../text/mapped-text";
import { MARK, type Repair } from "./branches";

const HEADER = /== (?:Physical|(?:Parsed|Analyzed|Optimized) Logical) Plan ==|=== Applying Rule \S+ ===/y;
const OPERATOR = /(?:[*^] ?(?:\(\d+\) )?|[!'])?\b([A-Z][A-Za-z]{3,60})\b/g;
/** More than a logger puts before a plan, and little enough to search on every line. */
const LONGEST_LEAD = 2000;

/** Puts what follows on a line of its own. A quote or a border that opened the cell goes. */
function breakBefore(text: string, lineStart: number, at: number, replace: Replace): void {
  const lead = text.slice(Math.max(lineStart, at - LONGEST_LEAD), at);
  const kept = lead
    .trimEnd()
    .replace(/("{3}|["'|`])$/, "")
    .trimEnd();
  if (lead.trim()) replace(at - lead.length + kept.length, at, kept || lead.length < at - lineStart ? "\n" : "");
}

export const splitBeforeHeaders: Pass = (text, replace) => {
  for (let at = text.indexOf("==", 1); at >= 0; at = text.indexOf("==", at + "==".length)) {
    const endsLine = text[at - 1] !== "\n" && testAt(HEADER, text, at) && testAt(/[ \t]*$/my, text, HEADER.lastIndex);
    if (endsLine) breakBefore(text, lineStartAt(text, at), at, replace);
  }
};

function rootOn(line: string): number | undefined {
  for (const { index, 0: found, 1: name = "" } of line.matchAll(OPERATOR)) {
    const { kind } = operatorNamed(name);
    const end = index + found.length;
    if (!line.slice(0, index).trim() && kind !== "unknown") return undefined;
    const hasArguments =
      kind === "join" ? standsAsOperator(line, end) : testAt(/ ?\(\d+\)| isFinalPlan| Insert| ?[([].*#/y, line, end);
    if (kind !== "unknown" && hasArguments) return index;
  }
  return undefined;
}

/** `INFO Job: plan: AdaptiveSparkPlan isFinalPlan=true`, with the tree below it. */
export const splitBeforeRoots: Repair = (text, replace, branches) => {
  branches.forEach(({ start, mark, isBare }, index) => {
    const above = branches[index - 1]?.end ?? -1;
    if (!isBare || mark !== start || start - above <= 1) return;
    const lineStart = lineStartAt(text, start - 1);
    const line = text.slice(lineStart, Math.min(start - 1, lineStart + LONGEST_LEAD));
    const root =
      lineStart > above && !/^\s*--/.test(line) && !/^\w+( \[\d+\])?: .*#/.test(line) ? rootOn(line) : undefined;
    if (root) breakBefore(text, lineStart, lineStart + root, replace);
  });
};

/** One or two marks on a line can be prose that quotes a plan. */
const MARKS_OF_A_FLAT_TREE = 3;

/** A web form turned each line end into a space. */
export const restoreLineEnds: Repair = (text, replace, branches) => {
  branches.forEach(({ start, mark, end }, index) => {
    if (branches[index - 1]?.end === start - 1 || branches[index + 1]?.start === end + 1) return;
    const line = text.slice(start, lineEndAt(text, mark));
    const marks = [...line.matchAll(new RegExp(MARK, "g"))];
    if (marks.length < MARKS_OF_A_FLAT_TREE || line.includes("\\n")) return;
    for (const { index: at, 0: run } of line.matchAll(/[ :]+|== [A-Z][\w ]{1,30} Plan ==/g)) {
      const after = start + at + run.length;
      const leadsToBranch = text.startsWith("+- ", after) || (run.endsWith(":") && text.startsWith("- ", after));
      const space = run.startsWith("=")
        ? text[after] === " "
          ? after
          : -1
        : leadsToBranch && run.includes(" ")
          ? start + at + run.indexOf(" ")
          : -1;
      if (space >= 0) replace(space, space + 1, "\n");
    }
  });
};
