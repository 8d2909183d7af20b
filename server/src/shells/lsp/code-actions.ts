import type { CodeAction, CodeActionParams, WorkspaceEdit } from "vscode-languageserver/node";
import { CLIENT_COMMANDS } from "../../../../shared/src/protocol";
import { checksumOf, FIX_COMMANDS, type SourceEdit } from "../../../../shared/src/source-edit";
import { actionsAt, type Action, type FileEdit } from "../../api";
import type { ClientAbilities } from "./abilities";
import { rangeIn, type Snapshot } from "./snapshot";

/** Versions let the editor refuse an edit that was made for an older text. */
function workspaceEdit(snapshot: Snapshot, files: readonly FileEdit[], versioned: boolean): WorkspaceEdit {
  const changes = files.map(({ path, edits }) => {
    const file = path === null ? snapshot : snapshot.sourceAt(path);
    return {
      textDocument: { uri: file.document.uri, version: file.version },
      edits: edits.map((edit) => ({ range: rangeIn(file.document, edit), newText: edit.text })),
    };
  });
  if (versioned) return { documentChanges: changes };
  return {
    changes: Object.fromEntries(changes.map(({ textDocument, edits }) => [textDocument.uri, edits])),
  };
}

export function toCodeAction(snapshot: Snapshot, action: Action, abilities: ClientAbilities): CodeAction | undefined {
  const base = { title: action.title, kind: "quickfix" };
  switch (action.kind) {
    case "edit": {
      const { title, files, isPreferred } = action;
      const edit = workspaceEdit(snapshot, files, abilities.versionedEdits);
      const [source] = files.flatMap(({ path }) => (path === null ? [] : snapshot.sourceAt(path).document));
      if (!source || !abilities.fixCommands) return { ...base, isPreferred, edit };
      const argument: SourceEdit = { edit, uri: source.uri, checksum: checksumOf(source.getText()) };
      return { ...base, isPreferred, command: { title, command: FIX_COMMANDS.editSource, arguments: [argument] } };
    }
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

/** VS Code hides a disabled quick fix, so its reason becomes an entry of its own. */
const reasonAction = (title: string): CodeAction => ({
  title,
  kind: "quickfix",
  command: { title, command: FIX_COMMANDS.tell, arguments: [title] },
});

export function toCodeActions(
  snapshot: Snapshot,
  actions: readonly Action[],
  { context }: CodeActionParams,
  abilities: ClientAbilities,
): CodeAction[] {
  const diagnostics = context.diagnostics.filter(({ source }) => source === "joinsight");
  const told = new Set<string>();
  const made = actions.flatMap((action) => {
    if (action.kind !== "unavailable" || !abilities.fixCommands) return toCodeAction(snapshot, action, abilities) ?? [];
    if (told.has(action.notice)) return [];
    told.add(action.notice);
    return reasonAction(action.notice);
  });
  return made.map((action) => ({ ...action, diagnostics }));
}

export function codeActions(snapshot: Snapshot, params: CodeActionParams, abilities: ClientAbilities): CodeAction[] {
  const actions = actionsAt(snapshot.analysis, snapshot.document.offsetAt(params.range.start));
  return toCodeActions(snapshot, actions, params, abilities);
}
