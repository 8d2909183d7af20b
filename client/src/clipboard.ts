import { env, window, workspace } from "vscode";
import { LANGUAGE_ID } from "../../shared/src/protocol";

/** In an untitled editor, so that no file is written or overwritten. */
export async function newPlanFromClipboard(): Promise<void> {
  const content = await env.clipboard.readText();
  if (content.trim() === "")
    return void window.showInformationMessage(
      'The clipboard is empty. Copy the output of df.explain("formatted") first.',
    );
  await window.showTextDocument(await workspace.openTextDocument({ language: LANGUAGE_ID, content }));
}

export async function copy(text: string, notice: string): Promise<void> {
  await env.clipboard.writeText(text);
  void window.showInformationMessage(notice);
}
