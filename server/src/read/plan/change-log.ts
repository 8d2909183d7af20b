// A block of Spark's plan change log, which prints the plan before and after the rule side by side.
import { bySide, JOIN_TYPES, type BySide, type JoinType, type Side } from "../../../../shared/src/joins";
import { checkCount, MAX_JOINS } from "../limits";
import { lineEndAt, testAt } from "../../text/lines";
import type { Span } from "../../text/span";

export interface LoggedSide {
  /** The strategy on this side before and after the rule, in upper case. */
  readonly before: string | undefined;
  readonly after: string | undefined;
  /** The shuffle stage that the side is, if it is one. */
  readonly stage: number | undefined;
}

export interface LoggedJoin extends BySide<LoggedSide> {
  readonly type: JoinType;
  readonly line: Span;
  /** The word `Join` in the plan after the rule. */
  readonly name: Span;
}

const HEADER = /=== Applying Rule \S*(?:DynamicJoinSelection|DemoteBroadcastHashJoin) ===/y;
const BLOCK_LINE = /[ !][ :+]*[A-Z'-]/y;
const JOIN = new RegExp(`(?<=^[ !]|[:+]- |   )Join (${JOIN_TYPES.join("|")})`, "g");
const STAGE = /^[ :!]*[:+]- LogicalQueryStage (?:(?! {3}).)*, ShuffleQueryStage (\d+)(?: {3}|$)/;
/** The stage pattern backtracks at each character, so it gets no more of a line than any real one needs. */
const LONGEST_STAGE_LINE = 100_000;
const FENCE = "===";

interface Line {
  readonly start: number;
  readonly text: string;
}

function blockAt(text: string, header: number): Line[] {
  const lines: Line[] = [];
  for (let start = lineEndAt(text, header) + 1, end; testAt(BLOCK_LINE, text, start); start = end + 1)
    lines.push({ start, text: text.slice(start, (end = lineEndAt(text, start))) });
  return lines;
}

const strategyIn = (half: string, side: Side): string | undefined =>
  new RegExp(`${side}Hint=\\(strategy=(\\w+)`).exec(half)?.[1]?.toUpperCase();

function joinsIn(lines: readonly Line[]): LoggedJoin[] {
  /** For each column, the stages of the children that hang there; the block is read from the bottom up. */
  const children = new Map<number, Partial<Record<Side, number>>>();
  const joins: LoggedJoin[] = [];
  for (const { start, text } of lines.toReversed()) {
    const [before, after] = text.matchAll(JOIN);
    if (before && after) {
      const stages = children.get(before.index) ?? {};
      const sides = bySide((side) => ({
        before: strategyIn(text.slice(0, after.index), side),
        after: strategyIn(text.slice(after.index), side),
        stage: stages[side],
      }));
      const name = { start: start + after.index, end: start + after.index + "Join".length };
      joins.push({ type: after[1] as JoinType, line: { start, end: start + text.length }, name, ...sides });
    }
    const column = text.search(/[:+]- /);
    const stage = STAGE.exec(text.slice(0, LONGEST_STAGE_LINE))?.[1];
    const id = stage === undefined ? undefined : Number(stage);
    children.set(column, text[column] === "+" ? { right: id } : { ...children.get(column), left: id });
  }
  return joins.reverse();
}

export function readChangeLog(text: string): LoggedJoin[] {
  const joins: LoggedJoin[] = [];
  for (let at = text.indexOf(FENCE); at >= 0; at = text.indexOf(FENCE, at + FENCE.length)) {
    if (!testAt(HEADER, text, at)) continue;
    const block = blockAt(text, at);
    for (const join of joinsIn(block)) checkCount(joins.push(join), MAX_JOINS, "joins");
    at = Math.max(at, (block.at(-1)?.start ?? lineEndAt(text, at)) - FENCE.length);
  }
  return joins;
}

export const addedHint = ({ before, after }: LoggedSide): string | undefined => (before === after ? undefined : after);
