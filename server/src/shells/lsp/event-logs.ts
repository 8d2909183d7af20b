import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { LSPErrorCodes, ResponseError, type CancellationToken, type Connection } from "vscode-languageserver/node";
import { LOG_PROGRESS, LOGGED_PLAN, READ_LOG } from "../../../../shared/src/requests";
import type { ImportedLog } from "../../api";
import type { WorkerMessage } from "../io/import-worker";

function readInWorker(
  path: string,
  onProgress: (percent: number) => void,
  token: CancellationToken,
): Promise<ImportedLog> {
  const worker = new Worker(join(__dirname, "import-worker.js"), { workerData: path });
  return new Promise<ImportedLog>((resolve, reject) => {
    const fail = (message: string): void => reject(new ResponseError(LSPErrorCodes.RequestFailed, message));
    const cancel = (): void => reject(new ResponseError(LSPErrorCodes.RequestCancelled, "Cancelled."));
    if (token.isCancellationRequested) cancel();
    token.onCancellationRequested(cancel);
    worker.on("error", (error) => fail(error.message));
    worker.on("message", (message: WorkerMessage) => {
      if ("percent" in message) onProgress(message.percent);
      else if ("log" in message) resolve(message.log);
      else fail(message.error);
    });
  }).finally(() => void worker.terminate());
}

/** The listing goes first and one query's text after, since a log's plans can come to hundreds of megabytes. */
export function serveEventLogs(connection: Connection): void {
  const textsByListing = new Map<number, readonly string[]>();
  let lastId = 0;
  connection.onRequest(READ_LOG, async ({ path }, token) => {
    const { notices, queries } = await readInWorker(
      path,
      (percent) => void connection.sendNotification(LOG_PROGRESS, { path, percent }),
      token,
    );
    const id = ++lastId;
    if (queries.length > 0)
      textsByListing.set(
        id,
        queries.map(({ text }) => text),
      );
    return { id, notices, queries: queries.map((query) => ({ ...query, text: undefined, hasWarning: undefined })) };
  });
  connection.onRequest(LOGGED_PLAN, ({ listing = lastId, index }) => {
    const text = textsByListing.get(listing)?.[index] ?? null;
    textsByListing.delete(listing);
    return text;
  });
}
