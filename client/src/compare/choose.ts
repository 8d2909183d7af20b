// Asks which run to compare a plan with.
import { basename } from "node:path";
import { languages, window, workspace, type TextDocument, type Uri } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { LANGUAGE_ID } from "../../../shared/src/protocol";
import { inert } from "../../../shared/src/wording";
import { openEventLog } from "../event-log";

const MOST_FILES_LISTED = 200;

export const isPlan = (document: TextDocument | undefined): document is TextDocument =>
  document?.languageId === LANGUAGE_ID;

async function browse(client: LanguageClient, title: string): Promise<TextDocument | undefined> {
  const [uri] = (await window.showOpenDialog({ title, openLabel: "Compare" })) ?? [];
  if (!uri) return undefined;
  return /\.(plan|txt)$/i.test(uri.path) ? asPlan(uri) : openEventLog(client, uri);
}

async function asPlan(uri: Uri): Promise<TextDocument> {
  const document = await workspace.openTextDocument(uri);
  return isPlan(document) ? document : languages.setTextDocumentLanguage(document, LANGUAGE_ID);
}

export async function chooseRun(client: LanguageClient, title: string, other?: Uri): Promise<TextDocument | undefined> {
  const open = workspace.textDocuments.filter(isPlan).map(({ uri }) => uri);
  const found = await workspace.findFiles("**/*.plan", "**/node_modules/**", MOST_FILES_LISTED);
  const uris = new Map([...open, ...found].map((uri) => [uri.toString(), uri]));
  uris.delete(other?.toString() ?? "");
  const items = [...uris.values()].map((uri) => ({
    label: inert(basename(uri.path)),
    description: inert(workspace.asRelativePath(uri)),
    uri,
  }));
  const elsewhere = { label: "$(folder-opened) An event log or another plan…", description: "", uri: undefined };
  const picked = await window.showQuickPick([...items, elsewhere], { title, matchOnDescription: true });
  return picked && (picked.uri ? asPlan(picked.uri) : browse(client, title));
}
