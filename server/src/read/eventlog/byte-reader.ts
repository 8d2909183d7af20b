import { cutOff, type Bytes } from "./source";

/** Takes a stream of chunks apart at the places that a block format asks for. */
export class ByteReader {
  private readonly source: AsyncIterator<Uint8Array>;
  private held: Buffer = Buffer.alloc(0);

  constructor(bytes: Bytes) {
    this.source = bytes[Symbol.asyncIterator]();
  }

  /** Shorter than `length` only at the end. */
  async peek(length: number): Promise<Buffer> {
    while (this.held.length < length) {
      const next = await this.source.next();
      if (next.done) break;
      this.held = Buffer.concat([this.held, next.value]);
    }
    return this.held.subarray(0, length);
  }

  async take(length: number): Promise<Buffer> {
    const taken = await this.peek(length);
    if (taken.length < length) throw cutOff();
    this.held = this.held.subarray(length);
    return taken;
  }

  async *rest(): Bytes {
    if (this.held.length > 0) yield this.held;
    for (let next; !(next = await this.source.next()).done;) yield next.value;
  }

  async close(): Promise<void> {
    await this.source.return?.();
  }
}
