// A log's plans can come to hundreds of megabytes, and each is needed only for a moment.
import { deflateSync, inflateSync } from "fflate";

export const pack = (text: string): Uint8Array => deflateSync(new TextEncoder().encode(text));

export const unpack = (packed: Uint8Array): string => new TextDecoder().decode(inflateSync(packed));
