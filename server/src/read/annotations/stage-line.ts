import { type Bounds } from "../plan/statistics";
import { rangeOf, readCount, readFields, readSize, type FieldSpecs } from "./fields";
import type { Mistake } from "./mistakes";

/** `count` partitions in a row that have the same size. Never expanded: a line may claim billions. */
export interface PartitionRun {
  readonly bytes: number;
  readonly count: number;
}

export interface StageFields {
  sizeInBytes?: Bounds;
  rowCount?: Bounds;
  nonEmptyPartitions?: Bounds;
  maxPartitionBytes?: Bounds;
  bytesByPartitionId?: readonly PartitionRun[];
  finishedAtMs?: Bounds;
}

export interface StageLine {
  readonly stage: number;
  readonly planId: number | undefined;
  readonly fields: StageFields;
}

function readRuns(text: string): PartitionRun[] | undefined {
  if (!text.startsWith("[") || !text.endsWith("]")) return undefined;
  const runs: PartitionRun[] = [];
  for (const item of text.slice(1, -1).split(",")) {
    const match = /^(\d{1,18})(?:\s?\*\s?([1-9]\d{0,14}))?$/.exec(item.trim());
    if (!match) return undefined;
    runs.push({ bytes: Number(match[1]), count: Number(match[2] ?? 1) });
  }
  return runs;
}

export const STAGE_FIELDS: FieldSpecs<StageFields> = {
  sizeInBytes: {
    read: rangeOf(readSize),
    example: "1120",
    about: "The uncompressed size, which the broadcast threshold is compared with.",
  },
  rowCount: { read: rangeOf(readCount), example: "20", about: "The rows that the stage wrote." },
  nonEmptyPartitions: { read: rangeOf(readCount), example: "12", about: "How many partitions hold data." },
  maxPartitionBytes: {
    read: rangeOf(readSize),
    example: "3.5MiB",
    about: "The compressed size of the largest partition.",
  },
  bytesByPartitionId: {
    read: readRuns,
    example: "[0*37,152,0*162]",
    about: "The size of every partition. `0*37` is 37 zeros.",
  },
  finishedAtMs: {
    read: readCount,
    example: "1840",
    about: "When the stage finished, in milliseconds from the start of the query.",
  },
};

const OPENING = /^(\d{1,9})\s*(?:\[plan_id=(\d{1,15})\])?\s*(:|$)/;

/** Reads what follows `-- stage`. Undefined means that the line is prose. */
export function readStageLine(text: string): ({ readonly kind: "stage" } & StageLine) | Mistake | undefined {
  const opening = OPENING.exec(text);
  if (!opening) return /^\d\S*( \S+)? \w+=/.test(text) ? { kind: "mistake", problem: "stage-form" } : undefined;
  const body = text.slice(opening[0].length);
  if (body && !body.includes("=")) return undefined;
  const read = readFields(body, STAGE_FIELDS);
  const planId = opening[2] === undefined ? undefined : Number(opening[2]);
  return "fields" in read ? { kind: "stage", stage: Number(opening[1]), planId, fields: read.fields } : read;
}
