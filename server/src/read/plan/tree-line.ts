// One line, read as tree drawing and then an operator's name.
import { lineEndAt, matchAt, testAt } from "../../text/lines";
import type { Span } from "../../text/span";
import { STEP } from "./drawing";
import { operatorNamed, type Operator } from "./operators";

/** Some viewers draw `|` where Spark draws `:`. */
const DRAWING = /[ :|]*(?:(?:\+|(?<=[:|]))- )?/y;
/** Engines put marks before a name, and a codegen id after the marks: `*(2) Project`, `!Filter`, `^(1) Sort`. */
const MARKS_AND_NAME = /(?:[ *!'^]+(?:\((?:\w*\))?[ *!'^]*)?)?(\w*)/y;

export interface TreeLine extends Span {
  /** After the indentation and the drawing. */
  readonly contentStart: number;
  /** `last` is drawn `+-`, and `more` is drawn `:-`. */
  readonly branch: "none" | "last" | "more";
}

/** An operator's name where it stands on its line. */
export interface PrintedName extends Span {
  readonly name: string;
  readonly operator: Operator;
  readonly isCompiled: boolean;
}

export function readTreeLine(text: string, start: number): TreeLine {
  testAt(DRAWING, text, start);
  const contentStart = DRAWING.lastIndex;
  const mark = contentStart - STEP;
  const branch = mark < start || text[mark + 1] !== "-" ? "none" : text[mark] === "+" ? "last" : "more";
  return { start, end: lineEndAt(text, contentStart), contentStart, branch };
}

export function readName(text: string, from: number): PrintedName {
  const [marked = "", name = ""] = matchAt(MARKS_AND_NAME, text, from) ?? [];
  const end = from + marked.length;
  return { start: end - name.length, end, name, operator: operatorNamed(name), isCompiled: marked.includes("*") };
}

export const columnOf = ({ start, contentStart }: TreeLine): number => contentStart - start;

/** The drawing up to the last `:` that passes this line on its way to a later input of an ancestor. */
export function barsOf(text: string, { start, contentStart, branch }: TreeLine): string {
  const bars = text.slice(start, branch === "none" ? contentStart : contentStart - STEP).trimEnd();
  return bars.includes("|") ? bars.replaceAll("|", ":") : bars;
}
