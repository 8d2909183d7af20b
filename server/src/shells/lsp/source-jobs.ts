import { join } from "node:path";
import { Worker } from "node:worker_threads";
import type { ResultOf, SourceJob } from "../io/source-worker";

export interface Running<Result> {
  /** Undefined once it is cancelled. */
  readonly result: Promise<Result | undefined>;
  readonly cancel: () => void;
}

export function inWorker<Job extends SourceJob>(job: Job): Running<ResultOf<Job>> {
  const worker = new Worker(join(__dirname, "source-worker.js"), { workerData: job });
  const result = new Promise<ResultOf<Job> | undefined>((resolve, reject) => {
    worker.on("message", resolve).on("error", reject).on("messageerror", reject);
    worker.on("exit", () => resolve(undefined));
  });
  return { result, cancel: () => void worker.terminate() };
}
