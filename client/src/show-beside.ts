import { TabInputText, ViewColumn, window, type Range, type Uri } from "vscode";

/** Shows a place where its file is open already, or else beside the active editor, so that plan and code stay in view. */
export async function showBeside(uri: Uri, selection?: Range): Promise<void> {
  const holders = window.tabGroups.all.filter(({ tabs }) =>
    tabs.some(({ input }) => input instanceof TabInputText && input.uri.toString() === uri.toString()),
  );
  const group = holders.find(({ isActive }) => !isActive) ?? holders[0];
  await window.showTextDocument(uri, { viewColumn: group?.viewColumn ?? ViewColumn.Beside, preview: false, selection });
}
