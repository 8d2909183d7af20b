import type { Size } from "../../infer/sizes";
import { isBounded, middle, type Bounds } from "../../read/plan/statistics";
import { counted, formatBytes, formatCount } from "../../text/quantities";

/** Bounds within this factor come from Spark's rounding to one decimal, and read better as one number. */
const ROUNDING_SPREAD = 1.11;

export const isRounded = ({ min, max }: Bounds): boolean => max <= min * ROUNDING_SPREAD;

export function exactBoundsText(bounds: Bounds, format: (value: number) => string = formatCount): string {
  if (bounds.min === bounds.max) return format(bounds.max);
  if (!isBounded(bounds)) return `at least ${format(bounds.min)}`;
  return bounds.min <= 1 ? `at most ${format(bounds.max)}` : `${format(bounds.min)} to ${format(bounds.max)}`;
}

export const sizeText = (bytes: Bounds): string =>
  isRounded(bytes) ? formatBytes(middle(bytes)) : exactBoundsText(bytes, formatBytes);

export const rowsText = (rows: Bounds): string =>
  isRounded(rows) ? counted(middle(rows), "row") : `${exactBoundsText(rows)} rows`;

/** Undefined where neither number is known. */
export function measuredText({ bytes, rows }: { bytes: Bounds; rows: Bounds }): string | undefined {
  return (
    [isBounded(bytes) && sizeText(bytes), isBounded(rows) && rowsText(rows)].filter(Boolean).join(", ") || undefined
  );
}

/** For the brackets after a side's name. */
export function briefSize({ basis, bytes }: Size): string {
  if (basis === "measured") return sizeText(bytes);
  if (basis === "hash-table") return `${sizeText(bytes)} as a hash table`;
  return basis === "estimate" ? `estimated ${sizeText(bytes)}` : "size unknown";
}

/** For a cell of a table. */
export function fullSize(size: Size): string | undefined {
  if (size.basis === "hash-table") return `${measuredText(size)} (hash table)`;
  if (size.basis === "estimate") return briefSize(size);
  return measuredText(size) ?? (size.basis === "placeholder" ? "unknown to Spark" : undefined);
}
