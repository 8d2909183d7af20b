import { checkLines } from "../limits";
import { MappedText } from "../../text/mapped-text";
import type { Span } from "../../text/span";
import { branchesIn, type Repair } from "./branches";
import { cleanCharacters, cleanLineEnds } from "./characters";
import { unescapeLines, unquoteLines } from "./escapes";
import { pasteExtents } from "./extents";
import { stripHtml } from "./html";
import { restoreLineEnds, splitBeforeHeaders, splitBeforeRoots } from "./openings";
import { stripPrefixes } from "./prefixes";
import { QUERY_PASSES } from "./query-wrappers";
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

/** Runs the repairs until none finds anything. They change nothing outside `extents`, which are in the source. */
function repair(start: MappedText, extents?: readonly Span[]): MappedText {
  let cleaned = start;
  let branches = branchesIn(cleaned.text);
  for (let layer = 0; layer < MAX_LAYERS; layer++) {
    const before = cleaned;
    for (const each of REPAIRS) {
      const repaired = cleaned.rewrite((text, replace) => each(text, replace, branches), extents);
      if (repaired !== cleaned) branches = branchesIn(repaired.text);
      cleaned = repaired;
    }
    if (cleaned === before) break;
    checkLines(cleaned.text);
  }
  return cleaned;
}

/** Turns each paste into the text that Spark printed. The rest stays as typed, but for its line ends. */
export function unwrapPlans(source: string): MappedText {
  checkLines(source);
  const typed = new MappedText(source).rewrite(cleanLineEnds);
  // A plan shows where it lies only once it is repaired, so a first round on the whole text serves to find it.
  const trial = repair(new MappedText(typed.text));
  if (trial.isVerbatim) return typed;
  const extents = pasteExtents(typed.text, trial).map((extent) => typed.toSource(extent));
  return repair(typed, extents);
}

/** The text to analyse: plans and queries out of their wrappers, with the way back to each character. */
export function unwrap(source: string): MappedText {
  return QUERY_PASSES.reduce((cleaned, pass) => cleaned.rewrite(pass), unwrapPlans(source));
}
