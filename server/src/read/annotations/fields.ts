// The `field=value` lists of `stage` and `join` lines.

import { parseSizeSetting } from "../../../../shared/src/setting-values";
import { unitSize } from "../../text/quantities";
import { exactly, roundedBounds, type Bounds } from "../plan/statistics";
import type { Mistake } from "./mistakes";

export interface FieldSpec<T> {
  readonly read: (text: string) => T | undefined;
  readonly example: string;
  readonly about: string;
}

export type FieldSpecs<Fields> = { readonly [Name in keyof Fields]-?: FieldSpec<Fields[Name]> };

export function readCount(text: string): Bounds | undefined {
  if (/^\d{1,18}$/.test(text)) return exactly(Number(text));
  return /^\d\.\d+E\+\d{1,2}$/.test(text) ? roundedBounds(text, 1) : undefined;
}

/** A size with decimals was rounded by whoever printed it. */
export function readSize(text: string): Bounds | undefined {
  const [, digits = "", unitName = ""] = /^(\d{1,18}(?:\.\d{1,9})?) ?(\w*B)$/.exec(text) ?? [];
  const unit = unitSize(unitName);
  if (unit) return digits.includes(".") ? roundedBounds(digits, unit) : exactly(Number(digits) * unit);
  const bytes = text.length < 20 ? parseSizeSetting(text) : undefined;
  return bytes === undefined || bytes < 0 ? undefined : exactly(bytes);
}

/** Also reads `low..high`. */
export const rangeOf =
  (read: (text: string) => Bounds | undefined) =>
  (text: string): Bounds | undefined => {
    const ends = text.split("..", 3).map(read);
    const [low, high] = [ends[0], ends.at(-1)];
    return low && high && ends.length <= 2 && low.min <= high.max ? { min: low.min, max: high.max } : undefined;
  };

const FIELD = /[\s,]*(\w+)\s?=\s?(\[[^\]]*\]|[^\s,]+(?: [KMGTPE]?i?B\b)?)/gy;

export function readFields<Fields>(body: string, specs: FieldSpecs<Fields>): { fields: Fields } | Mistake {
  const fields: Record<string, unknown> = {};
  let end = 0;
  for (const { 0: whole, 1: field = "", 2: value = "" } of body.matchAll(FIELD)) {
    if (!Object.hasOwn(specs, field))
      return { kind: "mistake", problem: "unknown-field", text: field, known: Object.keys(specs) };
    const { read, example } = specs[field as keyof Fields];
    fields[field] = read(value);
    if (fields[field] === undefined) return { kind: "mistake", problem: "field-value", field, text: value, example };
    end += whole.length;
  }
  const rest = body.slice(end).trim();
  const isProse = rest !== "" && !rest.startsWith("--");
  return isProse ? { kind: "mistake", problem: "not-a-field", text: rest } : { fields: fields as Fields };
}
