// A join's condition or keys, taken apart as Spark prints them: every operation in its own parentheses.

/** Splits at `separator` outside all brackets. */
export function splitOutsideBrackets(text: string, separator: string): string[] {
  const parts: string[] = [];
  let [depth, from] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    if ("([".includes(char)) depth++;
    else if (")]".includes(char)) depth--;
    else if (depth === 0 && text.startsWith(separator, at)) {
      parts.push(text.slice(from, at));
      from = at + separator.length;
    }
  }
  return [...parts, text.slice(from)];
}

/** Each level is read again, so a condition nested deeper than any that a person writes is left whole. */
const DEEPEST = 50;

/** The conditions that must all hold. */
export function conjunctsOf(condition: string, depth = 0): string[] {
  const isGroup = condition.startsWith("(") && condition.endsWith(")") && depth < DEEPEST;
  const parts = isGroup ? splitOutsideBrackets(condition.slice(1, -1), " AND ") : [];
  return parts.length > 1 ? parts.flatMap((part) => conjunctsOf(part, depth + 1)) : [condition];
}

const COLUMN = String.raw`(?:cast\()?\w+#\w+(?: as [\w(,]+\)?\))?`;
const EQUALITY = new RegExp(String.raw`^\(${COLUMN} (?:=|<=>) ${COLUMN}\)$`);

/** Spark pushes a test of one side below the join, so two columns that are compared here come from both. */
export const hasEquality = (condition: string): boolean => conjunctsOf(condition).some((each) => EQUALITY.test(each));
