import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { LSPErrorCodes, ResponseError, type CancellationToken, type Connection } from "vscode-languageserver/node";
import { REQUESTS, type LogListing, type ReadLogParams } from "../../../../shared/src/protocol";
import type { ImportedLog } from "../io/import-log";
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
  connection.onRequest(
    REQUESTS.readLog,
    async ({ path }: ReadLogParams, token: CancellationToken): Promise<LogListing> => {
      lastRead = await readInWorker(
        path,
        (percent) => void connection.sendNotification(REQUESTS.logProgress, { percent }),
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
    },
  );
  connection.onRequest(REQUESTS.loggedPlan, ({ index }: { index: number }) => {
    const text = lastRead?.queries[index]?.text ?? null;
    lastRead = undefined;
    return text;
  });
}
