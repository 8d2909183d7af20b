// Pairs the items of two lists by keys that grow looser. What no key tells apart is ambiguous, and is not guessed.

import { groupBy } from "../../text/group-by";

export interface Pairing<T> {
  readonly pairs: readonly (readonly [before: T, after: T])[];
  readonly gone: readonly T[];
  readonly added: readonly T[];
  /** Each has lookalikes in the other list. */
  readonly ambiguous: { readonly before: readonly T[]; readonly after: readonly T[] };
}

export interface Round<T> {
  /** Undefined keeps an item out of the round. */
  readonly key: (item: T) => string | undefined;
  /** Items with this key come in a fixed order, so equally many of them pair up in turn. */
  readonly keepsOrder?: boolean;
  /** What the items with one key must also meet. */
  readonly accepts?: (before: readonly T[], after: readonly T[]) => boolean;
}

export function pairUp<T>(before: readonly T[], after: readonly T[], rounds: readonly Round<T>[]): Pairing<T> {
  const pairs: [T, T][] = [];
  const [paired, contested] = [new Set<T>(), new Set<T>()];
  const isOpen = (item: T): boolean => !paired.has(item);
  for (const { key, keepsOrder, accepts } of rounds) {
    const others = groupBy(after.filter(isOpen), key);
    for (const [name, own] of groupBy(before.filter(isOpen), key)) {
      const same = name === undefined ? [] : (others.get(name) ?? []);
      if (same.length === 0 || accepts?.(own, same) === false) continue;
      const isClear = own.length === same.length && (own.length === 1 || keepsOrder);
      if (isClear) own.forEach((item, index) => pairs.push([item, same[index] as T]));
      for (const item of [...own, ...same]) (isClear ? paired : contested).add(item);
    }
  }
  const left = (items: readonly T[], isContested: boolean): T[] =>
    items.filter((item) => isOpen(item) && contested.has(item) === isContested);
  const ambiguous = { before: left(before, true), after: left(after, true) };
  return { pairs, gone: left(before, false), added: left(after, false), ambiguous };
}
