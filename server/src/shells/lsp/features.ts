// Which request each feature answers, and from which snapshot.
import { TextDocumentSyncKind, type Connection, type ServerCapabilities } from "vscode-languageserver/node";
import type { OperatorRef } from "../../../../shared/src/picture";
import { OPERATOR_AT, OPERATOR_DETAILS, PICTURE } from "../../../../shared/src/requests";
import type { ClientAbilities } from "./abilities";
import { codeActions } from "./code-actions";
import { codeLenses } from "./code-lenses";
import { completion } from "./completion";
import { definition } from "./definition";
import { folding } from "./folding";
import { formatting } from "./formatting";
import { hover } from "./hover";
import { inlayHints } from "./inlay-hints";
import { outline } from "./outline";
import { operatorAt, operatorDetails, picture } from "./picture";
import type { Snapshot } from "./snapshot";
import type { Workspace } from "./workspace";

export const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: TextDocumentSyncKind.Incremental,
  hoverProvider: true,
  documentFormattingProvider: true,
  codeActionProvider: { codeActionKinds: ["quickfix"] },
  inlayHintProvider: true,
  documentSymbolProvider: true,
  foldingRangeProvider: true,
  definitionProvider: true,
  completionProvider: { triggerCharacters: [" ", ".", "="] },
  codeLensProvider: { resolveProvider: false },
};

interface InDocument {
  readonly textDocument: { readonly uri: string };
}
type Feature<Params, Result> = (snapshot: Snapshot, params: Params) => Result;

export function serveFeatures(connection: Connection, workspace: Workspace, abilities: () => ClientAbilities): void {
  const atOnce =
    <Params extends InDocument, Result>(feature: Feature<Params, Result>) =>
    (params: Params): Result | null => {
      const snapshot = workspace.snapshotOf(params.textDocument.uri);
      return snapshot ? feature(snapshot, params) : null;
    };
  const whenSettled =
    <Params extends InDocument, Result>(feature: Feature<Params, Result>) =>
    async (params: Params): Promise<Result | null> => {
      await workspace.settled(params.textDocument.uri);
      return atOnce(feature)(params);
    };
  const withCurrentQuery =
    <Params extends InDocument, Result>(feature: Feature<Params, Result>) =>
    (params: Params): Result | null => {
      workspace.rereadQuery(params.textDocument.uri);
      return atOnce(feature)(params);
    };

  connection.onHover(atOnce(hover));
  connection.onDefinition(atOnce(definition));
  connection.onDocumentFormatting(atOnce(formatting));
  connection.languages.inlayHint.on(whenSettled(inlayHints));
  connection.onDocumentSymbol(whenSettled(outline));
  connection.onFoldingRanges(whenSettled(folding));
  connection.onCodeLens(whenSettled((snapshot) => codeLenses(snapshot, abilities())));
  connection.onCodeAction(withCurrentQuery((snapshot, params) => codeActions(snapshot, params, abilities())));
  connection.onRequest(PICTURE, whenSettled(picture));
  connection.onRequest(OPERATOR_AT, whenSettled(operatorAt));
  connection.onRequest(
    OPERATOR_DETAILS,
    withCurrentQuery((snapshot, params: InDocument & OperatorRef) => operatorDetails(snapshot, params, abilities())),
  );
  connection.onCompletion((params) => {
    const { uri } = params.textDocument;
    const document = workspace.documentAt(uri);
    return document && completion(document, params, () => workspace.snapshotOf(uri) as Snapshot);
  });
}
