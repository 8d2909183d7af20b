import { SymbolKind, type DocumentSymbol } from "vscode-languageserver/node";
import { outlineOf, type OutlineEntry } from "../../api";
import { rangeIn, type Snapshot } from "./snapshot";

const KINDS = { plan: SymbolKind.Module, section: SymbolKind.Namespace, join: SymbolKind.Operator };

export function outline(snapshot: Snapshot): DocumentSymbol[] {
  const toSymbol = (entry: OutlineEntry): DocumentSymbol => ({
    name: entry.title,
    detail: entry.detail,
    kind: KINDS[entry.kind],
    range: rangeIn(snapshot.document, entry),
    selectionRange: rangeIn(snapshot.document, entry.name),
    children: entry.children.map(toSymbol),
  });
  return outlineOf(snapshot.analysis).map(toSymbol);
}
