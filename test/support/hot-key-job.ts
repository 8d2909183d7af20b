// A PySpark job of five joins, and Spark 4.1.2's log of a run in which one seller had most of the sales.
import { readFileSync } from "node:fs";
import { importLog } from "../../server/src/shells/io/import-log";

const LOG = "test/fixtures/hot-key-job/log.zstd";
/** It is kept as it ran, so its ending hides it from the Python linters. */
export const JOB = readFileSync("test/fixtures/hot-key-job/job.py.txt", "utf8");
export const HOT_JOIN = '.join(df6.withColumnRenamed("id", "seller_id"), "seller_id", "inner")';
export const HINTED_JOIN = '.join(df6.withColumnRenamed("id", "seller_id").hint("broadcast"), "seller_id", "inner")';
/** From 1. */
export const HOT_LINE = 26;

export const loggedPlan = async () => (await importLog(LOG)).queries[0].text;

/** A job of the same shape and keys, on other tables. */
export const otherJob = (number) =>
  JOB.replace(/(?<=["/])(sales|calendar|campaigns|devices|sellers|products)(?=")/g, `$1_${number}`);
