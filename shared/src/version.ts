/** A Spark release line as major × 100 + minor, so that 3.5 is 305 and versions compare as numbers. */
export type SparkVersion = number;

export const DEFAULT_VERSION: SparkVersion = 305;
export const NEWEST_VERIFIED_VERSION: SparkVersion = 403;

/** From here on the rule only demotes, and a later step turns a sort-merge join into a shuffled hash join. */
export const CONVERSION_SINCE: SparkVersion = 403;

/** Accepts what vendors append, such as `3.5.1-amzn-0`. */
export function parseVersion(text: string): SparkVersion | undefined {
  const match = /^([1-9])\.(\d{1,2})(?:[.-][\w.+-]*)?$/.exec(text.trim());
  return match ? Number(match[1]) * 100 + Number(match[2]) : undefined;
}

export function formatVersion(version: SparkVersion): string {
  return `${Math.floor(version / 100)}.${version % 100}`;
}
