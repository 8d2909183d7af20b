// Loops and comprehensions. Known items are gone through one by one.

import { branch, doNothing, storeMerged } from "./branches";
import { assign, dictFrom, evaluateAll } from "./collections";
import { itemsOf, keyOf } from "./members";
import { truthOf } from "./operators";
import { evaluate, execute, innerScope } from "./scopes";
import { type Syntax, childOf, splitAt } from "./syntax";
import { type Names, type Scope, UNKNOWN, type Value, listOf } from "./values";

/** Each level doubles the work of a second round. */
const DEEPEST_READ_TWICE = 3;

/** A second round starts from what the first may have left, as every later one does. */
function readUnknownRounds(round: () => void, scope: Scope): void {
  const optionalRound = (): boolean => {
    round();
    return false;
  };
  const rounds = ++scope.reading.openLoops <= DEEPEST_READ_TWICE ? 2 : 1;
  for (let count = 0; count < rounds; count++) branch([optionalRound, doNothing], scope);
  scope.reading.openLoops--;
}

/** Goes on from here, unless that `isCutOff`, and from where the jumps were made. False where nothing goes on. */
function rejoin(jumps: readonly Names[], isCutOff: boolean, { names, reading }: Scope): boolean {
  if (jumps.length > 0) storeMerged(names, isCutOff ? jumps : [names, ...jumps], reading);
  return !isCutOff || jumps.length > 0;
}

/** False where no way leads to another round. */
function readRound(body: Syntax | undefined, breaks: Names[], scope: Scope): boolean {
  const jumps = { break: breaks, continue: [] };
  const isCutOff = execute(body, { ...scope, jumps });
  return rejoin(jumps.continue, isCutOff, scope);
}

/** The parts of `targets in items`. */
function headerOf(nodes: readonly Syntax[], scope: Scope): { targets: Syntax[]; items: Value[] | undefined } {
  const [targets = [], source = []] = splitAt(nodes, "in");
  return { targets, items: itemsOf(evaluateAll(source, scope)) };
}

/** A `for` or a `while`. True where every way through it returns. */
export function loop(node: Syntax, scope: Scope): boolean {
  const [body, otherwise] = node.children.filter(({ type }) => type === "Body");
  const header = node.children.filter(({ type }) => !["for", "while", "async", "else", "Body"].includes(type));
  const isFor = childOf(node, "for") !== undefined;
  const { targets, items } = isFor ? headerOf(header, scope) : { targets: [], items: undefined };
  const breaks: Names[] = [];
  const round = (item: Value): boolean => {
    if (isFor) assign(targets, item, scope);
    else evaluate(header[0], scope);
    return readRound(body, breaks, scope);
  };

  if (!items) readUnknownRounds(() => round(UNKNOWN), scope);
  const reachesEnd = items?.every(round) ?? true;
  const isCutOff = !reachesEnd || execute(otherwise, scope);
  return !rejoin(breaks, isCutOff, scope);
}

/** Calls `make` for each item that the clauses may let through. False where that is not known for each. */
function readClauses([clause, ...nested]: readonly Syntax[][], scope: Scope, make: () => void): boolean {
  if (!clause) {
    make();
    return true;
  }
  const [header = [], ...conditions] = splitAt(clause, "if");
  const { targets, items } = headerOf(header, scope);
  const round = (item: Value): boolean => {
    assign(targets, item, scope);
    const truths = conditions.map(([condition]) => truthOf(evaluate(condition, scope)));
    return truths.includes(false) || (readClauses(nested, scope, make) && !truths.includes(undefined));
  };
  if (items) return items.map(round).every(Boolean);
  scope.reading.openLoops++;
  round(UNKNOWN);
  scope.reading.openLoops--;
  return false;
}

export const isComprehension = (nodes: readonly Syntax[]): boolean => nodes.some(({ type }) => type === "for");

export function comprehension(nodes: readonly Syntax[], outer: Scope): Value {
  const [made = [], ...clauses] = splitAt(nodes, "for");
  const [first, colon, second] = made;
  const scope = { ...innerScope(outer), quote: outer.quote };
  const pairs: [Value, Value][] = [];
  const isKnown = readClauses(clauses, scope, () => pairs.push([evaluate(first, scope), evaluate(second, scope)]));
  if (!isKnown) return UNKNOWN;
  return colon ? dictFrom(pairs.map(([key, value]) => [keyOf(key), value])) : listOf(pairs.map(([item]) => item));
}
