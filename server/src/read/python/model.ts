// The joins that a program would make, as far as reading it shows.

import type { BySide, JoinType, UserHint } from "../../../../shared/src/joins";
import type { Span } from "../../text/span";
import type { Script, SqlJoin } from "../sql/model";

/** Lower-case names of tables or folders, left to right. Undefined stands for one or more that the code does not name. */
export type CodeTables = readonly (string | undefined)[];

export interface CodeHint {
  readonly hint: UserHint;
  readonly path: string;
  /** The text to delete to be rid of it. */
  readonly removal: readonly Span[];
}

export interface CodeSide {
  readonly tables: CodeTables;
  /** Words given to the unread function that made it, such as `orders` in `load("orders")`. */
  readonly mentions: readonly string[];
  /** The joins nearest below. */
  readonly joins: readonly CodeJoin[];
  readonly hint: CodeHint | undefined;
}

export interface Operand extends Span {
  /** A method can follow it with no parentheses around it. */
  readonly takesMethod: boolean;
}

/** One time that a `.join(` or a `JOIN` is reached. A loop or a helper reaches it several times. */
export interface CodeJoin extends BySide<CodeSide> {
  readonly path: string;
  /** The word `join` or `JOIN`. */
  readonly at: Span;
  /** Undefined where the code does not show it. */
  readonly type: JoinType | "subquery" | undefined;
  /** In lower case. Undefined where its condition may name other columns too. */
  readonly keyWords: ReadonlySet<string> | undefined;
  /** It stands in a loop whose rounds are unknown. */
  readonly mayRepeat: boolean;
  readonly form: Readonly<{ kind: "call"; operands: BySide<Operand> } | { kind: "sql"; join: SqlJoin; script: Script }>;
}

/** How a file writes a broadcast. */
export interface CodeStyle {
  /** Such as `F.broadcast`, where the file uses or imports that function. */
  readonly broadcast: string | undefined;
  readonly quote: '"' | "'";
}

export interface Program {
  readonly joins: readonly CodeJoin[];
  /** By path. */
  readonly styles: ReadonlyMap<string, CodeStyle>;
}
