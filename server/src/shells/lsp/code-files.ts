// Keeps the editor in step with the linked code: the warnings in it, and which of its files we ask to hear of.
import { basename } from "node:path";
import {
  BulkRegistration,
  CodeActionRequest,
  CodeLensRequest,
  DidChangeTextDocumentNotification,
  DidChangeWatchedFilesNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  HoverRequest,
  TextDocumentSyncKind,
  type Connection,
  type Disposable,
} from "vscode-languageserver/node";
import { codePathsOf } from "../../api";
import type { ClientAbilities } from "./abilities";
import { diagnosticsInCode, marksIn } from "./in-code";
import type { Workspace } from "./workspace";

const ANY_CODE = "**/*.{py,sql}";

/** Globs have no escape that every editor knows. */
const globFor = (path: string): string => `**/${basename(path).replace(/[^\w.-]/g, "?")}`;

/** Holds one registration, and renews it when its patterns change. */
function registrar(register: (patterns: string[]) => Promise<Disposable>): (patterns: string[]) => void {
  let key = "";
  let held: Promise<Disposable | undefined> = Promise.resolve(undefined);
  return (patterns) => {
    if (key === patterns.join()) return;
    key = patterns.join();
    held = held
      .then((old) => (old?.dispose(), patterns.length > 0 ? register(patterns) : undefined))
      .catch(() => undefined);
  };
}

export class CodeFiles {
  /** By path, the URI of each file that holds a join. */
  private marked = new Map<string, string>();

  private readonly watch = registrar((patterns) =>
    this.connection.client.register(DidChangeWatchedFilesNotification.type, {
      watchers: patterns.map((globPattern) => ({ globPattern })),
    }),
  );

  private readonly follow = registrar((patterns) => {
    const [all, documentSelector] = [BulkRegistration.create(), patterns.map((pattern) => ({ pattern }))];
    all.add(DidChangeTextDocumentNotification.type, { documentSelector, syncKind: TextDocumentSyncKind.Incremental });
    all.add(DidCloseTextDocumentNotification.type, { documentSelector });
    all.add(DidOpenTextDocumentNotification.type, { documentSelector });
    return this.connection.client.register(all);
  });

  private readonly serve = registrar((patterns) => {
    const [all, documentSelector] = [BulkRegistration.create(), patterns.map((pattern) => ({ pattern }))];
    all.add(HoverRequest.type, { documentSelector });
    all.add(CodeLensRequest.type, { documentSelector });
    all.add(CodeActionRequest.type, { documentSelector, codeActionKinds: ["quickfix"] });
    return this.connection.client.register(all);
  });

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
  ) {}

  /** Returns whether any file shows a join, or did until now. */
  update({ watchesFiles, registersDocuments }: ClientAbilities): boolean {
    const { connection, workspace, marked: before } = this;
    const snapshots = workspace.plans().flatMap((uri) => workspace.snapshotOf(uri) ?? []);
    const sources = new Map(
      snapshots.flatMap(({ analysis, sourceAt }) => codePathsOf(analysis.report).map((path) => [path, sourceAt(path)])),
    );
    this.marked = new Map([...sources].map(([path, { document }]) => [path, document.uri]));
    for (const [path, uri] of before) if (!sources.has(path)) void connection.sendDiagnostics({ uri, diagnostics: [] });
    for (const [path, { document, version, isBehind }] of sources) {
      // Until the new text is read, the editor moves the warnings that it has.
      if (isBehind) continue;
      const diagnostics = diagnosticsInCode(marksIn(path, snapshots), workspace.links);
      void connection.sendDiagnostics({ uri: document.uri, version: version ?? undefined, diagnostics });
    }

    if (watchesFiles) this.watch(snapshots.length > 0 ? [ANY_CODE] : []);
    if (registersDocuments) {
      this.follow(workspace.hasLinkedCode ? [ANY_CODE] : []);
      this.serve([...new Set([...sources.keys()].map(globFor))].sort());
    }
    return before.size + sources.size > 0;
  }
}
