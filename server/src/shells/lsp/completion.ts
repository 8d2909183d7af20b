import { CompletionItemKind, type CompletionItem, type CompletionParams } from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { complete } from "../../api";
import type { Snapshot } from "./snapshot";

const LONGEST_LINE = 10_000;

export function completion(
  document: TextDocument,
  params: CompletionParams,
  analysed: () => Snapshot,
): CompletionItem[] {
  const { line, character } = params.position;
  if (character > LONGEST_LINE) return [];
  const typed = document.getText({ start: { line, character: 0 }, end: params.position });
  // Most comments are the user's own words, so a list opens there only when asked for.
  if (params.context?.triggerCharacter && typed.trim() === "--") return [];
  const { replaces, suggestions } = complete(typed, document.offsetAt(params.position), () => analysed().analysis);
  const range = { start: { line, character: typed.length - replaces }, end: params.position };
  return suggestions.map(({ label, suffix, about }) => ({
    // The list is too narrow for a whole key.
    label: label.replace(/^spark\.sql\./, ""),
    filterText: label,
    kind: suffix === "=" ? CompletionItemKind.Property : CompletionItemKind.Keyword,
    documentation: about && { kind: "markdown", value: about },
    textEdit: { range, newText: label + suffix },
  }));
}
