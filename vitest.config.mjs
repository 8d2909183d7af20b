import { defineConfig } from "vitest/config";

const MINUTE = 60_000;
const project = (name, include, timeout, retry = 0) => ({
  test: { name, include, retry, testTimeout: timeout, hookTimeout: timeout },
});
/** The workbench drops a key or a hover now and then on a busy machine. The report names each test that was retried. */
const BROWSER_RETRIES = 2;

export default defineConfig({
  test: {
    projects: [
      project("unit", ["{shared,server}/test/**/*.test.ts", "test/*.test.ts"], 2 * MINUTE),
      project("editor", ["test/editor/host.test.ts"], 5 * MINUTE),
      project("browser", ["test/editor/!(host).test.ts"], 5 * MINUTE, BROWSER_RETRIES),
      project("install", ["test/install/*.test.ts"], 10 * MINUTE),
      project("spark", ["test/spark/!(table-formats).test.ts"], 15 * MINUTE),
      project("formats", ["test/spark/table-formats.test.ts"], 15 * MINUTE),
    ],
  },
});
