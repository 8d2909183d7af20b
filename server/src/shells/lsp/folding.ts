import type { FoldingRange } from "vscode-languageserver/node";
import { foldsOf } from "../../api";
import { rangeIn, type Snapshot } from "./snapshot";

/** An editor keeps one fold for a line, so the longest is sent. */
export function folding(snapshot: Snapshot): FoldingRange[] {
  const endLines = new Map<number, number>();
  for (const span of foldsOf(snapshot.analysis)) {
    const { start, end } = rangeIn(snapshot.document, span);
    if (end.line > (endLines.get(start.line) ?? start.line)) endLines.set(start.line, end.line);
  }
  return [...endLines].map(([startLine, endLine]) => ({ startLine, endLine }));
}
