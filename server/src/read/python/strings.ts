// String literals: their values, and their text as SQL.

import { applyEdits, type Span, type TextEdit } from "../../text/span";
import type { Syntax } from "./syntax";
import { asText, textOf, type Arguments, type Module, type Text, type Value } from "./values";

const OPENING = /^([a-z]{0,2})("""|'''|"|')/i;
const PLACEHOLDER = /\{\w*\}|%s|%\(\w+\)s/g;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", "\n": "" };

/** Between its quotes. */
function contentOf(text: string, { start, end }: Span): Span & { readonly isRaw: boolean } {
  const [opening = "", prefix = "", quote = ""] = OPENING.exec(text.slice(start, start + 5)) ?? [];
  return {
    start: start + opening.length,
    end: Math.max(start + opening.length, end - quote.length),
    isRaw: /r/i.test(prefix),
  };
}

const piecesOf = (literal: Syntax): readonly Syntax[] =>
  literal.type === "ContinuedString" ? literal.children : [literal];
const replacementsIn = ({ children }: Syntax): Syntax[] => children.filter(({ type }) => type === "FormatReplacement");

export const isString = ({ type }: Syntax): boolean => ["String", "FormatString", "ContinuedString"].includes(type);

export function readString(literal: Syntax, module: Module, evaluate: (node: Syntax) => Value): Text {
  const fills: TextEdit[] = [];
  const pieces = piecesOf(literal).map((piece) => {
    const content = contentOf(module.text, piece);
    const own = replacementsIn(piece).map(({ start, end, children: [, expression] }) => ({
      start,
      end,
      text: asText(expression && evaluate(expression)),
    }));
    fills.push(...own);
    const text = applyEdits(module.text, own, content);
    return content.isRaw ? text : text.replace(/\\(.)/gs, (_, char: string) => ESCAPES[char] ?? char);
  });
  const { start, end } = literal;
  return { ...textOf(pieces.join("")), literal: { module, span: { start, end }, fills } };
}

/** `"{}/{name}".format(…)` and `"%s" % …` */
export function filledIn({ text, literal }: Text, { positional, named }: Arguments): Text {
  let next = 0;
  const filled = text.replace(PLACEHOLDER, (placeholder) => {
    const name = /[{(](\w+)/.exec(placeholder)?.[1];
    return asText(name === undefined ? positional[next++] : (named.get(name) ?? positional[Number(name)]));
  });
  return { ...textOf(filled), literal };
}

const blank = (text: string): string => text.replace(/[^\n]/g, " ");
/** SQL's own form of a placeholder, at the same length. */
const asTemplate = (placeholder: string): string => `\${${" ".repeat(Math.max(0, placeholder.length - 3))}}`;

function masksOf(text: string, literal: Syntax): TextEdit {
  let masked = "";
  for (const piece of piecesOf(literal)) {
    const content = contentOf(text, piece);
    const templates = replacementsIn(piece).map((span) => ({
      ...span,
      text: asTemplate(text.slice(span.start, span.end)),
    }));
    const sql = applyEdits(text, templates, content).replace(/(?<!\$)\{\w+\}/g, asTemplate);
    masked += blank(text.slice(literal.start + masked.length, content.start));
    // A line break that ends a `--` comment must stay one.
    masked += content.isRaw
      ? sql
      : sql.replace(/\\(.)/gs, (_, char: string) => ` ${char === "\n" ? " " : (ESCAPES[char] ?? char)}`);
  }
  return {
    start: literal.start,
    end: literal.end,
    text: masked.padEnd(literal.end - literal.start).slice(0, literal.end - literal.start),
  };
}

/** See `Module.sqlText`. A notebook's cell marks are blanked too. */
export function asSqlText(text: string, root: Syntax): string {
  const masks: TextEdit[] = [];
  for (let pending = [root], node; (node = pending.pop());)
    if (isString(node)) masks.push(masksOf(text, node));
    else for (const child of node.children) pending.push(child);
  return applyEdits(text, masks).replace(/^# MAGIC(?: +%sql\b)?/gm, blank);
}
