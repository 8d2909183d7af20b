import { lineEndAt, lineStartAt, testAt } from "../../text/lines";

/** A line on which `+- ` or `:- ` leads to an operator: the surest sign of a plan, whatever surrounds it. */
export interface Branch {
  readonly start: number;
  /** The offset of the `+` or `:`. */
  readonly mark: number;
  readonly end: number;
  /** Nothing but tree drawing stands before the mark. */
  readonly isBare: boolean;
}

export const MARK = /[:+]- +(?:[*^!'] ?)?(?:\(\d+\) ?)?!?[A-Z=]/y;
const BARE = /[ :\t]*[:+]- /y;

let surveyed: { text: string; branches: readonly Branch[] } | undefined;

/** Most passes change nothing, so one survey serves them all. */
export function branchesIn(text: string): readonly Branch[] {
  if (surveyed?.text === text) return surveyed.branches;
  const branches: Branch[] = [];
  for (let dash = text.indexOf("- ", 1), from = 0; dash >= 0; dash = text.indexOf("- ", dash + 1)) {
    const mark = dash - 1;
    if (!testAt(MARK, text, mark)) continue;
    const isNextBare = testAt(BARE, text, from) && BARE.lastIndex === mark + 3;
    const start = isNextBare ? from : lineStartAt(text, mark);
    dash = lineEndAt(text, mark);
    branches.push({ start, mark, end: dash, isBare: isNextBare || testAt(BARE, text, start) });
    from = dash + 1;
  }
  surveyed = { text, branches };
  return branches;
}

/** Lets go of the text, which may be large. */
export function forgetBranches(): void {
  surveyed = undefined;
}
