type Absent = false | null | undefined;

/** The items that are there. */
export const given = <Items extends readonly unknown[]>(...items: Items): Exclude<Items[number], Absent>[] =>
  items.filter((item): item is Exclude<Items[number], Absent> => item !== undefined && item !== null && item !== false);

/** Orders two lists of figures by the first in which they differ. */
export const compareFigures = (a: readonly number[], b: readonly number[]): number =>
  a.map((figure, index) => figure - (b[index] ?? 0)).find(Boolean) ?? 0;

/** The first of the items with the lowest score. */
export function lowestBy<T>(items: readonly T[], score: (item: T) => number): T | undefined {
  let lowest: T | undefined;
  for (const item of items) if (lowest === undefined || score(item) < score(lowest)) lowest = item;
  return lowest;
}
