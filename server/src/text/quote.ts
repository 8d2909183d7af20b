// Messages are our own prose, with everything that a user wrote inside code spans. So one message is safe as
// Markdown and readable as plain text.

const LONGEST_QUOTE = 120;

/** Replaces what could steer a terminal, break a line or reorder text. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, "\uFFFD");
}

export function shortened(text: string, longest = LONGEST_QUOTE): string {
  return printable(text.length > longest ? `${text.slice(0, longest - 1)}…` : text);
}

const PLAIN = /^[ -_a-~]{1,120}$/;

export const code = (text: string): string => codeUpTo(2 * LONGEST_QUOTE, text);

export function codeUpTo(longest: number, text: string): string {
  if (PLAIN.test(text)) return `\`${text}\``;
  const shown = shortened(text, longest) || " ";
  const longestRun = Math.max(0, ...(shown.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longestRun + 1);
  return longestRun ? `${fence} ${shown} ${fence}` : fence + shown + fence;
}

export function listed(items: readonly string[], conjunction = "and"): string {
  return items.length < 2 ? (items[0] ?? "") : `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Leaves a word in capitals, such as NULL, as it is. */
export const uncapitalised = (text: string): string =>
  /^[A-Z](?![A-Z])/.test(text) ? text.charAt(0).toLowerCase() + text.slice(1) : text;

export const sentences = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(" ");
