import { spawn } from "node:child_process";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";

/** The built server over real LSP on stdio. */
export async function startServer({
  command = process.execPath,
  args = ["dist/server.js"],
  settings = {},
  initializationOptions = { hasClientCommands: true },
  trace = "verbose",
  isLikeVsCode = false,
  cannotRegister = undefined,
} = {}) {
  const child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
  const reader = new StreamMessageReader(child.stdout);
  // A server that is stopped inside a message would leave this timer running for ever.
  reader.partialMessageTimeout = 0;
  const connection = createMessageConnection(reader, new StreamMessageWriter(child.stdin));
  const notifications = [];
  const waiting = new Map();
  const versions = new Map();
  let configuration = settings;
  connection.onRequest((method, params) => {
    if (method === "workspace/configuration") return [configuration];
    notifications.push({ method, params });
    return null;
  });
  connection.onNotification((method, params) => {
    notifications.push({ method, params });
    if (method === "textDocument/publishDiagnostics") waiting.get(params.uri)?.(params.diagnostics);
  });
  connection.onNotification("$/logTrace", (params) => void notifications.push({ method: "$/logTrace", params }));
  connection.listen();
  const capabilities = {
    workspace: { configuration: true, workspaceEdit: { documentChanges: true } },
    textDocument: { codeAction: { disabledSupport: true } },
  };
  if (isLikeVsCode) {
    capabilities.window = { showDocument: { support: true } };
    capabilities.workspace.didChangeWatchedFiles = { dynamicRegistration: true };
    for (const feature of ["synchronization", "hover", "codeLens", "codeAction"].filter(
      (each) => each !== cannotRegister,
    ))
      capabilities.textDocument[feature] = { ...capabilities.textDocument[feature], dynamicRegistration: true };
  }
  const initialized = await connection.sendRequest("initialize", {
    processId: process.pid,
    rootUri: null,
    capabilities,
    initializationOptions,
    trace,
  });
  await connection.sendNotification("initialized", {});

  const nextDiagnostics = (uri) => new Promise((resolve) => waiting.set(uri, resolve));
  const notify = (method, params) => connection.sendNotification(method, params);
  const request = (method, uri, params = {}) =>
    connection.sendRequest(`textDocument/${method}`, { textDocument: { uri }, ...params });
  return {
    pid: child.pid,
    connection,
    initialized,
    request,
    nextDiagnostics,
    received: (method) => notifications.filter((each) => each.method === method).map(({ params }) => params),
    analyses: () => notifications.filter(({ params }) => params?.message?.startsWith("analysed")).length,
    open(uri, text, languageId = "spark-plan") {
      versions.set(uri, 1);
      void notify("textDocument/didOpen", { textDocument: { uri, languageId, version: 1, text } });
      return nextDiagnostics(uri);
    },
    change(uri, text) {
      versions.set(uri, versions.get(uri) + 1);
      void notify("textDocument/didChange", {
        textDocument: { uri, version: versions.get(uri) },
        contentChanges: [{ text }],
      });
      return nextDiagnostics(uri);
    },
    close(uri) {
      void notify("textDocument/didClose", { textDocument: { uri } });
      return nextDiagnostics(uri);
    },
    configure(next) {
      configuration = next;
      return notify("workspace/didChangeConfiguration", { settings: null });
    },
    hover: async (uri, position) => (await request("hover", uri, { position }))?.contents.value,
    actions: (uri, position) =>
      request("codeAction", uri, { range: { start: position, end: position }, context: { diagnostics: [] } }),
    stop() {
      connection.dispose();
      child.kill();
    },
  };
}

const documentOf = (text) => TextDocument.create("", "", 0, text);

export function positionOf(text, needle, from = 0) {
  if (!text.includes(needle, from)) throw new Error(`no "${needle}" in the text`);
  return documentOf(text).positionAt(text.indexOf(needle, from));
}

export const textIn = (text, range) => documentOf(text).getText(range);
export const edited = (text, edits) => TextDocument.applyEdits(documentOf(text), edits);
export const applied = (text, action, document = 0) => edited(text, action.edit.documentChanges[document].edits);
