import { checkLines } from "../limits";
import { MappedText, type Pass } from "../../text/mapped-text";
import { forgetBranches } from "./branches";
import { cleanCharacters } from "./characters";
import { unescapeLines, unquoteLines } from "./escapes";
import { stripHtml } from "./html";
import { restoreLineEnds, splitBeforeHeaders, splitBeforeRoots } from "./openings";
import { stripPrefixes } from "./prefixes";
import { expandTabs, removeIndentation, undoDoubleSpacing } from "./spacing";
import { joinWrappedLines } from "./wrapping";

/** Each undoes one kind of damage, and leaves a text without that kind as it is. */
const PASSES: readonly Pass[] = [
  cleanCharacters,
  stripHtml,
  undoDoubleSpacing,
  joinWrappedLines,
  unquoteLines,
  unescapeLines,
  stripPrefixes,
  removeIndentation,
  expandTabs,
  restoreLineEnds,
  splitBeforeHeaders,
  splitBeforeRoots,
];

/** Wrappers nest, as with a quoted log line inside JSON. */
const MAX_LAYERS = 4;

/** Turns a paste into the text that Spark printed, keeping the way back to each character. */
export function unwrap(source: string): MappedText {
  let cleaned = new MappedText(source);
  for (let layer = 0, before; layer < MAX_LAYERS && before !== cleaned; layer++) {
    checkLines(cleaned.text);
    before = cleaned;
    for (const pass of PASSES) cleaned = cleaned.rewrite(pass);
  }
  forgetBranches();
  return cleaned;
}
