import { resolve } from "node:path";
import { CompletionItemKind, type CompletionItem, type CompletionParams, type Range } from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { complete } from "../../api";
import { CODE, entriesOf, PASSED_OVER } from "../io/find-sources";
import type { Snapshot } from "./snapshot";

const LONGEST_LINE = 10_000;

/** The folders typed so far, and the name that is being typed. */
const SOURCE_PATH = /^\s*--\s*source:?[ \t]+(.*[/\\])?([^/\\]*)$/i;

function pathsIn(folder: string, range: Range): CompletionItem[] {
  return entriesOf(folder).flatMap((entry) => {
    const isFolder = entry.isDirectory();
    if (isFolder ? PASSED_OVER.test(entry.name) : !CODE.test(entry.name)) return [];
    const label = entry.name + (isFolder ? "/" : "");
    const kind = isFolder ? CompletionItemKind.Folder : CompletionItemKind.File;
    return { label, kind, textEdit: { range, newText: label } };
  });
}

export function completion(
  document: TextDocument,
  params: CompletionParams,
  analysed: () => Snapshot,
  folder: string,
): CompletionItem[] {
  const { line, character } = params.position;
  if (character > LONGEST_LINE) return [];
  const typed = document.getText({ start: { line, character: 0 }, end: params.position });
  // Most comments are the user's own words, so a list opens there only when asked for.
  if (params.context?.triggerCharacter && typed.trim() === "--") return [];
  const back = (length: number): Range => ({ start: { line, character: typed.length - length }, end: params.position });
  const [, above = "", name] = SOURCE_PATH.exec(typed) ?? [];
  if (name !== undefined) return pathsIn(resolve(folder, above), back(name.length));
  const { replaces, suggestions } = complete(typed, document.offsetAt(params.position), () => analysed().analysis);
  const range = back(replaces);
  return suggestions.map(({ label, suffix, about }) => ({
    // The list is too narrow for a whole key.
    label: label.replace(/^spark\.sql\./, ""),
    filterText: label,
    kind: suffix === "=" ? CompletionItemKind.Property : CompletionItemKind.Keyword,
    documentation: about && { kind: "markdown", value: about },
    textEdit: { range, newText: label + suffix },
  }));
}
