// A union's branches often carry a constant that tells them apart. Spark drops those that a filter on it rules out.
import type { Relation, Select, Tag } from "./model";
import { isIdentifier, isSymbol, isWord, type Token } from "./tokens";

function split(tokens: readonly Token[], isSeparator: (token: Token) => boolean): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens)
    if (isSeparator(token)) parts.push([]);
    else parts.at(-1)?.push(token);
  return parts;
}

function tagOf(column: Token | undefined, value: Token | undefined, table?: Token): Tag | undefined {
  if (value?.kind !== "string" || (column && !isIdentifier(column))) return undefined;
  return { table: table?.value.toLowerCase(), column: column?.value.toLowerCase(), value: value.value.slice(1, -1) };
}

/** For each item of a select list, the tag that it makes, as `'web' AS channel` does. */
export const tagsMadeBy = (list: readonly Token[]): (Tag | undefined)[] =>
  split(list, (token) => isSymbol(token, ",")).map((item) => {
    const [value, name, more] = item.filter((token) => token.kind !== "hint" && !isWord(token, "AS"));
    return more ? undefined : tagOf(name, value);
  });

/** Each `t.channel = 'web'` that a condition requires of every row. */
export function tagsRequiredBy(condition: readonly Token[]): Tag[] {
  if (condition.some((token) => isWord(token, "OR"))) return [];
  let openCases = 0;
  const isConjunction = (token: Token): boolean => {
    openCases += Number(isWord(token, "CASE")) - Number(isWord(token, "END"));
    return openCases === 0 && isWord(token, "AND");
  };
  return split(condition, isConjunction).flatMap((term) => {
    const table = isSymbol(term[1], ".") ? term[0] : undefined;
    const [column, equals, value, more] = term.slice(table ? 2 : 0);
    return (!more && isSymbol(equals, "=") && tagOf(column, value, table)) || [];
  });
}

/** The branches of a relation's query that are left in the plan. */
export function liveBranchesOf({ body, alias, table, select }: Relation): readonly Select[] | undefined {
  const [first, second] = body?.branches ?? [];
  if (!first || !second) return body?.branches;
  const name = (alias ?? table)?.parts.at(-1);
  const required = select.requiredTags.filter((tag) => (tag.table ?? name) === name);
  // A union's columns go by their place, and have the names of its first branch.
  const isRuledOut = ({ tags }: Select, { column, value }: Tag): boolean => {
    const own = tags[first.tags.findIndex((tag) => tag?.column === column)];
    return own !== undefined && own.value !== value;
  };
  return body?.branches.filter((branch) => !required.some((tag) => isRuledOut(branch, tag)));
}
