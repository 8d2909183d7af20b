// The SQL metrics that are read from each task, as Spark names them.

/** RAPIDS has a name of its own. */
export const OUTPUT_ROWS = ["number of output rows", "output rows", "Number of rows produced"];
export const ROWS_WRITTEN = "shuffle records written";
export const ROWS_READ = "records read";
export const BYTES_READ = ["local bytes read", "remote bytes read"];
export const KEPT_PER_TASK: ReadonlySet<string> = new Set([...OUTPUT_ROWS, ROWS_WRITTEN, ROWS_READ, ...BYTES_READ]);
export const EXCHANGE_METRICS: readonly string[] = ["data size", ROWS_WRITTEN, "shuffle bytes written"];
