import {
  CodeLensRefreshRequest,
  createConnection,
  DidChangeConfigurationNotification,
  DidChangeTextDocumentNotification,
  DidChangeWatchedFilesNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  MessageType,
  ShowMessageNotification,
  TextDocumentSyncKind,
} from "vscode-languageserver/node";
import { version } from "../../../../package.json";
import { CAPTURE_SNIPPET } from "../../../../shared/src/requests";
import { readConfiguration } from "../../api";
import { SNIPPETS } from "../capture/snippets";
import { abilitiesOf } from "./abilities";
import { serveComparison } from "./comparison";
import { serveEventLogs } from "./event-logs";
import { CAPABILITIES, serveFeatures } from "./features";
import { Workspace } from "./workspace";

const namesTransport = process.argv.some((arg) => /^--(stdio|node-ipc|socket|pipe)\b/.test(arg));
const connection = namesTransport ? createConnection() : createConnection(process.stdin, process.stdout);
const workspace = new Workspace(connection, refreshViews);
let abilities = abilitiesOf({ capabilities: {} });

function refreshViews(): void {
  if (abilities.refreshesInlayHints) void connection.languages.inlayHint.refresh();
  if (abilities.refreshesLenses) void connection.sendRequest(CodeLensRefreshRequest.type);
}

function configure(section: unknown): void {
  const { options, mistakes } = readConfiguration(section);
  for (const message of mistakes)
    void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
  workspace.configure(options);
}

function loadConfiguration(pushed?: unknown): void {
  if (abilities.givesConfiguration)
    connection.workspace.getConfiguration("joinsight").then(configure, () => configure(pushed));
  else configure(pushed);
}

/** Only the text of `.sql` files is asked for, so that our features stay out of them. */
function followQueryFiles(): void {
  const pattern = "**/*.sql";
  const documentSelector = [{ pattern }];
  if (abilities.watchesFiles)
    void connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: pattern }] });
  if (!abilities.registersDocuments) return;
  void connection.client.register(DidOpenTextDocumentNotification.type, { documentSelector });
  void connection.client.register(DidChangeTextDocumentNotification.type, {
    documentSelector,
    syncKind: TextDocumentSyncKind.Incremental,
  });
  void connection.client.register(DidCloseTextDocumentNotification.type, { documentSelector });
}

connection.onInitialize((params) => {
  abilities = abilitiesOf(params);
  return {
    serverInfo: { name: "joinsight", version },
    capabilities: CAPABILITIES,
  };
});

connection.onInitialized(() => {
  if (abilities.registersConfiguration)
    void connection.client.register(DidChangeConfigurationNotification.type, { section: "joinsight" });
  followQueryFiles();
  loadConfiguration();
});

connection.onDidChangeConfiguration(({ settings }) =>
  loadConfiguration((settings as { joinsight?: unknown } | null)?.joinsight),
);
serveFeatures(connection, workspace, () => abilities);
connection.onRequest(CAPTURE_SNIPPET, ({ language }) => SNIPPETS[language]);
serveEventLogs(connection);
serveComparison(connection, workspace);

// A client that refuses a registration must not end the server.
process.on("unhandledRejection", (reason) => connection.console.error(String(reason)));

connection.listen();
