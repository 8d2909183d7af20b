// The files of the user's code that a plan may have come from.
import { readFileSync, statSync } from "node:fs";
import { MAX_FILE_SIZE, type SourceFile } from "../../api";

/** Undefined where there is none that can be read. */
export function readSource(location: string): Omit<SourceFile, "path"> | undefined {
  try {
    const file = statSync(location, { throwIfNoEntry: false });
    if (!file?.isFile() || file.size > MAX_FILE_SIZE) return undefined;
    return { text: new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(location)) };
  } catch (error) {
    const isNotUtf8 = (error as NodeJS.ErrnoException).code === "ERR_ENCODING_INVALID_ENCODED_DATA";
    return isNotUtf8 ? { text: "", isNotUtf8 } : undefined;
  }
}
