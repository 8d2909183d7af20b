// The bytes of a log, as a shell hands them in, and the two ways in which they can fail.
import type { Damage, Refusal } from "./model";

/** A chunk may be overwritten once the next is asked for, so a reader copies what it keeps. */
export type Bytes = AsyncIterable<Uint8Array>;

export interface LogFile {
  /** With `/`, from the folder or zip that holds it. */
  readonly path: string;
  readonly size: number;
  readonly open: () => Bytes;
}

/** The input is no event log that we read. */
export class UnreadableLog extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal);
  }
}

/** The bytes stop in the middle of a block, or stop making sense. What came before still counts. */
export class DamagedLog extends Error {
  constructor(readonly damage: Damage) {
    super(damage.kind);
  }
}

export const cutOff = (): DamagedLog => new DamagedLog({ kind: "cut-off" });
