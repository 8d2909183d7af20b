// How a file writes what a fix would add to it.

import type { CodeStyle } from "./model";
import type { Scope } from "./values";

const BROADCAST_CALL = /^[^#\n]*?(?<![\w.])((?:\w+\.)?broadcast)\(/gm;
/** These broadcast a variable, not a frame. */
const SPARK_CONTEXT = /^(sc|sparkContext|spark_context)\./;

export function styleOf(text: string, { names }: Scope): CodeStyle {
  const isImported = (name: string): boolean => {
    const value = names.get(name.replace(/\..*/, ""));
    return value?.kind === "unknown" && value.dotted.startsWith("pyspark.sql.functions");
  };
  const used = [...text.matchAll(BROADCAST_CALL)]
    .map(([, name = ""]) => name)
    .filter((name) => !SPARK_CONTEXT.test(name));
  const count = (quote: string): number => text.split(`(${quote}`).length;
  return { broadcast: [...used, "broadcast"].find(isImported), quote: count("'") > count('"') ? "'" : '"' };
}
