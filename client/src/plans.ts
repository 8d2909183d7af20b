// What the commands need to know of a plan's document.
import { posix } from "node:path";
import { window, workspace, type TextDocument, type TextEditor, type Uri } from "vscode";
import { LANGUAGE_ID } from "../../shared/src/protocol";

export const isPlan = (document: TextDocument | undefined): document is TextDocument =>
  document?.languageId === LANGUAGE_ID;

export const identify = (uri: Uri): { textDocument: { uri: string } } => ({ textDocument: { uri: uri.toString() } });

/** With its folder, since two runs' plans often have one name. */
export function nameOf(uri: Uri): string {
  if (workspace.getWorkspaceFolder(uri)) return workspace.asRelativePath(uri);
  return posix.join(...uri.path.split("/").slice(-2));
}

/** The active one before any other that is in view. */
export const planEditor = (uri?: Uri | string): TextEditor | undefined =>
  [window.activeTextEditor, ...window.visibleTextEditors].find(
    (editor) => isPlan(editor?.document) && (!uri || editor.document.uri.toString() === uri.toString()),
  );

export const askForPlan = (): void =>
  void window.showInformationMessage("Open a .plan file first, or run Joinsight: Open Spark Event Log.");
