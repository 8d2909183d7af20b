// The words that an unknown value was made from: a condition's columns, or the name of what an unread function loads.

import { HOLE } from "./texts";
import { UNKNOWN, type Unknown, type Value } from "./values";

/** No condition has more, and a chain of calls would otherwise gather them without end. */
const MOST_WORDS = 200;
const LONGEST_CONDITION = 2000;

function wordsOf(value: Value): readonly string[] {
  if (value.kind === "unknown") return value.words;
  const text = value.kind === "text" ? value.text.slice(-LONGEST_CONDITION) : "";
  return text.toLowerCase().match(/[\p{L}\d_]+/gu) ?? [];
}

function isSpeltOut(value: Value): boolean {
  if (value.kind === "text") return value.text.length <= LONGEST_CONDITION && !value.text.includes(HOLE);
  return value.kind === "unknown" ? value.isSpeltOut : value.kind === "constant";
}

/** Something made from these values by an operator or an unread function. */
export function madeFrom(values: readonly Value[]): Unknown {
  const parts = values.flatMap((value) => (value.kind === "list" ? (value.items ?? [UNKNOWN]) : [value]));
  const words = [...new Set(parts.flatMap(wordsOf))];
  return {
    ...UNKNOWN,
    words: words.slice(0, MOST_WORDS),
    isSpeltOut: words.length <= MOST_WORDS && parts.every(isSpeltOut),
  };
}

/** What `df[name]` and `col(name)` give. The words of `args.key` are not those of the column that it names. */
export function namedBy(name: Value): Unknown {
  const made = madeFrom([name]);
  return name.kind === "text" ? made : { ...made, isSpeltOut: false };
}

/** The words of a join's `on`. Undefined where it may name other columns too. */
export function keyWordsOf(on: Value): ReadonlySet<string> | undefined {
  const parts = on.kind === "list" ? (on.items ?? [UNKNOWN]) : [on];
  const showsColumns = parts.every((part) => part.kind === "text" || (part.kind === "unknown" && part.isCondition));
  const { words, isSpeltOut } = madeFrom(parts);
  return showsColumns && isSpeltOut && words.length > 0 ? new Set(words) : undefined;
}
