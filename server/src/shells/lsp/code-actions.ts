import type { CodeAction, CodeActionParams, TextDocumentEdit, WorkspaceEdit } from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { CLIENT_COMMANDS } from "../../../../shared/src/protocol";
import { joinFor, locate } from "../../present/navigate/locate";
import { actionsFor, type Action } from "../../edit/actions";
import type { TextEdit } from "../../text/span";
import type { ClientAbilities } from "./abilities";
import { rangeIn, type Snapshot } from "./snapshot";

/** Versions let the editor refuse an edit that was made for an older text. */
function workspaceEdit(snapshot: Snapshot, action: Action & { kind: "edit" }, versioned: boolean): WorkspaceEdit {
  const change = (document: TextDocument, version: number | null, edits: readonly TextEdit[]): TextDocumentEdit => ({
    textDocument: { uri: document.uri, version },
    edits: edits.map((edit) => ({ range: rangeIn(document, edit), newText: edit.text })),
  });
  const { neighbour } = snapshot;
  const changes = [change(snapshot.document, snapshot.version, action.planEdits)];
  if (neighbour && action.neighbourEdits.length)
    changes.push(change(neighbour.document, neighbour.version, action.neighbourEdits));
  if (versioned) return { documentChanges: changes };
  return {
    changes: Object.fromEntries(
      changes.map(({ textDocument, edits }) => [textDocument.uri, edits.filter((edit) => "newText" in edit)]),
    ),
  };
}

export function toCodeAction(snapshot: Snapshot, action: Action, abilities: ClientAbilities): CodeAction | undefined {
  const base = { title: action.title, kind: "quickfix" };
  switch (action.kind) {
    case "edit":
      return {
        ...base,
        isPreferred: action.isPreferred,
        edit: workspaceEdit(snapshot, action, abilities.versionedEdits),
      };
    case "copy":
      return abilities.clientCommands
        ? {
            ...base,
            command: { title: action.title, command: CLIENT_COMMANDS.copy, arguments: [action.text, action.notice] },
          }
        : undefined;
    case "capture":
      return abilities.clientCommands
        ? { ...base, command: { title: action.title, command: CLIENT_COMMANDS.copyCaptureSnippet } }
        : undefined;
    case "unavailable":
      return abilities.disabledActions ? { ...base, disabled: { reason: action.reason } } : undefined;
  }
}

export function codeActions(
  snapshot: Snapshot,
  { range, context }: CodeActionParams,
  abilities: ClientAbilities,
): CodeAction[] {
  const found = locate(snapshot.analysis, snapshot.offsetAt(range.start));
  const join = found && joinFor(found.report, found.node);
  if (!join) return [];
  const diagnostics = context.diagnostics.filter(({ source }) => source === "joinsight");
  return actionsFor(snapshot.analysis, join).flatMap((action) => {
    const made = toCodeAction(snapshot, action, abilities);
    return made ? [{ ...made, diagnostics }] : [];
  });
}
