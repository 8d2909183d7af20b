import type { Position, Range } from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Analysis } from "../../report/analysis";
import type { PlanNode } from "../../read/plan/model";
import type { Span } from "../../text/span";

export function rangeIn(document: TextDocument, { start, end }: Span): Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}

export interface Neighbour {
  readonly document: TextDocument;
  /** Null where it was read from disk. */
  readonly version: number | null;
}

/** One version of a document, analysed once and handed to every feature. */
export class Snapshot {
  readonly version: number;

  constructor(
    readonly document: TextDocument,
    readonly analysis: Analysis,
    readonly neighbour: Neighbour | undefined,
  ) {
    this.version = document.version;
  }

  /** The offset in the cleaned text. */
  offsetAt(position: Position): number {
    return this.analysis.cleaned.fromSource(this.document.offsetAt(position));
  }

  /** `span` is in the cleaned text. */
  rangeOf(span: Span): Range {
    return rangeIn(this.document, this.analysis.cleaned.toSource(span));
  }

  readonly lineOf = (node: PlanNode): number => this.rangeOf(node).start.line + 1;
}
