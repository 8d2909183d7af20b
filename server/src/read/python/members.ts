// Attributes and items of values.

import { store } from "./branches";
import { HOLE, asText, textOf } from "./texts";
import { type Callable, type Reading, UNKNOWN, type Unknown, type Value, named, numberIn, passing } from "./values";
import { namedBy } from "./words";

const LONGEST_DOTTED = 100;

/** An attribute of a frame is one of its columns, and so may that of anything unknown be. */
const columnOf = (owner: Value, name: string): Unknown => ({
  kind: "unknown",
  dotted: `${owner.kind === "unknown" ? owner.dotted.slice(-LONGEST_DOTTED) : ""}.${name}`,
  words: [name.toLowerCase()],
  isSpeltOut: true,
});

const isDecorated = ({ decorators }: Callable, pattern: RegExp): boolean =>
  decorators.some((each) => pattern.test(each));

/** A member of a class, as `self` gives it. */
function bound(member: Value | undefined, self: Value, reading: Reading): Value | undefined {
  if (member?.kind !== "function" || isDecorated(member, /^staticmethod$/)) return member;
  if (isDecorated(member, /^classmethod$/)) return { ...member, self: self.kind === "instance" ? self.of : self };
  if (self.kind === "class") return member;
  const method = { ...member, self };
  return isDecorated(member, /property$/) ? reading.call(method, passing()) : method;
}

export function attributeOf(owner: Value, name: string, reading: Reading): Value {
  const unseen = { ...named(name), words: [name.toLowerCase()] };
  switch (owner.kind) {
    case "module":
      return owner.module.scope.names.get(name) ?? unseen;
    case "class":
      return bound(owner.members.get(name), owner, reading) ?? unseen;
    case "instance":
      return owner.fields.get(name) ?? bound(owner.of.members.get(name), owner, reading) ?? unseen;
    case "super":
      return bound(owner.of.inherited.get(name), owner.self, reading) ?? unseen;
    case "foreign":
      return owner;
    case "frame":
      return name === "na" ? owner : columnOf(owner, name);
    case "text":
      // A member of an `Enum` is read as its value.
      return name === "value" ? owner : UNKNOWN;
    default:
      return columnOf(owner, name);
  }
}

/** Undefined where they are unknown. */
export function itemsOf(value: Value | undefined): Value[] | undefined {
  if (value?.kind === "list") return value.items;
  if (value?.kind === "dict" && !value.isOpen) return [...value.entries.keys()].map(textOf);
  if (value?.kind !== "instance" || value.of.fields.length === 0) return undefined;
  return value.of.fields.map((name) => value.fields.get(name) ?? UNKNOWN);
}

/** Undefined where it is not known in full. */
export function keyOf(index: Value | undefined): string | undefined {
  const key = asText(index);
  return key.includes(HOLE) ? undefined : key;
}

export function itemOf(owner: Value, index: Value): Value {
  const [key, place] = [keyOf(index), numberIn(index)];
  if (owner.kind === "foreign") return owner;
  if (owner.kind === "dict" && key !== undefined) return owner.entries.get(key) ?? namedBy(index);
  if (place !== undefined) return itemsOf(owner)?.at(place) ?? UNKNOWN;
  // `df[condition]` and `df[columns]` are frames again.
  const selects = index.kind === "list" || (index.kind === "unknown" && index.isCondition === true);
  return owner.kind === "frame" && selects ? owner : namedBy(index);
}

export function setItem(owner: Value, index: Value, value: Value, reading: Reading): void {
  if (owner.kind === "list") owner.items = undefined;
  if (owner.kind !== "dict") return;
  const key = keyOf(index);
  if (key !== undefined) return store(owner.entries, key, value, reading);
  // Any entry may be the one that was replaced.
  owner.isOpen = true;
  for (const each of owner.entries.keys()) store(owner.entries, each, UNKNOWN, reading);
}
