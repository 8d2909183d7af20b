// Spark frames lz4 and snappy as its Java libraries do, so the framing is ours and the blocks are the libraries'.
import { pipeline, Readable } from "node:stream";
import { constants, createGunzip } from "node:zlib";
import { decompressBlock } from "lz4js";
import { uncompress } from "snappyjs";
import { ZSTDDecoder } from "zstddec/stream";
import { MiB } from "../../../../shared/src/setting-values";
import { ByteReader } from "./byte-reader";
import type { Codec, Refusal } from "./model";
import { cutOff, DamagedLog, UnreadableLog, type Bytes } from "./source";

/** Spark writes blocks of 32 KiB unless told otherwise. */
const LARGEST_BLOCK = 64 * MiB;
const LZ4 = { magic: "LZ4Block", headerLength: 21, stored: 0x10 };
const SNAPPY = { magic: "\x82SNAPPY\0", headerLength: 16 };
/** The zstd decoder reports no error: on damaged input it goes on returning nothing. */
const MOST_IDLE_STEPS = 100_000;

const damaged = (codec: Codec): DamagedLog => new DamagedLog({ kind: "bad-data", codec });
const opensWith = (bytes: Buffer, magic: string): boolean => bytes.toString("latin1").startsWith(magic);

async function* lz4(reader: ByteReader): Bytes {
  while ((await reader.peek(1)).length > 0) {
    const header = await reader.take(LZ4.headerLength);
    const [packedLength, length] = [header.readUInt32LE(9), header.readUInt32LE(13)];
    if (!opensWith(header, LZ4.magic) || Math.max(packedLength, length) > LARGEST_BLOCK) throw damaged("lz4");
    const packed = await reader.take(packedLength);
    const isStored = (header.readUInt8(8) & 0xf0) === LZ4.stored;
    const block = isStored ? packed : new Uint8Array(length);
    if (!isStored && decompressBlock(packed, block, 0, packedLength, 0) !== length) throw damaged("lz4");
    yield block;
  }
}

async function* snappy(reader: ByteReader): Bytes {
  for (let next; (next = await reader.peek(SNAPPY.magic.length)).length > 0;) {
    if (opensWith(next, SNAPPY.magic)) {
      await reader.take(SNAPPY.headerLength);
      continue;
    }
    const length = (await reader.take(4)).readUInt32BE(0);
    if (length > LARGEST_BLOCK) throw damaged("snappy");
    const packed = await reader.take(length);
    try {
      yield uncompress(packed, LARGEST_BLOCK);
    } catch {
      throw damaged("snappy");
    }
  }
}

/** The decoder pulls its input without waiting, so one chunk is always kept ready for it. */
async function* zstd(reader: ByteReader): Bytes {
  const decoder = new ZSTDDecoder();
  await decoder.init();
  const source = reader.rest()[Symbol.asyncIterator]();
  let ready: Uint8Array | undefined;
  let idleSteps = 0;
  const blocks = decoder.decodeStreaming(
    (function* () {
      for (let chunk; (chunk = ready); yield chunk) ready = undefined;
    })(),
  );
  for (;;) {
    ready ??= (await source.next()).value as Uint8Array | undefined;
    let block;
    try {
      block = blocks.next();
    } catch {
      throw cutOff();
    }
    if (block.done) return;
    idleSteps = block.value.length > 0 ? 0 : idleSteps + 1;
    if (idleSteps > MOST_IDLE_STEPS) throw damaged("zstd");
    if (block.value.length > 0) yield block.value;
  }
}

/** The flush mode lets a cut-off file give what it has. Each chunk is a trip to zlib's thread, so 16 KiB would be slow. */
const GUNZIP = { finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 2 ** 18 };

/** For a stream, which reads ahead. */
async function* copiesOf(bytes: Bytes): Bytes {
  for await (const chunk of bytes) yield Buffer.from(chunk);
}

async function* gzip(reader: ByteReader): Bytes {
  try {
    yield* pipeline(Readable.from(copiesOf(reader.rest())), createGunzip(GUNZIP), () => undefined) as Bytes;
  } catch {
    throw damaged("gzip");
  }
}

const MAGIC = { zstd: "\x28\xb5\x2f\xfd", lz4: LZ4.magic, snappy: SNAPPY.magic, gzip: "\x1f\x8b" };
/** A tar file starts with the name of its first entry, and has its mark after that. */
const TAR_MARK_END = 262;
const REFUSED: readonly (readonly [Refusal, RegExp])[] = [
  ["lzf", /^ZV(?![\t\n\r])\p{Cc}/u],
  ["bzip2", /^BZh[1-9]/],
  ["xz", /^\xfd7zXZ\0/],
  ["tar", /^[^]{256}\0ustar/],
];

const refusalOf = (opening: Buffer): Refusal | undefined =>
  REFUSED.find(([, mark]) => mark.test(opening.toString("latin1", 0, TAR_MARK_END)))?.[0];

export const isPacked = (opening: Buffer): boolean =>
  Object.values(MAGIC).some((magic) => opensWith(opening, magic)) || refusalOf(opening) !== undefined;

async function unpacked(reader: ByteReader): Promise<Bytes> {
  const opening = await reader.peek(8);
  if (opensWith(opening, MAGIC.zstd)) return zstd(reader);
  if (opensWith(opening, MAGIC.lz4)) return lz4(reader);
  if (opensWith(opening, MAGIC.snappy)) return snappy(reader);
  if (opensWith(opening, MAGIC.gzip)) return gzip(reader);
  return reader.rest();
}

/** Goes by the first bytes, since a download often loses its extension. */
export async function* decompressed(bytes: Bytes): Bytes {
  const reader = new ByteReader(bytes);
  let opening = Buffer.alloc(0);
  try {
    for await (const chunk of await unpacked(reader)) {
      // What is refused may lie inside what is read, as in a `.tar.gz`.
      if (opening.length < TAR_MARK_END) {
        opening = Buffer.concat([opening, chunk.subarray(0, TAR_MARK_END)]);
        const refusal = refusalOf(opening);
        if (refusal) throw new UnreadableLog(refusal);
      }
      yield chunk;
    }
  } finally {
    await reader.close();
  }
}
