import { commands, Uri, window, type ExtensionContext } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import {
  CLIENT_COMMANDS,
  LANGUAGE_ID,
  type CaptureLanguage,
  type InitializationOptions,
} from "../../shared/src/protocol";
import { FIX_COMMANDS, type FixOptions, type SourceEdit } from "../../shared/src/source-edit";
import { copyCaptureSnippet } from "./capture";
import { copy, newPlanFromClipboard } from "./clipboard";
import { ComparisonView } from "./compare/view";
import { openEventLog } from "./event-log";
import { openExample } from "./example";
import { withSpacedCells } from "./hover";
import { linkToSource } from "./link-source";
import { PicturePanels } from "./picture/panels";
import { showBeside } from "./show-beside";
import { editSource } from "./source-edit";

let running: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const initializationOptions: InitializationOptions & FixOptions = { hasClientCommands: true, hasFixCommands: true };
  const server = { module: context.asAbsolutePath("dist/server.js"), transport: TransportKind.ipc };
  const client: LanguageClient = new LanguageClient("joinsight", "Joinsight", server, {
    documentSelector: [{ language: LANGUAGE_ID }],
    initializationOptions,
    middleware: {
      window: {
        async showDocument({ uri, selection }) {
          const converter = client.protocol2CodeConverter;
          await showBeside(converter.asUri(uri), converter.asRange(selection));
          return { success: true };
        },
      },
      provideHover: async (document, position, token, next) => withSpacedCells(await next(document, position, token)),
    },
  });
  const pictures = new PicturePanels(client, Uri.joinPath(context.extensionUri, "dist"));
  context.subscriptions.push(
    pictures,
    commands.registerCommand(CLIENT_COMMANDS.showPlan, (uri?: Uri | string, plan?: unknown) =>
      pictures.show(uri, plan),
    ),
    commands.registerCommand("joinsight.openExample", () => openExample(context.extensionUri)),
    commands.registerCommand("joinsight.newPlanFromClipboard", newPlanFromClipboard),
    commands.registerCommand("joinsight.openEventLog", (uri?: Uri) => openEventLog(client, uri)),
    commands.registerCommand(CLIENT_COMMANDS.copyCaptureSnippet, (language?: CaptureLanguage) =>
      copyCaptureSnippet(client, language),
    ),
    commands.registerCommand("joinsight.linkToSource", () => linkToSource(client, { alwaysAsks: true })),
    commands.registerCommand(CLIENT_COMMANDS.findCode, (uri: string) =>
      linkToSource(client, { uri, alwaysAsks: false }),
    ),
    commands.registerCommand(CLIENT_COMMANDS.copy, copy),
    commands.registerCommand(FIX_COMMANDS.editSource, (edit: SourceEdit) => editSource(client, edit)),
    commands.registerCommand(FIX_COMMANDS.tell, (message: string) => void window.showInformationMessage(message)),
  );
  const comparison = new ComparisonView(client);
  context.subscriptions.push(
    comparison,
    commands.registerCommand("joinsight.compareWith", () => comparison.compareWith()),
  );
  running = client;
  await client.start();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
