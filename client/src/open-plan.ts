import { window, workspace, type TextDocument } from "vscode";
import { LANGUAGE_ID } from "../../shared/src/protocol";

/** In an untitled editor, so that no file is written or overwritten. */
export async function openPlan(content: string): Promise<TextDocument> {
  const document = await workspace.openTextDocument({ language: LANGUAGE_ID, content });
  await window.showTextDocument(document);
  return document;
}
