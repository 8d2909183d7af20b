import { readFileSync, statSync } from "node:fs";
import { MAX_FILE_SIZE } from "../../read/limits";

/** `report.plan` → `report.sql`. Works on a path and on a URI. */
export function neighbourOf(planFile: string): string | undefined {
  return /\.plan$/i.test(planFile) ? planFile.replace(/\.plan$/i, ".sql") : undefined;
}

/** Undefined where there is none that can be read. */
export function readNeighbour(sqlFile: string | URL): string | undefined {
  try {
    const file = statSync(sqlFile, { throwIfNoEntry: false });
    return file?.isFile() && file.size <= MAX_FILE_SIZE ? new TextDecoder().decode(readFileSync(sqlFile)) : undefined;
  } catch {
    return undefined;
  }
}
