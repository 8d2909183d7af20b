// How well one join of the code fits one join of the plan.

import { type BySide, type JoinType, SIDES } from "../../../../shared/src/joins";
import type { CodeJoin, CodeTables } from "../../read/python/model";
import { CAN_BECOME } from "./query-match";

/** What the plan shows of a join. All in lower case. */
export interface Planned {
  readonly type: JoinType;
  readonly tables: BySide<CodeTables>;
  /** For each key, or for a condition without keys, the columns in it. */
  readonly keys: readonly (readonly string[])[];
}

export interface Fit {
  /** The weightiest figure first. */
  readonly score: readonly number[];
  /** A table of the code is one of the plan's. Keys alone prove less. */
  readonly hasTable: boolean;
}

const FIT = { none: -1, partly: 0, open: 1, named: 2, exact: 3 };

function fitOfSide(written: CodeTables, planned: CodeTables): number {
  const unclaimed = [...planned];
  let [named, lost] = [0, 0];
  for (const table of written.filter(Boolean)) {
    const at = unclaimed.indexOf(table);
    if (at < 0) lost++;
    else named += unclaimed.splice(at, 1).length;
  }
  const unknown = written.length - named - lost;
  const nameless = unclaimed.filter((table) => table === undefined).length;
  // The optimizer moves a semi join below other joins, and drops an outer join whose columns are not used.
  if (lost > nameless) return named > 0 && unclaimed.length === 0 ? FIT.partly : FIT.none;
  if (unknown === 0 && unclaimed.length > lost) return FIT.none;
  return named === planned.length && unknown === 0 ? FIT.exact : named > 0 ? FIT.named : FIT.open;
}

function fitsType(written: CodeJoin["type"], planned: JoinType): boolean {
  return written === undefined || written === planned || CAN_BECOME[written]?.includes(planned) === true;
}

export function fitOf(code: CodeJoin, { type, tables, keys }: Planned): Fit | undefined {
  if (!fitsType(code.type, type)) return undefined;
  const [left, right] = [fitOfSide(code.left.tables, tables.left), fitOfSide(code.right.tables, tables.right)];
  const [worse, better] = [Math.min(left, right), Math.max(left, right)];
  if (worse === FIT.none || (worse === FIT.partly && better !== FIT.exact)) return undefined;

  // A filter above an inner join can add keys to it, so one named key is enough.
  const named = keys.filter((columns) => columns.some((column) => code.keyWords?.has(column))).length;
  const mayRename = code.form.kind === "sql" && worse === FIT.exact;
  if (code.keyWords && keys.length > 0 && named === 0 && !mayRename) return undefined;

  const mentioned = SIDES.filter((side) =>
    tables[side].some((table) => table && code[side].mentions.includes(table)),
  ).length;
  const hasTable = better >= FIT.named;
  if (!hasTable && named + mentioned === 0) return undefined;
  return { score: [left + right, mentioned, named, Number(code.type === type)], hasTable };
}
