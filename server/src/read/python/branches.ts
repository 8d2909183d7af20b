// Where a condition is unknown, each way is read from the same start and their results are merged.

import { asFrame, eitherFrame } from "./frames";
import { commonText } from "./texts";
import { type Names, type Reading, type Scope, UNKNOWN, type Value, isNone } from "./values";

/** A value that is one of these two. */
export function either(a: Value, b: Value): Value {
  if (a === b) return a;
  if (a.kind === "text" && b.kind === "text") return commonText(a, b);
  if (a.kind === "constant" && b.kind === "constant" && a.value === b.value) return a;
  if (a.kind === "unknown" && b.kind === "unknown" && a.dotted !== "" && a.dotted === b.dotted)
    return { ...a, isSpeltOut: false };
  if (a.kind === "frame" && isNone(b)) return { ...a, mayBeNone: true };
  if (a.kind === "frame") return { ...eitherFrame(a, asFrame(b)), ...(b.kind !== "frame" && { mayBeNone: true }) };
  if (b.kind === "frame") return either(b, a);
  // The other function is then read as one that nothing calls.
  return a.kind === "function" ? a : UNKNOWN;
}

/** Every write goes through here, so that a branch can take it back. */
export function store(names: Names, name: string, value: Value, { overwritten }: Reading): void {
  if (overwritten) {
    const before = overwritten.get(names) ?? new Map<string, Value | undefined>();
    if (!before.has(name)) before.set(name, names.get(name));
    overwritten.set(names, before);
  }
  names.set(name, value);
}

/** Each name becomes any of the values that `versions` have for it. */
export function storeMerged(names: Names, versions: readonly Names[], reading: Reading): void {
  for (const name of new Set(versions.flatMap((version) => [...version.keys()]))) {
    const values = versions.flatMap((version) => version.get(name) ?? names.get(name) ?? []);
    const merged = values.reduce(either);
    if (merged !== names.get(name)) store(names, name, merged, reading);
  }
}

/** True where it does not go on to the next statement. */
type Way = () => boolean;

interface Outcome {
  readonly leaves: boolean;
  readonly written: ReadonlyMap<Names, Names>;
}

function readAndTakeBack(way: Way, reading: Reading): Outcome {
  const outer = reading.overwritten;
  const overwritten = new Map<Names, Map<string, Value | undefined>>();
  reading.overwritten = overwritten;
  const leaves = way();
  reading.overwritten = outer;

  const written = new Map<Names, Names>();
  for (const [names, before] of overwritten) {
    written.set(names, new Map([...before.keys()].map((name) => [name, names.get(name) ?? UNKNOWN])));
    for (const [name, value] of before) {
      if (value) names.set(name, value);
      else names.delete(name);
    }
  }
  return { leaves, written };
}

/** True where no way goes on. */
export function branch(ways: readonly Way[], { names: locals, reading }: Scope): boolean {
  const outcomes = ways.map((way) => readAndTakeBack(way, reading));
  const goingOn = outcomes.filter(({ leaves }) => !leaves);
  for (const names of new Set(outcomes.flatMap(({ written }) => [...written.keys()]))) {
    // What a way that returns did to an object outlives it. Its variables do not.
    const counted = names === locals && goingOn.length > 0 ? goingOn : outcomes;
    const versions = counted.map(({ written }) => written.get(names) ?? new Map<string, Value>());
    storeMerged(names, versions, reading);
  }
  return goingOn.length === 0;
}

export const doNothing: Way = () => false;
