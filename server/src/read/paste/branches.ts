import { lineEndAt, lineStartAt, testAt } from "../../text/lines";
import type { Replace } from "../../text/mapped-text";
import { STEP } from "../plan/drawing";

/** A line on which `+- ` or `:- ` leads to an operator: the surest sign of a plan, whatever surrounds it. */
export interface Branch {
  readonly start: number;
  /** The offset of the `+` or `:`. */
  readonly mark: number;
  readonly end: number;
  /** Nothing but tree drawing stands before the mark. */
  readonly isBare: boolean;
}

/** Undoes one kind of damage, and leaves a text without that kind as it is. `branches` are those of `text`. */
export type Repair = (text: string, replace: Replace, branches: readonly Branch[]) => void;

export const MARK = /[:+]- +(?:[*^!'] ?)?(?:\(\d+\) ?)?!?[A-Z=]/y;
const BARE = /[ :\t]*[:+]- /y;

export function branchesIn(text: string): Branch[] {
  const branches: Branch[] = [];
  for (let dash = text.indexOf("- ", 1); dash >= 0; dash = text.indexOf("- ", dash + 1)) {
    const mark = dash - 1;
    if (!testAt(MARK, text, mark)) continue;
    const start = lineStartAt(text, mark);
    const end = lineEndAt(text, mark);
    branches.push({ start, mark, end, isBare: testAt(BARE, text, start) });
    dash = end;
  }
  return branches;
}

/** Whether Spark could have drawn a branch at this column. */
export const isOnGrid = (column: number): boolean => column % STEP === 0;
