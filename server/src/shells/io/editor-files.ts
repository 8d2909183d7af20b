// Code as an editor has it: its unsaved text in place of the disk's.
import { isAbsolute, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { ReadSource } from "./find-sources";
import { readSource } from "./source-files";

/** The text of each open file, by `canonical` path. */
export type OpenTexts = ReadonlyMap<string, string>;

/** One spelling for each file. A URI that stands for a path is left as it is. */
export const canonical = (path: string): string =>
  isAbsolute(path) ? resolve(path).replace(/^[A-Z]:/, (drive) => drive.toLowerCase()) : path;

/** A document that is not on disk goes by its URI. */
export function pathOf(uri: string): string {
  try {
    return canonical(fileURLToPath(uri));
  } catch {
    return uri;
  }
}

export const uriOf = (path: string): string => (isAbsolute(path) ? pathToFileURL(path).href : path);

export const readerOf =
  (open: OpenTexts): ReadSource =>
  (path) => {
    const text = open.get(path);
    // An editor shows U+FFFD for bytes that it could not decode, and would save that in their place.
    if (text !== undefined) return { text, isNotUtf8: text.includes("\uFFFD") };
    return isAbsolute(path) ? readSource(path) : undefined;
  };
