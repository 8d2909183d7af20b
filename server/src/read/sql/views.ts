// The statements by which a script names a query for those after it.
import type { Statement } from "./model";
import { isWord, readDottedName, type Token } from "./tokens";

export interface ViewCommand {
  readonly verb: "define" | "cache" | "drop";
  /** In lower case, with the database if one is written. */
  readonly name: string;
}

const MODIFIERS = ["OR", "REPLACE", "GLOBAL", "TEMP", "TEMPORARY", "LAZY"];

export const viewKey = (parts: readonly (string | undefined)[]): string | undefined =>
  parts.includes(undefined) ? undefined : parts.join(".");

export function readViewCommand(tokens: readonly Token[]): ViewCommand | undefined {
  if (!isWord(tokens[0], "CREATE", "ALTER", "CACHE", "DROP")) return undefined;
  const verb = isWord(tokens[0], "CACHE") ? "cache" : isWord(tokens[0], "DROP") ? "drop" : "define";
  let at = 1;
  while (isWord(tokens[at], ...MODIFIERS)) at++;
  const isGlobal = isWord(tokens[at - 2], "GLOBAL");
  if (!isWord(tokens[at++], verb === "cache" ? "TABLE" : "VIEW")) return undefined;
  if (isWord(tokens[at], "IF")) at += verb === "drop" ? 2 : 3;
  const parts = readDottedName(tokens, at)?.parts;
  const name = parts && viewKey(isGlobal ? ["global_temp", ...parts] : parts);
  return name === undefined ? undefined : { verb, name };
}

/** More views under one statement are not followed, since every statement of a script is asked for its own. */
const MAX_VIEWS = 200;

/** A statement, and the definitions of the views that it reads at any depth. */
export function withViews(statement: Statement): Statement[] {
  const found = new Set([statement]);
  for (const { views } of found) for (const view of views) if (found.size <= MAX_VIEWS) found.add(view);
  return [...found];
}
