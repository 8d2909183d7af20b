import type { Location, Range } from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Analysis, SourcePlace, Span } from "../../api";

export function rangeIn(document: TextDocument, { start, end }: Span): Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}

export interface VersionedDocument {
  readonly document: TextDocument;
  /** Null where it was read from disk. */
  readonly version: number | null;
}

export interface Source extends VersionedDocument {
  /** The editor's text has moved on since it was read. */
  readonly isBehind: boolean;
}

/** One version of a document, analysed once and handed to every feature. */
export interface Snapshot extends VersionedDocument {
  readonly version: number;
  readonly analysis: Analysis;
  /** A file of its code, with the text that was analysed. */
  readonly sourceAt: (path: string) => Source;
}

export function locationOf({ sourceAt }: Snapshot, place: SourcePlace): Location {
  const { document } = sourceAt(place.path);
  return { uri: document.uri, range: rangeIn(document, place) };
}
