// The cells of an exported Databricks notebook that are not Python.

import type { Span } from "../../text/span";

export type Magic = Span & Readonly<{ kind: "sql" } | { kind: "run"; module: readonly string[] }>;

const MAGIC_CELL = /^# MAGIC +%(sql|run)\b(.*(?:\r?\n# MAGIC.*)*)/gm;

export function magicCellsIn(text: string): Magic[] {
  return [...text.matchAll(MAGIC_CELL)].map(({ index: start, 0: cell, 1: kind, 2: rest = "" }) => {
    const span = { start, end: start + cell.length };
    const path = /[\w./-]+/.exec(rest.replaceAll("# MAGIC", ""))?.[0] ?? "";
    return kind === "sql" ? { ...span, kind } : { ...span, kind: "run", module: path.split("/").slice(-1) };
  });
}
