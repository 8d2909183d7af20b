import type { UserHint } from "../../../../shared/src/joins";
import type { HintCall, HintComment, Relation, Select } from "./model";
import { isIdentifier, readDottedName, tokenize, type DottedName, type Token } from "./tokens";

const SPELLINGS: ReadonlyMap<string, UserHint> = new Map([
  ["BROADCAST", "BROADCAST"],
  ["BROADCASTJOIN", "BROADCAST"],
  ["MAPJOIN", "BROADCAST"],
  ["MERGE", "MERGE"],
  ["SHUFFLE_MERGE", "MERGE"],
  ["MERGEJOIN", "MERGE"],
  ["SHUFFLE_HASH", "SHUFFLE_HASH"],
  ["SHUFFLE_REPLICATE_NL", "SHUFFLE_REPLICATE_NL"],
]);

export const userHintNamed = (name: string): UserHint | undefined => SPELLINGS.get(name.toUpperCase());

function readParameters(items: readonly Token[]): DottedName[] {
  const parameters: DottedName[] = [];
  for (let at = 0; at < items.length;) {
    const name = readDottedName(items, at);
    if (name) parameters.push(name);
    at = name?.next ?? at + 1;
  }
  return parameters;
}

export function readHintComment(text: string, { start, end }: Token): HintComment {
  const comment: HintComment = { start, end, calls: [] };
  const tokens = tokenize(text, {
    start: start + "/*+".length,
    end: Math.max(start + "/*+".length, end - "*/".length),
  });
  tokens.forEach((token, index) => {
    if (!isIdentifier(token)) return;
    const list = tokens[index + 1]?.kind === "group" ? tokens[index + 1] : undefined;
    const parameters = readParameters(list?.items ?? []);
    comment.calls.push({
      name: token.value.toUpperCase(),
      start: token.start,
      end: (list ?? token).end,
      parameters,
      comment,
    });
  });
  return comment;
}

export const callsOf = (select: Select): HintCall[] => select.comments.flatMap((comment) => comment.calls);

export function endsWithParts(name: DottedName | undefined, parts: DottedName["parts"]): boolean {
  return (
    name !== undefined &&
    parts.length <= name.parts.length &&
    parts.every((part, index) => part !== undefined && part === name.parts.at(index - parts.length))
  );
}

/** An aliased relation answers only to its alias; any other to the tail of its name. */
export function answersTo(relation: Relation, parts: DottedName["parts"]): boolean {
  return endsWithParts(relation.alias ?? relation.table, parts);
}
