// The files of the user's code that a plan may have come from.
import { readFileSync, statSync } from "node:fs";
import { MAX_FILE_SIZE } from "../../api";

/** `report.plan` → `report.sql`. Works on a path and on a URI. */
export function sourcePathsOf(planFile: string): string[] {
  return /\.plan$/i.test(planFile) ? [planFile.replace(/\.plan$/i, ".sql")] : [];
}

/** Undefined where there is none that can be read. */
export function readSource(path: string | URL): string | undefined {
  try {
    const file = statSync(path, { throwIfNoEntry: false });
    return file?.isFile() && file.size <= MAX_FILE_SIZE ? new TextDecoder().decode(readFileSync(path)) : undefined;
  } catch {
    return undefined;
  }
}
