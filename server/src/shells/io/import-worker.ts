// Reads a log on a thread of its own, so that the language server keeps answering.
import { parentPort, workerData } from "node:worker_threads";
import type { ImportedLog } from "../../api";
import { importLog } from "./import-log";

export type WorkerMessage = { readonly percent: number } | { readonly log: ImportedLog } | { readonly error: string };

const post = (message: WorkerMessage): void => parentPort?.postMessage(message);
let reported = 0;

importLog(workerData as string, (share) => {
  const percent = Math.floor(share * 100);
  if (percent > reported) post({ percent: (reported = percent) });
}).then(
  (log) => post({ log }),
  (error: Error) => post({ error: error.message }),
);
