// What we know of a Python value without running anything.

import type { Span, TextEdit } from "../../text/span";
import { MAX_TABLES } from "../limits";
import type { CodeJoin, CodeSide, CodeTables } from "./model";
import type { Syntax } from "./syntax";

/** Stands in a string for a part that is unknown. */
export const HOLE = "\0";

export interface Module {
  readonly path: string;
  readonly text: string;
  readonly scope: Scope;
  /** Its text with each string as SQL would see it, and every offset kept. */
  readonly sqlText: () => string;
}

export interface Scope {
  readonly names: Map<string, Value>;
  readonly outer: Scope | undefined;
  readonly module: () => Module;
  readonly reading: Reading;
  /** What its `return` statements gave. */
  readonly returns: Value[];
}

export interface Arguments {
  readonly positional: readonly Value[];
  readonly named: ReadonlyMap<string, Value>;
}

/** What the reading of one program keeps. Statements and expressions reach each other through it. */
export interface Reading {
  readonly views: Map<string, Frame>;
  /** How many loops with unknown rounds are open. */
  openLoops: number;
  /** False once the budget of steps is spent. */
  step(): boolean;
  call(callee: Value, args: Arguments): Value;
  define(definition: Callable): void;
  record(join: CodeJoin): void;
  moduleNamed(parts: readonly string[], importer: Module): Module | undefined;
}

export interface Text {
  readonly kind: "text";
  readonly text: string;
  /** Where it is written as one literal, and the values of that literal's placeholders. */
  readonly literal?: { readonly module: Module; readonly span: Span; readonly fills: readonly TextEdit[] };
}

export interface Frame extends CodeSide {
  readonly kind: "frame";
}

export interface Callable {
  readonly kind: "function";
  readonly definition: Syntax;
  readonly scope: Scope;
  readonly decorators: readonly string[];
  readonly self?: Value;
}

export interface Class {
  readonly kind: "class";
  readonly members: ReadonlyMap<string, Value>;
  /** The annotated names, which a data class takes as arguments. */
  readonly fields: readonly string[];
}

export interface Unknown {
  readonly kind: "unknown";
  /** The way it was reached, such as `os.path.join`. */
  readonly dotted: string;
  /** The names and strings that it was made from. As a condition, these are its columns. */
  readonly words: readonly string[];
  /** It was made from nothing else. */
  readonly isSpeltOut: boolean;
}

export type Value =
  | Text
  | Frame
  | Callable
  | Class
  | Unknown
  | { readonly kind: "constant"; readonly value: boolean | number | null }
  | { readonly kind: "list"; readonly items: Value[] }
  | { readonly kind: "dict"; readonly entries: Map<string, Value> }
  | { readonly kind: "instance"; readonly of: Class; readonly fields: Map<string, Value> }
  | { readonly kind: "module"; readonly module: Module };

export const named = (dotted: string): Unknown => ({ kind: "unknown", dotted, words: [], isSpeltOut: false });
export const UNKNOWN = named("");
/** Only the end of a path or a name matters, and doubling a string in a loop would fill the memory. */
const LONGEST_TEXT = 2000;

export const textOf = (text: string): Text => ({
  kind: "text",
  text: text.length > LONGEST_TEXT ? HOLE + text.slice(-LONGEST_TEXT) : text,
});
export const listOf = (items: Value[]): Value => ({ kind: "list", items });
export const passing = (...positional: Value[]): Arguments => ({ positional, named: new Map() });

export const frameOf = (tables: CodeTables, joins: readonly CodeJoin[] = []): Frame => ({
  kind: "frame",
  tables: tables.slice(0, MAX_TABLES),
  mentions: [],
  joins: joins.slice(0, MAX_TABLES),
  hint: undefined,
});

export const asFrame = (value: Value): Frame =>
  value.kind === "frame" ? value : { ...frameOf([undefined]), mentions: value.kind === "unknown" ? value.words : [] };

export function asText(value: Value | undefined): string {
  if (value?.kind === "text") return value.text;
  return value?.kind === "constant" && typeof value.value === "number" ? String(value.value) : HOLE;
}

/** Undefined where they are unknown. */
export function itemsOf(value: Value | undefined): Value[] | undefined {
  if (value?.kind === "list") return value.items;
  if (value?.kind === "instance" && value.of.fields.length > 0) return [...value.fields.values()];
  return value?.kind === "dict" ? [...value.entries.keys()].map(textOf) : undefined;
}

/** Undefined where it is unknown. */
export function truthOf(value: Value): boolean | undefined {
  if (value.kind === "constant") return Boolean(value.value);
  if (value.kind === "text") return value.text.includes(HOLE) ? undefined : value.text !== "";
  return undefined;
}

/** No condition has more, and a chain of calls would otherwise gather them without end. */
const MOST_WORDS = 200;

/** Something made from these values by an operator or an unread function. */
export function madeFrom(values: readonly Value[]): Unknown {
  const parts = values.flatMap((value) => (value.kind === "list" ? value.items : [value]));
  const wordsOf = (value: Value): readonly string[] =>
    value.kind === "text"
      ? (value.text.toLowerCase().match(/[\p{L}\d_]+/gu) ?? [])
      : value.kind === "unknown"
        ? value.words
        : [];
  const isSpeltOut = (value: Value): boolean =>
    value.kind === "text"
      ? !value.text.includes(HOLE)
      : value.kind === "unknown"
        ? value.isSpeltOut
        : value.kind === "constant";
  const words = [...new Set(parts.flatMap(wordsOf))];
  return {
    ...UNKNOWN,
    words: words.slice(0, MOST_WORDS),
    isSpeltOut: words.length <= MOST_WORDS && parts.every(isSpeltOut),
  };
}

/** A value that is one of these two. */
export function either(a: Value, b: Value): Value {
  if (a === b || (a.kind === "text" && b.kind === "text" && a.text === b.text)) return a;
  if (a.kind !== "frame" || b.kind !== "frame") return a.kind === "function" ? a : UNKNOWN;
  const differsAt = a.tables.findIndex((table, index) => table !== b.tables[index]);
  const common = a.tables.slice(0, differsAt < 0 ? undefined : differsAt);
  const isSame = differsAt < 0 && a.tables.length === b.tables.length;
  const tables = isSame ? common : [...common.filter(Boolean), undefined];
  return { ...frameOf(tables, [...new Set([...a.joins, ...b.joins])]), hint: a.hint ?? b.hint };
}

export function lookUp(name: string, from: Scope): Value {
  for (let scope: Scope | undefined = from; scope; scope = scope.outer) {
    const value = scope.names.get(name);
    if (value) return value;
  }
  return named(name);
}

export const innerScope = (outer: Scope): Scope => ({ ...outer, outer, names: new Map(), returns: [] });

export const sourceOf = ({ start, end }: Span, scope: Scope): string => scope.module().text.slice(start, end);
