// A log's plans can come to hundreds of megabytes, and each is needed only for a moment.
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";

/** The default quality takes a hundred times as long. */
const QUICK = { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } };

/** A copy, since the result is a view of a larger buffer. */
export const pack = (text: string): Uint8Array => new Uint8Array(brotliCompressSync(text, QUICK));

export const unpack = (packed: Uint8Array): string => brotliDecompressSync(packed).toString();
