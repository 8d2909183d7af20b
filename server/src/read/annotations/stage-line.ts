import { parseSizeSetting } from "../../../../shared/src/setting-values";
import { exactly, roundedBounds, type Bounds } from "../plan/statistics";
import { unitSize } from "../../text/quantities";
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

function readCount(text: string): Bounds | undefined {
  if (/^\d{1,18}$/.test(text)) return exactly(Number(text));
  return /^\d\.\d+E\+\d{1,2}$/.test(text) ? roundedBounds(text, 1) : undefined;
}

/** A size with decimals was rounded by whoever printed it. */
function readSize(text: string): Bounds | undefined {
  const [, digits = "", unitName = ""] = /^(\d{1,18}(?:\.\d{1,9})?) ?(\w*B)$/.exec(text) ?? [];
  const unit = unitSize(unitName);
  if (unit) return digits.includes(".") ? roundedBounds(digits, unit) : exactly(Number(digits) * unit);
  const bytes = text.length < 20 ? parseSizeSetting(text) : undefined;
  return bytes === undefined || bytes < 0 ? undefined : exactly(bytes);
}

/** Also reads `low..high`. */
const rangeOf =
  (read: (text: string) => Bounds | undefined) =>
  (text: string): Bounds | undefined => {
    const ends = text.split("..", 3).map(read);
    const [low, high] = [ends[0], ends.at(-1)];
    return low && high && ends.length <= 2 && low.min <= high.max ? { min: low.min, max: high.max } : undefined;
  };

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

interface FieldSpec<T> {
  readonly read: (text: string) => T | undefined;
  readonly example: string;
  readonly about: string;
}

export const STAGE_FIELDS: { readonly [Name in keyof StageFields]-?: FieldSpec<StageFields[Name]> } = {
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
const FIELD = /[\s,]*(\w+)\s?=\s?(\[[^\]]*\]|[^\s,]+(?: [KMGTPE]?i?B\b)?)/gy;

/** Reads what follows `-- stage`. Undefined means that the line is prose. */
export function readStageLine(text: string): ({ readonly kind: "stage" } & StageLine) | Mistake | undefined {
  const opening = OPENING.exec(text);
  if (!opening) return /^\d\S*( \S+)? \w+=/.test(text) ? { kind: "mistake", problem: "stage-form" } : undefined;
  const body = text.slice(opening[0].length);
  if (body && !body.includes("=")) return undefined;
  const fields: Record<string, unknown> = {};
  let end = 0;
  for (const { 0: whole, 1: field = "", 2: value = "" } of body.matchAll(FIELD)) {
    if (!Object.hasOwn(STAGE_FIELDS, field)) return { kind: "mistake", problem: "unknown-field", text: field };
    const { read, example } = STAGE_FIELDS[field as keyof StageFields];
    fields[field] = read(value);
    if (fields[field] === undefined) return { kind: "mistake", problem: "field-value", field, text: value, example };
    end += whole.length;
  }
  const rest = body.slice(end).trim();
  if (rest && !rest.startsWith("--")) return { kind: "mistake", problem: "not-a-field", text: rest };
  const planId = opening[2] === undefined ? undefined : Number(opening[2]);
  return { kind: "stage", stage: Number(opening[1]), planId, fields };
}
