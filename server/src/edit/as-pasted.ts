// From an edit of the cleaned query to one of the file, where the query may stand in prompts, prefixes or a string.
import type { Analysis } from "../report/analysis";
import { lineEndOf } from "../text/lines";
import type { Span, TextEdit } from "../text/span";

/** Without the characters at either end that stay the same. */
function narrowed(within: string, { start, end, text }: TextEdit): TextEdit {
  let [from, to] = [0, text.length];
  for (; start < end && from < to && within[start] === text[from]; from++) start++;
  for (; start < end && from < to && within[end - 1] === text[to - 1]; to--) end--;
  return { start, end, text: text.slice(from, to) };
}

function editAsPasted({ source, cleaned }: Analysis, edit: TextEdit, statement: Span): TextEdit | undefined {
  const inSource = (span: Span): Span => {
    // An insertion clings to the word before it, not to a border or a quote that follows.
    const end = cleaned.edgeToSource(span.end, "end");
    return span.start === span.end ? { start: end, end } : cleaned.toSource(span);
  };
  const length = ({ start, end }: Span): number => end - start;
  if (/["'\\]/.test(edit.text) && length(inSource(statement)) !== length(statement)) return undefined;

  const whole = inSource(edit);
  const [typed, clean] = [source.slice(whole.start, whole.end), cleaned.text.slice(edit.start, edit.end)];
  if (typed === clean) return { ...whole, text: edit.text };
  if (typed.replaceAll("\r\n", "\n") === clean)
    return { ...whole, text: edit.text.replaceAll("\n", lineEndOf(source)) };
  const least = narrowed(cleaned.text, edit);
  const crossesLines = (cleaned.text.slice(least.start, least.end) + least.text).includes("\n");
  if (crossesLines) return undefined;
  // At the start of a line it must follow the prompt instead.
  const span = cleaned.text[least.start - 1] === "\n" ? cleaned.toSource(least) : inSource(least);
  return { ...span, text: least.text };
}

/** Undefined where an edit would have to write the wrapper's own line breaks or escapes. */
export function editsAsPasted(analysis: Analysis, edits: readonly TextEdit[], statement: Span): TextEdit[] | undefined {
  const pasted = edits.flatMap((edit) => editAsPasted(analysis, edit, statement) ?? []);
  return pasted.length === edits.length ? pasted : undefined;
}
