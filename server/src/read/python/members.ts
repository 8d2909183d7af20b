// Attributes and items of values.

import { type Scope, UNKNOWN, type Unknown, type Value, asText, itemsOf, madeFrom, named, passing } from "./values";

/** An attribute of a frame is one of its columns, and so may that of anything unknown be. */
const columnOf = (owner: Value, name: string): Unknown => ({
  kind: "unknown",
  dotted: `${owner.kind === "unknown" ? owner.dotted.slice(-LONGEST_DOTTED) : ""}.${name}`,
  words: [name.toLowerCase()],
  isSpeltOut: true,
});

const LONGEST_DOTTED = 100;

export function attributeOf(owner: Value, name: string, { reading }: Scope): Value {
  if (owner.kind === "module") return owner.module.scope.names.get(name) ?? UNKNOWN;
  if (owner.kind !== "instance" && owner.kind !== "class") return columnOf(owner, name);
  const own = owner.kind === "instance" ? owner.fields.get(name) : undefined;
  const member = (owner.kind === "instance" ? owner.of : owner).members.get(name);
  if (own || member?.kind !== "function") return own ?? member ?? named(name);
  const has = (decorator: RegExp): boolean => member.decorators.some((each) => decorator.test(each));
  const isBound = has(/^classmethod$/) || (owner.kind === "instance" && !has(/^staticmethod$/));
  const method = isBound ? { ...member, self: owner } : member;
  return has(/property$/) ? reading.call(method, passing()) : method;
}

export function itemOf(owner: Value, index: Value): Value {
  if (owner.kind === "dict") return owner.entries.get(asText(index)) ?? UNKNOWN;
  const items = itemsOf(owner);
  if (items) return (index.kind === "constant" && typeof index.value === "number" && items.at(index.value)) || UNKNOWN;
  // `df[condition]` and `df[columns]` are frames again.
  if (owner.kind === "frame" && (index.kind === "list" || (index.kind === "unknown" && index.isSpeltOut))) return owner;
  return { ...madeFrom([index]), dotted: "[]" };
}
