// Which files of code a plan is read with: those that it or the user names, those beside it, and what they import.
import { existsSync, readdirSync, type Dirent } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { importedPaths, linkedPathsIn, MAX_SOURCE_FILES, type SourceFile } from "../../api";
import { readSource } from "./source-files";

export const CODE = /\.(py|sql)$/i;
/** Other people's code, and copies that a build makes. */
export const PASSED_OVER = /^(\..*|node_modules|__pycache__|site-packages|venv|dbt_packages|target|build|dist)$/;
/** A package's root is seldom further above a job than this. */
const ROOTS_TRIED = 5;
/** A walk ends here too, so that a link to a disk's root is refused quickly. */
const MOST_FOLDERS = 4 * MAX_SOURCE_FILES;

export interface Links {
  readonly paths: readonly string[];
  /** The user named them, so one that is missing is worth a word. */
  readonly areNamed: boolean;
}

export type ReadSource = (path: string) => Omit<SourceFile, "path"> | undefined;

/** Undefined past the limit. Links are not followed. */
export function codeFilesIn(root: string): string[] | undefined {
  const [files, folders] = [new Array<string>(), [root]];
  for (const folder of folders) {
    if (files.length > MAX_SOURCE_FILES || folders.length > MOST_FOLDERS) return undefined;
    for (const entry of entriesOf(folder)) {
      if (entry.isDirectory() && !PASSED_OVER.test(entry.name)) folders.push(join(folder, entry.name));
      else if (entry.isFile() && CODE.test(entry.name)) files.push(join(folder, entry.name));
    }
  }
  return files.length > MAX_SOURCE_FILES ? undefined : files.sort();
}

export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Finds the files that a Python file imports. It asks the disk once for a module and folder, so make one for each search. */
export function importFinder(): (file: SourceFile) => string[] {
  const known = new Map<string, string | undefined>();
  const find = (folder: string, module: string): string | undefined => {
    const key = `${folder}\0${module}`;
    if (known.has(key)) return known.get(key);
    const roots = Array.from({ length: ROOTS_TRIED }, (_, up) => join(folder, "../".repeat(up)));
    const tried = roots.flatMap((root) => [join(root, `${module}.py`), join(root, module, "__init__.py")]);
    return known.set(key, tried.find(existsSync)).get(key);
  };
  return ({ path, text }) => importedPaths(text).flatMap((module) => find(dirname(path), module) ?? []);
}

/** The paths that a plan file names, or else those of the same name beside it. */
export function sourcePathsFor(planPath: string, planText: string, folder = dirname(planPath)): Links {
  const linked = linkedPathsIn(planText).map((path) => (isAbsolute(path) ? path : join(folder, path)));
  const beside = /\.plan$/i.test(planPath) ? [".sql", ".py"].map((ending) => planPath.replace(/\.plan$/i, ending)) : [];
  return linked.length > 0 ? { paths: linked, areNamed: true } : { paths: beside, areNamed: false };
}

/** A path that was named and gives nothing is returned with its fault. `read` lets an editor give its unsaved text. */
export function readSources(
  { paths, areNamed }: Links,
  read: ReadSource = readSource,
  importedBy = importFinder(),
): SourceFile[] {
  const found = new Map<string, SourceFile>();
  const add = (path: string): boolean => {
    const code = found.get(resolve(path)) ?? read(path);
    if (code) found.set(resolve(path), { path, ...code });
    return code !== undefined;
  };
  const faults = paths.flatMap((path): SourceFile[] => {
    if (CODE.test(path) || !existsSync(path))
      return add(path) || !areNamed ? [] : [{ path, text: "", fault: "missing" }];
    const files = codeFilesIn(path);
    files?.forEach(add);
    return files ? [] : [{ path, text: "", fault: "too-many-files" }];
  });
  for (const file of found.values())
    if (/\.py$/i.test(file.path) && found.size < MAX_SOURCE_FILES) importedBy(file).forEach(add);
  return [...found.values(), ...faults];
}
