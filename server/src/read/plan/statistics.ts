import { unitSize } from "../../text/quantities";

/** What is known of a number. */
export interface Bounds {
  readonly min: number;
  readonly max: number;
}

/** Not Infinity, which JSON cannot hold. */
export const UNBOUNDED: Bounds = { min: 0, max: Number.MAX_VALUE };
export const exactly = (value: number): Bounds => ({ min: value, max: value });
export const isBounded = (bounds: Bounds): boolean => bounds.max < UNBOUNDED.max;
export const middle = ({ min, max }: Bounds): number => (min + max) / 2;

export interface Statistics {
  readonly bytes: Bounds;
  readonly rows: Bounds;
  /** Spark printed `8.0 EiB`, or a size derived from it: it has no idea either. */
  readonly isPlaceholder: boolean;
}

export const NO_STATISTICS: Statistics = { bytes: UNBOUNDED, rows: UNBOUNDED, isPlaceholder: false };

const STATISTICS =
  /Statistics\(sizeInBytes=(\d[\d.]*(?:E\+\d+)?) ?([KMGTPE]i?B|B)(?:, rowCount=(\d[\d.]*(?:E\+\d+)?)(?=[,)]))?/;
const SMALLEST_PLACEHOLDER = 2 ** 60;

/** The values that round to `digits`, in whole units. */
export function roundedBounds(digits: string, unit: number): Bounds {
  const [point, e] = [digits.indexOf("."), digits.indexOf("E")];
  const decimals = point < 0 ? 0 : (e < 0 ? digits.length : e) - point - 1;
  const exponent = e < 0 ? 0 : Number(digits.slice(e + 1));
  const value = Number(digits) * unit;
  const error = 0.5 * 10 ** (exponent - decimals) * unit;
  if (!Number.isFinite(value)) return UNBOUNDED;
  return error <= 0.5
    ? exactly(Math.round(value))
    : { min: Math.max(0, Math.floor(value - error)), max: Math.ceil(value + error) };
}

export function readStatistics(text: string): Statistics | undefined {
  const match = STATISTICS.exec(text);
  if (!match) return undefined;
  const [, size = "", unit = "", rows] = match;
  // Spark 2 writes KB for KiB.
  const bytes = roundedBounds(size, unitSize(unit.length === 2 ? `${unit[0]}iB` : unit) ?? 1);
  return {
    bytes,
    rows: rows === undefined ? UNBOUNDED : roundedBounds(rows, 1),
    isPlaceholder: bytes.min >= SMALLEST_PLACEHOLDER,
  };
}
