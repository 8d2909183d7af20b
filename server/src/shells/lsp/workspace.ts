// The open documents, and when each is analysed.
import { isDeepStrictEqual } from "node:util";
import { TextDocuments, type Connection } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { analyze, DEFAULT_OPTIONS, type Options, type SourceFile } from "../../api";
import { readSource, sourcePathsOf } from "../io/source-files";
import { diagnostics, readLinks } from "./diagnostics";
import type { Snapshot, VersionedDocument } from "./snapshot";

/** Longer than the gap between two keystrokes of a burst. */
const QUIET_MS = 120;

/** The old side of a diff: a copy that cannot be edited, and whose findings would double those of the file. */
const OLD_VERSION = /^(git|gitlens|git-graph|gitfs|hg|svn|pr|review|vscode-local-history|conflictResolution):/i;

const isQueryFile = ({ uri, languageId }: TextDocument): boolean =>
  /\.sql([?#]|$)/i.test(uri) && languageId !== "spark-plan";

const asSourceFile = ({ document, isNotUtf8 }: VersionedDocument): SourceFile => ({
  path: document.uri,
  text: document.getText(),
  isNotUtf8,
});

export class Workspace {
  private readonly documents = new TextDocuments(TextDocument);
  private readonly links = readLinks();
  private readonly snapshots = new Map<string, Snapshot>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  /** Requests that wait for a document's edits to pause. */
  private readonly waiting = new Map<string, (() => void)[]>();
  /** Undefined while the editor's settings are on their way. */
  private options: Options | undefined;

  /** `onOutsideChange` is called when results changed although their document did not. */
  constructor(
    private readonly connection: Connection,
    private readonly onOutsideChange: () => void,
  ) {
    const opening = new Set<string>();
    this.documents.onDidOpen(({ document }) => opening.add(document.uri));
    this.documents.onDidChangeContent(({ document }) => {
      if (isQueryFile(document)) this.queryChanged(document.uri);
      else this.refresh(document.uri, opening.has(document.uri) ? 0 : QUIET_MS);
      opening.delete(document.uri);
    });
    this.documents.onDidClose(({ document }) =>
      isQueryFile(document) ? this.queryChanged(document.uri) : this.forget(document.uri),
    );
    connection.onDidChangeWatchedFiles(({ changes }) => changes.forEach(({ uri }) => this.queryChanged(uri)));
    this.documents.listen(connection);
  }

  configure(options: Options): void {
    this.options = options;
    for (const document of this.documents.all()) if (!isQueryFile(document)) this.refresh(document.uri, 0);
    if (this.snapshots.size > 0) this.onOutsideChange();
  }

  documentAt(uri: string): TextDocument | undefined {
    const document = this.documents.get(uri);
    return document && !isQueryFile(document) && !OLD_VERSION.test(uri) ? document : undefined;
  }

  /** Always of the document as it is now. */
  snapshotOf(uri: string): Snapshot | undefined {
    const document = this.documentAt(uri);
    if (!document) return undefined;
    let snapshot = this.snapshots.get(uri);
    if (!snapshot) {
      const sources = this.sourcesOf(uri);
      const files = sources.map(asSourceFile);
      const analysis = analyze(document.getText(), this.options ?? DEFAULT_OPTIONS, files);
      this.snapshots.set(uri, (snapshot = { document, version: document.version, analysis, sources }));
      this.connection.tracer.log(`analysed ${uri} at version ${document.version}`);
    }
    return snapshot;
  }

  /** For what an editor asks by itself after each edit, so that a burst is still analysed once. */
  async settled(uri: string): Promise<void> {
    if (this.timers.has(uri))
      await new Promise<void>((resume) => this.waiting.set(uri, [...(this.waiting.get(uri) ?? []), resume]));
  }

  /** For a feature that edits the query: not every editor tells us when it changes on disk. */
  rereadQuery(uri: string): void {
    const known = this.snapshots.get(uri);
    if (known && !isDeepStrictEqual(known.sources.map(asSourceFile), this.sourcesOf(uri).map(asSourceFile)))
      this.refresh(uri, QUIET_MS);
  }

  private sourcesOf(planUri: string): VersionedDocument[] {
    return sourcePathsOf(planUri).flatMap((uri): VersionedDocument[] => {
      const open = this.documents.get(uri);
      // An editor shows U+FFFD for bytes that it could not decode, and would save that in their place.
      if (open) return [{ document: open, version: open.version, isNotUtf8: open.getText().includes("\uFFFD") }];
      const file = uri.startsWith("file:") ? readSource(new URL(uri)) : undefined;
      if (!file) return [];
      return [{ document: TextDocument.create(uri, "sql", 0, file.text), version: null, isNotUtf8: file.isNotUtf8 }];
    });
  }

  private queryChanged(sqlUri: string): void {
    for (const uri of this.documents.keys()) {
      if (!sourcePathsOf(uri).includes(sqlUri)) continue;
      this.refresh(uri, QUIET_MS);
      this.onOutsideChange();
    }
  }

  private refresh(uri: string, delay: number): void {
    this.snapshots.delete(uri);
    clearTimeout(this.timers.get(uri));
    if (delay === 0) this.publish(uri);
    else
      this.timers.set(
        uri,
        setTimeout(() => this.publish(uri), delay),
      );
  }

  /** Analysis and sending are one synchronous step, so what is sent is never of an older text. */
  private publish(uri: string): void {
    this.settle(uri);
    const snapshot = this.options && this.snapshotOf(uri);
    if (snapshot)
      void this.connection.sendDiagnostics({
        uri,
        version: snapshot.version,
        diagnostics: diagnostics(snapshot, this.links),
      });
  }

  private settle(uri: string): void {
    clearTimeout(this.timers.get(uri));
    this.timers.delete(uri);
    for (const resume of this.waiting.get(uri) ?? []) resume();
    this.waiting.delete(uri);
  }

  private forget(uri: string): void {
    this.settle(uri);
    this.snapshots.delete(uri);
    void this.connection.sendDiagnostics({ uri, diagnostics: [] });
  }
}
