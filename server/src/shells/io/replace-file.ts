// Replacing a file of the user's code, whole or not at all.
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import type { ChangedFile } from "../../api";

const BYTE_ORDER_MARK = "\uFEFF";

/** Code is read without its mark. */
const markOf = (path: string): string =>
  readFileSync(path, "utf8").startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";

const holds = (path: string, text: string): boolean => readFileSync(path).equals(Buffer.from(text));

const CHANGED = "the file has changed since it was read";

/** Why the file, which was read as `text`, cannot be replaced. */
export function obstacleToReplacing(path: string, text: string, mustBeWritable: boolean): string | undefined {
  try {
    if (!holds(path, markOf(path) + text)) return CHANGED;
    if (mustBeWritable) for (const each of [path, dirname(realpathSync(path))]) accessSync(each, constants.W_OK);
    return undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT" ? CHANGED : "the file or its folder is read-only";
  }
}

/** The file behind any link, with its byte order mark. */
export function asOnDisk({ path, before, after }: ChangedFile): ChangedFile {
  const mark = markOf(path);
  return { path: realpathSync(path), before: mark + before, after: mark + after };
}

function writeLike(path: string, draft: string, text: string): void {
  const { mode, uid, gid } = statSync(path);
  writeFileSync(draft, text, { flag: "wx", mode: 0o600, flush: true });
  try {
    chownSync(draft, uid, gid);
  } catch {
    // Only root may give a file away. It then belongs to whoever saved it, as after an editor's save.
  }
  chmodSync(draft, mode);
}

/** `files` come from `asOnDisk`. Every new text is on disk before the first takes its file's place. */
export function replaceFiles(files: readonly ChangedFile[]): void {
  const drafts = files.map((file) => ({
    ...file,
    draft: join(dirname(file.path), `.joinsight-${crypto.randomUUID()}`),
  }));
  try {
    for (const { path, draft, after } of drafts) writeLike(path, draft, after);
    const stale = drafts.find(({ path, before }) => !holds(path, before));
    if (stale) throw new Error(`${stale.path}: ${CHANGED}. Nothing was written.`);
    for (const { path, draft } of drafts) renameSync(draft, path);
  } finally {
    for (const { draft } of drafts) rmSync(draft, { force: true });
  }
}
