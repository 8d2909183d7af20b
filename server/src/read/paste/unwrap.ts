import { checkLines } from "../limits";
import { MappedText } from "../../text/mapped-text";
import { branchesIn, type Repair } from "./branches";
import { cleanCharacters } from "./characters";
import { unescapeLines, unquoteLines } from "./escapes";
import { stripHtml } from "./html";
import { restoreLineEnds, splitBeforeHeaders, splitBeforeRoots } from "./openings";
import { stripPrefixes } from "./prefixes";
import { expandTabs, removeIndentation, undoDoubleSpacing } from "./spacing";
import { joinWrappedLines } from "./wrapping";

const REPAIRS: readonly Repair[] = [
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
  checkLines(source);
  let cleaned = new MappedText(source);
  let branches = branchesIn(source);
  for (let layer = 0; layer < MAX_LAYERS; layer++) {
    const before = cleaned;
    for (const repair of REPAIRS) {
      const repaired = cleaned.rewrite((text, replace) => repair(text, replace, branches));
      if (repaired !== cleaned) branches = branchesIn(repaired.text);
      cleaned = repaired;
    }
    if (cleaned === before) break;
    checkLines(cleaned.text);
  }
  return cleaned;
}
