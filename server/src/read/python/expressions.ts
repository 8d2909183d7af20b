// The value of an expression.

import { MOST_ITEMS, builtinCall, builtinMethod, operate } from "./builtins";
import { attributeOf, itemOf } from "./members";
import { type Call, broadcastOf, sparkMethod } from "./spark-calls";
import { isString, readString } from "./strings";
import { type Syntax, childOf, inside, splitAt } from "./syntax";
import {
  type Callable,
  HOLE,
  type Scope,
  UNKNOWN,
  type Value,
  asText,
  either,
  innerScope,
  itemsOf,
  listOf,
  lookUp,
  madeFrom,
  sourceOf,
  truthOf,
} from "./values";

type Evaluator = (node: Syntax, scope: Scope) => Value;

const CONSTANTS: Readonly<Record<string, boolean | null>> = { True: true, False: false, None: null };

/** Several, parted by commas, are a tuple. */
export function evaluateAll(nodes: readonly Syntax[], scope: Scope): Value {
  if (nodes.some(({ type }) => type === "for")) return comprehension(nodes, scope);
  const items = splitAt(nodes, ",").flatMap(([first, second]) =>
    first?.type === "*" ? (itemsOf(evaluate(second, scope)) ?? [UNKNOWN]) : [evaluate(first, scope)],
  );
  const isTuple = items.length !== 1 || nodes.some(({ type }) => type === ",");
  return isTuple ? listOf(items.slice(0, MOST_ITEMS)) : (items[0] ?? UNKNOWN);
}

function sequence(node: Syntax, scope: Scope): Value {
  const nodes = inside(node);
  const value = evaluateAll(nodes, scope);
  return nodes.length === 1 ? listOf([value]) : value;
}

export function assign(targets: readonly Syntax[], value: Value, scope: Scope): void {
  const runs = splitAt(targets, ",");
  const [target] = targets;
  if (runs.length > 1) return runs.forEach((run, at) => assign(run, itemsOf(value)?.[at] ?? UNKNOWN, scope));
  if (target?.type === "VariableName") return void scope.names.set(sourceOf(target, scope), value);
  if (target?.type !== "MemberExpression") return target && assign(inside(target), value, scope);
  const [ownerNode, , name] = target.children;
  const owner = evaluate(ownerNode, scope);
  const subscript = childOf(target, "Subscript");
  if (owner.kind === "instance" && name) owner.fields.set(sourceOf(name, scope), value);
  if (owner.kind === "dict" && subscript) owner.entries.set(asText(evaluateAll(inside(subscript), scope)), value);
}

/** Runs `body` for each item of `in`. False where the items are unknown, and it ran once for all. */
export function forEachItem(header: readonly Syntax[], scope: Scope, body: () => void): boolean {
  const at = header.findIndex(({ type }) => type === "in");
  const items = itemsOf(evaluateAll(header.slice(at + 1), scope));
  scope.reading.openLoops += Number(!items);
  for (const item of items?.slice() ?? [UNKNOWN]) {
    assign(header.slice(0, at), item, scope);
    body();
  }
  scope.reading.openLoops -= Number(!items);
  return items !== undefined;
}

function comprehension(nodes: readonly Syntax[], outer: Scope): Value {
  const [made = [], clause = [], ...nested] = splitAt(nodes, "for");
  const [header = [], ...conditions] = splitAt(clause, "if");
  const [first = [], second] = splitAt(made, ":");
  const scope = innerScope(outer);
  const pairs: [Value, Value][] = [];
  const isKnown = forEachItem(header, scope, () =>
    pairs.push([evaluateAll(first, scope), evaluateAll(second ?? [], scope)]),
  );
  if (!isKnown || nested.length + conditions.length > 0) return UNKNOWN;
  if (!second) return listOf(pairs.map(([item]) => item));
  return { kind: "dict", entries: new Map(pairs.map(([key, value]) => [asText(key), value])) };
}

function dictionary(node: Syntax, scope: Scope): Value {
  const pairs = splitAt(inside(node), ",").map(
    ([key, , value]) => [asText(evaluate(key, scope)), evaluate(value, scope)] as const,
  );
  return pairs.some(([key]) => key.includes(HOLE)) ? UNKNOWN : { kind: "dict", entries: new Map(pairs) };
}

function member(node: Syntax, scope: Scope): Value {
  const [ownerNode, subscript, name] = node.children;
  const owner = evaluate(ownerNode, scope);
  if (name) return attributeOf(owner, sourceOf(name, scope), scope);
  const index = subscript ? inside(subscript) : [];
  if (!index.some(({ type }) => type === ":")) return itemOf(owner, evaluateAll(index, scope));
  const [from, colon] = index;
  const skipped = index.length === 2 && colon?.type === ":" && from ? Number(sourceOf(from, scope)) : NaN;
  return owner.kind === "list" && skipped >= 0 ? listOf(owner.items.slice(skipped)) : UNKNOWN;
}

function argumentsIn(list: readonly Syntax[], scope: Scope): Pick<Call, "positional" | "named" | "nodes"> {
  const [positional, named, nodes] = [new Array<Value>(), new Map<string, Value>(), new Map<number | string, Syntax>()];
  const runs = list.some(({ type }) => type === "for") ? [list] : splitAt(list, ",");
  for (const run of runs) {
    const [first, second, third] = run;
    if (first?.type === "*") positional.push(...(itemsOf(evaluate(second, scope)) ?? [UNKNOWN, UNKNOWN, UNKNOWN]));
    else if (first?.type === "**") {
      const spread = evaluate(second, scope);
      for (const [key, value] of spread.kind === "dict" ? spread.entries : [["**", UNKNOWN] as const])
        named.set(key, value);
    } else if (first && third && second?.type === "AssignOp") {
      named.set(sourceOf(first, scope), evaluate(third, scope));
      nodes.set(sourceOf(first, scope), third);
    } else if (first) nodes.set(positional.push(evaluateAll(run, scope)) - 1, first);
  }
  return { positional, named, nodes };
}

function called(node: Syntax, scope: Scope): Value {
  const [calleeNode = node, list = node] = node.children;
  const method = calleeNode.type === "MemberExpression" ? childOf(calleeNode, "PropertyName") : undefined;
  const receiverNode = method && calleeNode.children[0];
  const receiver = receiverNode && evaluate(receiverNode, scope);
  const nameAt = method ?? calleeNode;
  const name = sourceOf(nameAt, scope);
  const callee = receiver ? attributeOf(receiver, name, scope) : evaluate(calleeNode, scope);
  const call: Call = { ...argumentsIn(inside(list), scope), node, name, nameAt, receiverNode, scope };

  if (callee.kind !== "unknown") return scope.reading.call(callee, call);
  if (receiver && ["text", "list", "dict"].includes(receiver.kind)) return builtinMethod(receiver, name, call);
  if (!receiver && /(?:^|\.)broadcast$/.test(callee.dotted)) return broadcastOf(call);
  const mayBeFrame = receiver?.kind === "frame" || receiver?.kind === "unknown";
  const known = builtinCall(callee.dotted, call, scope) ?? (mayBeFrame ? sparkMethod(receiver, call) : undefined);
  // A module, such as `F` in `F.col("id")`, is no part of the condition.
  const isPart = receiver?.kind === "unknown" && receiver.words.length > 0;
  return known ?? madeFrom([...(isPart ? [receiver] : []), ...call.positional, ...call.named.values()]);
}

function binary({ children }: Syntax, scope: Scope): Value {
  const operator = children
    .slice(1, -1)
    .map((word) => sourceOf(word, scope))
    .join(" ");
  return operate(evaluate(children[0], scope), operator, evaluate(children.at(-1), scope));
}

function unary({ children: [operator, operand] }: Syntax, scope: Scope): Value {
  const value = evaluate(operand, scope);
  const truth = truthOf(value);
  return operator?.type === "not" && truth !== undefined ? { kind: "constant", value: !truth } : madeFrom([value]);
}

function conditional({ children: [ifSo, , condition, , otherwise] }: Syntax, scope: Scope): Value {
  const truth = truthOf(evaluate(condition, scope));
  return truth === undefined
    ? either(evaluate(ifSo, scope), evaluate(otherwise, scope))
    : evaluate(truth ? ifSo : otherwise, scope);
}

function lambda(definition: Syntax, scope: Scope): Value {
  const value: Callable = { kind: "function", definition, scope, decorators: [] };
  scope.reading.define(value);
  return value;
}

const constant: Evaluator = (node, scope) => {
  const written = sourceOf(node, scope);
  return {
    kind: "constant",
    value: Object.hasOwn(CONSTANTS, written) ? (CONSTANTS[written] ?? null) : Number(written),
  };
};

const EVALUATORS: Readonly<Record<string, Evaluator>> = {
  VariableName: (node, scope) => lookUp(sourceOf(node, scope), scope),
  Number: constant,
  Boolean: constant,
  None: constant,
  ParenthesizedExpression: (node, scope) => evaluateAll(inside(node), scope),
  TupleExpression: sequence,
  ArrayExpression: sequence,
  ComprehensionExpression: sequence,
  ArrayComprehensionExpression: sequence,
  DictionaryComprehensionExpression: sequence,
  DictionaryExpression: dictionary,
  MemberExpression: member,
  CallExpression: called,
  BinaryExpression: binary,
  UnaryExpression: unary,
  ConditionalExpression: conditional,
  LambdaExpression: lambda,
};

export function evaluate(node: Syntax | undefined, scope: Scope): Value {
  if (!node || !scope.reading.step()) return UNKNOWN;
  if (isString(node)) return readString(node, scope.module(), (expression) => evaluate(expression, scope));
  const evaluator = EVALUATORS[node.type];
  if (evaluator) return evaluator(node, scope);
  // A join inside it must still be seen, or another could be taken for it.
  for (const child of node.children) evaluate(child, scope);
  return UNKNOWN;
}
