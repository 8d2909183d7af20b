// A log's plans can come to hundreds of megabytes, and each is needed only for a moment.
import { compress, uncompress } from "snappyjs";

export function pack(text: string): Uint8Array {
  // The library returns a view of a buffer that has room for the worst case.
  return new Uint8Array(compress(new TextEncoder().encode(text)));
}

export const unpack = (packed: Uint8Array): string => new TextDecoder().decode(uncompress(packed));
