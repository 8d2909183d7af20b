// From the prefix of one line to a pattern for the lines around it, whose times, numbers and names differ.

const PIECE = /\[[^\]]*\]|\{[^}]*\}|\([^)]*\)|\w[\w.\-/@$]*|\s+|./g;
const GROUPS: Readonly<Record<string, string>> = {
  "[": "\\[[^\\]\\n]*\\]",
  "{": "\\{[^}\\n]*\\}",
  "(": "\\([^)\\n]*\\)",
};
const WORD_REST = "[\\w.\\-/@$]*";
/** Two of these in a row would try every way to share a run of spaces. */
const PADDING = "[ \\t]*";
const COMMENT = /^\s*(--|#|\/\/)/;
/** A word and a separator can open any line; a third piece makes a coincidence unlikely. */
const DISTINCTIVE_PIECES = 3;

const literal = (text: string): string => text.replace(/[^\w\s]/g, "\\$&");

export interface PrefixPattern {
  /** Sticky. */
  readonly regExp: RegExp;
  /** It will not match a stray line by chance. */
  readonly isDistinctive: boolean;
}

export function prefixPattern(sample: string): PrefixPattern {
  const pieces = sample.trim().match(PIECE) ?? [];
  // Taking any word for the `MAGIC` of `-- MAGIC` would eat the first word of a comment.
  const wordsAreFixed = COMMENT.test(sample) || /^[A-Za-z\s]*$/.test(sample);
  // Where words are all there is, only their shape tells `driver-0` from `SELECT`.
  const isAllWords = pieces.every((piece) => /^[\w\s]/.test(piece));
  const parts = pieces.map((piece, index) => {
    if (/^\s/.test(piece)) return "[ \\t]+";
    if (/^\d+$/.test(piece) && index === pieces.length - 1) return "\\d+";
    if (/^\d[\d.\-/TZ]*$/.test(piece)) return `\\d${WORD_REST}`;
    if (isAllWords && /^\w/.test(piece) && /[^A-Za-z]/.test(piece)) return `(?=\\w)[A-Za-z]*[\\d_.\\-/@$]${WORD_REST}`;
    if (/^\w/.test(piece)) return wordsAreFixed && !/\d/.test(piece) ? literal(piece) : `\\w${WORD_REST}`;
    return (piece.length > 1 ? GROUPS[piece.charAt(0)] : undefined) ?? literal(piece);
  });
  // The padding before a bar comes and goes with the length of a name.
  const source = parts.join("").replace(/(?:\[ \\t\]\+)?\\\|/g, `${PADDING}\\|`);
  return {
    regExp: new RegExp(source.startsWith(PADDING) ? source : PADDING + source, "y"),
    isDistinctive: pieces.length >= DISTINCTIVE_PIECES || /^\s*\[/.test(sample),
  };
}
