// The files of an event log: one file, a folder, or the History Server's zip.
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { open, readdir, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { promisify } from "node:util";
import { createInflateRaw } from "node:zlib";
import { fromFd, type Entry, type Options, type ZipFile } from "yauzl";
import { MiB } from "../../../../shared/src/setting-values";
import { logOfPart, type Bytes, type LogFile } from "../../api";

const CHUNK_SIZE = MiB / 2;

export interface LogFiles {
  readonly files: readonly LogFile[];
  readonly close?: () => void;
}

/** A stream would cost a new buffer and a trip to another thread for each chunk, a tenth of a large log's time. */
async function* chunksOf(path: string): Bytes {
  const [descriptor, chunk] = [openSync(path, "r"), Buffer.allocUnsafe(CHUNK_SIZE)];
  try {
    for (let length; (length = readSync(descriptor, chunk)) > 0;) {
      yield chunk.subarray(0, length);
      // The MCP server must answer a ping meanwhile.
      await setImmediate();
    }
  } finally {
    closeSync(descriptor);
  }
}

const onDisk = (name: string, path: string, size: number): LogFile => ({
  path: name,
  size,
  open: () => chunksOf(path),
});

async function inFolder(folder: string, names: readonly string[]): Promise<LogFiles> {
  const files: LogFile[] = [];
  for (const name of names) {
    // A link may lead nowhere, and Spark deletes old parts as it goes.
    const found = await stat(join(folder, name)).catch(() => undefined);
    if (found?.isFile()) files.push(onDisk(name.replaceAll("\\", "/"), join(folder, name), found.size));
  }
  return { files };
}

/** A folder within that cannot be listed is passed over. */
async function namesUnder(root: string, folder = ""): Promise<string[]> {
  const names: string[][] = [];
  for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
    const name = join(folder, entry.name);
    names.push(entry.isDirectory() ? await namesUnder(root, name).catch(() => []) : [name]);
  }
  return names.flat();
}

const DAMAGED_ZIP = "The zip file is damaged or cut off. Download it again.";

const DEFLATED = 8;

/** The library's own inflating hands over 16 KiB at a time, which makes a large log half as slow again. */
async function* bytesOf(entry: Entry, zip: ZipFile): Bytes {
  if (entry.compressionMethod !== DEFLATED || entry.isEncrypted()) {
    yield* await zip.openReadStreamPromise(entry);
    return;
  }
  const packed = await zip.openReadStreamPromise(entry, { decodeFileData: false });
  let size = 0;
  for await (const chunk of pipeline(packed, createInflateRaw({ chunkSize: CHUNK_SIZE }), () => undefined) as Bytes) {
    size += chunk.length;
    yield chunk;
  }
  if (size !== entry.uncompressedSize) throw new Error(DAMAGED_ZIP);
}

/** Closing the result closes `descriptor`. */
async function inZip(descriptor: number): Promise<LogFiles> {
  const zip = await promisify<number, Options, ZipFile>(fromFd)(descriptor, { autoClose: false }).catch(() => {
    closeSync(descriptor);
    throw new Error(DAMAGED_ZIP);
  });
  // A zip may hold one name twice, and the later entry stands.
  const files = new Map<string, LogFile>();
  zip.on(
    "entry",
    (entry: Entry) =>
      entry.fileName.endsWith("/") ||
      files.set(entry.fileName, {
        path: entry.fileName,
        size: entry.uncompressedSize,
        open: () => bytesOf(entry, zip),
      }),
  );
  await new Promise((resolve, reject) => zip.on("end", resolve).on("error", () => reject(new Error(DAMAGED_ZIP))));
  return { files: [...files.values()], close: () => zip.close() };
}

/** A zip is read from its end, so it goes to a temporary file. That loses its name at once, and so is never left behind. */
export async function logFilesInZip(bytes: Bytes, onBytes?: (soFar: number) => void): Promise<LogFiles> {
  const path = join(tmpdir(), `joinsight-${crypto.randomUUID()}.zip`);
  const descriptor = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  let size = 0;
  try {
    for await (const chunk of bytes) {
      writeFileSync(descriptor, chunk);
      size += chunk.length;
      onBytes?.(size);
    }
  } catch (error) {
    closeSync(descriptor);
    throw error;
  }
  return inZip(descriptor);
}

export const opensZip = (start: Buffer): boolean => start.toString("latin1", 0, 4) === "PK\x03\x04";

async function isZip(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(4)).finally(() => file.close());
  return opensZip(buffer);
}

export async function logFilesAt(path: string): Promise<LogFiles> {
  const found = await stat(path);
  if (found.isDirectory()) return inFolder(path, await namesUnder(path));
  // No file dialog picks both files and folders on every system, so one part stands for its whole log.
  const log = logOfPart(basename(path));
  if (log !== undefined) {
    const siblings = await readdir(dirname(path));
    return inFolder(
      dirname(path),
      siblings.filter((name) => logOfPart(name) === log),
    );
  }
  if (!found.isFile() || !(await isZip(path)))
    return { files: [onDisk(basename(path).replace(/^[._]+/, ""), path, found.size)] };
  return inZip(openSync(path, "r"));
}
