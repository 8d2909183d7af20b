import type { Pass } from "../../text/mapped-text";

/* eslint-disable no-control-regex -- terminal codes are what this pass removes */
const ODD_CHARACTERS =
  /(\r{1,2}\n|\r)|([\u00A0\u2000-\u200A\u202F\u3000][ \u00A0]*)|(?<=[:+])([\u2010-\u2015\u2212])|[\u200B\uFEFF]|\x1b\[[\d;?]{0,40}[A-Za-z]|\x1b\(B/g;

/** Line ends, odd spaces, typographic dashes in the drawing, invisible marks and terminal colours. */
export const cleanCharacters: Pass = (text, replace) => {
  // Searches for one character are many times faster than a pattern, and clean text is the common case.
  if (!["\r", "\x1b", "\u00A0"].some((char) => text.includes(char)) && !/[\u2000-\uFEFF]/.test(text)) return;
  for (const { index, 0: found, 1: lineEnd, 2: spaces, 3: dash } of text.matchAll(ODD_CHARACTERS)) {
    replace(index, index + found.length, lineEnd ? "\n" : spaces ? " ".repeat(found.length) : dash ? "-" : "");
  }
};

/** The one change that reaches the whole file: the parser knows no other line end, and no byte order mark. */
export const cleanLineEnds: Pass = (text, replace) => {
  if (text.startsWith("\uFEFF")) replace(0, 1);
  if (!text.includes("\r")) return;
  for (const { index, 0: found } of text.matchAll(/\r{1,2}\n|\r/g)) replace(index, index + found.length, "\n");
};
