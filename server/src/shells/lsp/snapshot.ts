import type { Range } from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Analysis, Span } from "../../api";

export function rangeIn(document: TextDocument, { start, end }: Span): Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}

export interface VersionedDocument {
  readonly document: TextDocument;
  /** As it was when it was analysed. Null where it was read from disk. */
  readonly version: number | null;
  readonly isNotUtf8?: boolean;
}

/** One version of a document, analysed once and handed to every feature. */
export interface Snapshot extends VersionedDocument {
  readonly version: number;
  readonly analysis: Analysis;
  readonly sources: readonly VersionedDocument[];
}
