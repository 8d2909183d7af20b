// What we call joins, sides and sizes, the same everywhere.
import { opposite, SIDES, type Choice, type JoinType, type Side, type Strategy } from "../../../../shared/src/joins";
import { childOn } from "../../infer/evidence/inputs";
import type { JoinEvidence } from "../../infer/evidence/joins";
import { MAX_TABLES, type Sources, type Subtrees } from "../../infer/evidence/subtrees";
import type { PlanNode } from "../../read/plan/model";
import { isBounded, middle, type Bounds } from "../../read/plan/statistics";
import { counted, formatBytes, formatCount } from "../../text/quantities";
import { code, shortened } from "../../text/quote";

export const STRATEGY_NAMES: Readonly<Record<Strategy, string>> = {
  "sort-merge": "sort-merge join",
  "broadcast-hash": "broadcast hash join",
  "shuffled-hash": "shuffled hash join",
  "broadcast-nested-loop": "broadcast nested loop join",
  cartesian: "cartesian product",
  unknown: "join of an unknown kind",
};

export const SHORT_STRATEGY_NAMES: Readonly<Record<Strategy, string>> = {
  "sort-merge": "sort-merge",
  "broadcast-hash": "broadcast hash",
  "shuffled-hash": "shuffled hash",
  "broadcast-nested-loop": "nested loop",
  cartesian: "cartesian",
  unknown: "unknown kind",
};

export const TYPE_NAMES: Readonly<Record<JoinType, string>> = {
  Inner: "inner",
  Cross: "cross",
  LeftOuter: "left outer",
  RightOuter: "right outer",
  FullOuter: "full outer",
  LeftSemi: "left semi",
  LeftAnti: "left anti",
  LeftSingle: "left single",
  ExistenceJoin: "existence",
};

export function choiceName({ strategy, buildSide }: Choice): string {
  return STRATEGY_NAMES[strategy] + (buildSide ? ` (builds ${buildSide})` : "");
}

/** Not safe as Markdown: pass it through `code`. */
export function tablesLabel(sources: Sources): string | undefined {
  const first = sources.find((source) => source !== undefined);
  if (!first) return undefined;
  const others = sources.length - 1;
  const second = others === 1 && sources[0] ? sources[1]?.name : undefined;
  const rest = second ? shortened(second, 40) : `${others}${sources.length === MAX_TABLES ? " or" : ""} more`;
  return shortened(first.name, 60) + (others ? ` + ${rest}` : "");
}

/** "orders ⋈ customers". Not safe as Markdown either. */
export function joinName(subtrees: Subtrees, join: PlanNode): string {
  const inputs = SIDES.map((side) => childOn(join, side));
  return inputs.map((input) => (input && tablesLabel(subtrees.sourcesOf(input))) ?? "?").join(" ⋈ ");
}

/** A side as the subject of a sentence. */
export function sideName(join: JoinEvidence, side: Side, quote: (text: string) => string = code): string {
  const label = tablesLabel(join[side].sources);
  if (!label) return `the ${side} side`;
  return label === tablesLabel(join[opposite(side)].sources) ? `the ${side} ${quote(label)}` : quote(label);
}

export const unquoted = (text: string): string => text;

/** Bounds this close together come from rounding, and read better as one number. */
const isRounded = ({ min, max }: Bounds): boolean => max <= min * 1.11;

export function exactBoundsText(bounds: Bounds, format: (value: number) => string = formatCount): string {
  if (bounds.min === bounds.max) return format(bounds.max);
  if (!isBounded(bounds)) return `at least ${format(bounds.min)}`;
  return bounds.min <= 1 ? `at most ${format(bounds.max)}` : `${format(bounds.min)} to ${format(bounds.max)}`;
}

export const sizeText = (bytes: Bounds): string =>
  isRounded(bytes) ? formatBytes(middle(bytes)) : exactBoundsText(bytes, formatBytes);

export const rowsText = (rows: Bounds): string =>
  isRounded(rows) ? counted(middle(rows), "row") : `${exactBoundsText(rows)} rows`;

/** Undefined where neither number is known. */
export function measuredText({ bytes, rows }: { bytes: Bounds; rows: Bounds }): string | undefined {
  return (
    [isBounded(bytes) && sizeText(bytes), isBounded(rows) && rowsText(rows)].filter(Boolean).join(", ") || undefined
  );
}
