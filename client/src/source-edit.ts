import { posix } from "node:path";
import { window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { checksumOf, type SourceEdit } from "../../shared/src/source-edit";
import { showBeside } from "./show-text";

/** Shows the file, then edits it. Unlike a code action's own edit, this one is not saved by `files.refactoring.autoSave`. */
export async function editSource(client: LanguageClient, { edit, uri, checksum }: SourceEdit): Promise<void> {
  const converter = client.protocol2CodeConverter;
  const changes = await converter.asWorkspaceEdit(edit);
  const document = await workspace.openTextDocument(converter.asUri(uri));
  // A fix that was chosen in the code itself leaves the cursor where it is.
  const start = window.activeTextEditor?.document === document ? undefined : changes.get(document.uri)[0]?.range.start;
  await showBeside(document.uri, {
    selection: start && document.lineAt(Math.min(start.line, document.lineCount - 1)).range,
  });
  const isApplied = checksumOf(document.getText()) === checksum && (await workspace.applyEdit(changes));
  if (!isApplied)
    void window.showWarningMessage(
      `${posix.basename(document.uri.path)} was left alone: it is read-only, or its text here is not what Joinsight read. Check its encoding, and choose the fix again.`,
    );
}
