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
  let lastRead: ImportedLog | undefined;
  connection.onRequest(READ_LOG, async ({ path }, token) => {
    lastRead = await readInWorker(
      path,
      (percent) => void connection.sendNotification(LOG_PROGRESS, { percent }),
      token,
    );
    return {
      notices: lastRead.notices,
      queries: lastRead.queries.map(({ id, description, durationMs, findings }) => ({
        id,
        description,
        durationMs,
        findings,
      })),
    };
  });
  connection.onRequest(LOGGED_PLAN, ({ index }) => {
    const text = lastRead?.queries[index]?.text ?? null;
    lastRead = undefined;
    return text;
  });
}
