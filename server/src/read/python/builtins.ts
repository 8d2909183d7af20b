// As much of Python's library as the paths, lists and tables of a job are built with.

import { given } from "../../text/lists";
import { filledIn } from "./strings";
import {
  type Arguments,
  asText,
  HOLE,
  itemsOf,
  listOf,
  madeFrom,
  passing,
  type Scope,
  type Text,
  textOf,
  truthOf,
  UNKNOWN,
  type Value,
} from "./values";

/** A longer list is not followed item by item. */
export const MOST_ITEMS = 200;

function joinedPath(parts: readonly Value[]): Text {
  return textOf(parts.map(asText).join("/"));
}

function reduced([step, sequence, start]: readonly Value[], { reading }: Scope): Value {
  const items = itemsOf(sequence);
  const apply = (sum: Value, item: Value): Value => reading.call(step ?? UNKNOWN, passing(sum, item));
  if (items)
    return (
      [...given(start), ...items].reduce<Value | undefined>(
        (sum, item) => (sum ? apply(sum, item) : item),
        undefined,
      ) ?? UNKNOWN
    );
  reading.openLoops++;
  apply(UNKNOWN, UNKNOWN);
  reading.openLoops--;
  return UNKNOWN;
}

/** `dotted` is the function's name as it was imported. Undefined for one that we do not know. */
export function builtinCall(dotted: string, { positional, named }: Arguments, scope: Scope): Value | undefined {
  const [first = UNKNOWN] = positional;
  const items = itemsOf(first);
  if (/path\.join$|(?:^|\.)(?:Pure)?(?:Posix)?Path$/.test(dotted)) return joinedPath(positional);
  switch (dotted.replace(/^(?:functools|textwrap)\./, "")) {
    case "str":
    case "dedent":
      return first;
    case "list":
    case "tuple":
    case "sorted":
      // An order that we do not know changes which tables lie to the left of a join.
      return items && dotted !== "sorted" ? listOf([...items]) : UNKNOWN;
    case "dict":
      return positional.length === 0 ? { kind: "dict", entries: new Map(named) } : UNKNOWN;
    case "enumerate":
      return items ? listOf(items.map((item) => listOf([UNKNOWN, item]))) : UNKNOWN;
    case "zip":
      return items
        ? listOf(items.map((_, at) => listOf(positional.map((each) => itemsOf(each)?.[at] ?? UNKNOWN))))
        : UNKNOWN;
    case "reduce":
      return reduced(positional, scope);
    default:
      return undefined;
  }
}

function textMethod(receiver: Text, name: string, args: Arguments): Value {
  const items = itemsOf(args.positional[0]);
  if (name === "format") return filledIn(receiver, args);
  if (name === "join") return items ? textOf(items.map(asText).join(receiver.text)) : textOf(HOLE);
  if (name === "joinpath") return joinedPath([receiver, ...args.positional]);
  // Names are compared in lower case, and paths without their last slash.
  return /^([lr]?strip|lower|upper|as_posix)$/.test(name) ? receiver : textOf(HOLE);
}

/** A method of a string, a list or a dictionary. */
export function builtinMethod(receiver: Value, name: string, args: Arguments): Value {
  const [first = UNKNOWN, second] = args.positional;
  if (receiver.kind === "text") return textMethod(receiver, name, args);
  if (receiver.kind === "list" && receiver.items.length < MOST_ITEMS && (name === "append" || name === "extend"))
    receiver.items.push(...(name === "append" ? [first] : (itemsOf(first) ?? [UNKNOWN])));
  if (receiver.kind !== "dict") return UNKNOWN;
  const { entries } = receiver;
  if (name === "items") return listOf([...entries].map(([key, value]) => listOf([textOf(key), value])));
  if (name === "values" || name === "keys")
    return listOf(name === "keys" ? (itemsOf(receiver) ?? []) : [...entries.values()]);
  const isKnown = name === "get" && !asText(first).includes(HOLE);
  return isKnown ? (entries.get(asText(first)) ?? second ?? UNKNOWN) : UNKNOWN;
}

export function operate(left: Value, operator: string, right: Value): Value {
  const hasText = left.kind === "text" || right.kind === "text";

  if (operator === "+" && left.kind === "list" && right.kind === "list")
    return left.items.length + right.items.length <= MOST_ITEMS ? listOf([...left.items, ...right.items]) : UNKNOWN;
  if (hasText && (operator === "+" || operator === "/"))
    return textOf([left, right].map(asText).join(operator === "/" ? "/" : ""));
  if (left.kind === "text" && operator === "%")
    return filledIn(left, passing(...(right.kind === "list" ? right.items : [right])));
  if (["==", "!=", "is", "is not"].includes(operator) && [left, right].every((each) => truthOf(each) !== undefined)) {
    const plain = (each: Value): unknown => (each.kind === "constant" ? each.value : asText(each));
    return { kind: "constant", value: (plain(left) === plain(right)) === (operator === "==" || operator === "is") };
  }
  return madeFrom([left, right]);
}
