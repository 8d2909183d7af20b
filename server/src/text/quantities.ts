const UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

export const unitSize = (unit: string): number | undefined =>
  UNITS.includes(unit) ? 1024 ** UNITS.indexOf(unit) : undefined;

/** Many times faster than `toLocaleString`, and the same in every locale. */
export function formatCount(count: number): string {
  const digits = String(Math.round(count));
  return digits.length <= 3 ? digits : digits.replace(/\B(?=(\d{3})+$)/g, ",");
}

/** Made on first use, since loading the locale would add 15 ms to every start. */
function compact(options: Intl.NumberFormatOptions): (count: number) => string {
  let format: Intl.NumberFormat | undefined;
  return (count) => (format ??= new Intl.NumberFormat("en", { notation: "compact", ...options })).format(count);
}

const inLetters = compact({ maximumFractionDigits: 1 });
const inWords = compact({ compactDisplay: "long", maximumSignificantDigits: 3 });

/** "2.4M", for a label. */
export const shortCount = (count: number): string => inLetters(count).replace("K", "k");

/** "2.4 million", for a sentence. */
export const roundCount = (count: number): string => (count < 1e6 ? formatCount(count) : inWords(count));

/** "12×" or "1.3×" */
export const formatFactor = (factor: number): string =>
  `${factor < 10 ? Math.round(factor * 10) / 10 : formatCount(factor)}×`;

export function formatBytes(bytes: number): string {
  let unit = 0;
  let value = bytes;
  while (unit < UNITS.length - 1 && value >= 1024) {
    value /= 1024;
    unit++;
  }
  return `${unit === 0 ? formatCount(value) : Math.round(value * 10) / 10} ${UNITS[unit]}`;
}

export const formatPercent = (share: number): string => `${Math.round(share * 1000) / 10}%`;

export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
