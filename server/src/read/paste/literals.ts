import { tokenize, type Token } from "../sql/tokens";
import { MappedText } from "../../text/mapped-text";
import type { Span, TextEdit } from "../../text/span";
import { cleanCharacters } from "./characters";

const quoted = (token: Token): readonly Token[] =>
  token.kind === "string" || token.kind === "name" ? [token] : token.items.flatMap(quoted);

/** Edits to the cleaned text that give a query's strings their odd characters back: there they are data, not damage. */
export function literalsAsTyped(source: string, cleaned: MappedText, query: Span): TextEdit[] {
  if (cleaned.isVerbatim) return [];
  return tokenize(cleaned.text, query)
    .flatMap(quoted)
    .flatMap(({ start, end }) => {
      const typed = cleaned.toSource({ start, end });
      const text = source.slice(typed.start, typed.end);
      const clean = cleaned.text.slice(start, end);
      const isClosed = clean.endsWith(clean.charAt(0));
      return isClosed && text !== clean && new MappedText(text).rewrite(cleanCharacters).text === clean
        ? [{ start, end, text }]
        : [];
    });
}
