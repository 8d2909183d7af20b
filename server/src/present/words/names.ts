// What we call joins and their sides, the same everywhere.
import {
  opposite,
  SIDES,
  type BySide,
  type Choice,
  type JoinType,
  type Side,
  type Strategy,
} from "../../../../shared/src/joins";
import { MAX_TABLES } from "../../infer/evidence/subtrees";
import type { JoinReport, Tables } from "../../report/model";
import { capitalised, code, shortened } from "../../text/quote";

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
export function tablesLabel(tables: Tables = []): string | undefined {
  const first = tables.find((table) => table !== null);
  if (!first) return undefined;
  const others = tables.length - 1;
  const second = others === 1 && tables[0] ? tables[1] : undefined;
  const rest = second ? shortened(second, 40) : `${others}${tables.length === MAX_TABLES ? " or" : ""} more`;
  return shortened(first, 60) + (others ? ` + ${rest}` : "");
}

/** "orders ⋈ customers". Not safe as Markdown either. */
export const joinName = (sides: BySide<{ readonly tables: Tables }>): string =>
  SIDES.map((side) => tablesLabel(sides[side].tables) ?? "?").join(" ⋈ ");

/** A side within a sentence. */
export function sideName(join: JoinReport, side: Side, quote: (text: string) => string = code): string {
  const label = tablesLabel(join[side].tables);
  if (!label) return `the ${side} side`;
  return label === tablesLabel(join[opposite(side)].tables) ? `the ${side} ${quote(label)}` : quote(label);
}

/** A side at the start of a sentence. */
export const subject = (join: JoinReport, side: Side): string => capitalised(sideName(join, side));

export const unquoted = (text: string): string => text;
