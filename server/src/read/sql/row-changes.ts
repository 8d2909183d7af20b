// The parts of a MERGE, an UPDATE or a DELETE that make its joins.
import { isSymbol, isWord, readDottedName, type Token } from "./tokens";

export interface WrittenChange {
  readonly target: readonly Token[];
  /** A MERGE's. */
  readonly source: readonly Token[] | undefined;
  /** The conditions and assignments. */
  readonly rest: readonly Token[];
}

/** Undefined unless such a statement starts at `from`. */
export function readChange(tokens: readonly Token[], from: number): WrittenChange | undefined {
  const next = (after: number, word: string): number =>
    tokens.findIndex((token, at) => at > after && isWord(token, word) && !isSymbol(tokens[at - 1], "."));
  if (isWord(tokens[from], "MERGE")) {
    // `WITH SCHEMA EVOLUTION` may stand before `INTO`.
    const into = next(from, "INTO");
    const using = next(into, "USING");
    const on = next(using, "ON");
    if (into < 0 || using < 0 || on < 0) return undefined;
    return { target: tokens.slice(into + 1, using), source: tokens.slice(using + 1, on), rest: tokens.slice(on) };
  }
  const isDelete = isWord(tokens[from], "DELETE") && isWord(tokens[from + 1], "FROM");
  const end = isDelete ? next(from, "WHERE") : isWord(tokens[from], "UPDATE") ? next(from, "SET") : -1;
  if (end < 0) return undefined;
  return { target: tokens.slice(from + (isDelete ? 2 : 1), end), source: undefined, rest: tokens.slice(end) };
}

/** `SELECT *` hands none of these on. */
const HIDDEN_COLUMNS = ["_metadata", "_file", "_pos", "_partition", "_spec_id", "_deleted"];

/** Whether the source is a table that a subquery around it would leave with the same name and columns. */
export function canEnclose(source: readonly Token[], words: ReadonlySet<string>): boolean {
  const table = readDottedName(source, 0);
  if (!table || HIDDEN_COLUMNS.some((column) => words.has(column))) return false;
  const alias = readDottedName(source, table.next + Number(isWord(source[table.next], "AS")));
  const name = alias ?? table;
  return name.next === source.length && name.parts.length === 1 && name.parts[0] !== undefined;
}
