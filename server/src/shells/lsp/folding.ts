import { FoldingRangeKind, type FoldingRange } from "vscode-languageserver/node";
import { foldsOf } from "../../api";
import { rangeIn, type Snapshot } from "./snapshot";

/** An editor keeps one fold for a line, so the longest is sent. It can be set to start with imports folded. */
export function folding(snapshot: Snapshot): FoldingRange[] {
  const folds = new Map<number, FoldingRange>();
  for (const fold of foldsOf(snapshot.analysis)) {
    const { start, end } = rangeIn(snapshot.document, fold);
    const kind = fold.isPreamble ? FoldingRangeKind.Imports : undefined;
    if (end.line > (folds.get(start.line)?.endLine ?? start.line))
      folds.set(start.line, { startLine: start.line, endLine: end.line, kind });
  }
  return [...folds.values()];
}
