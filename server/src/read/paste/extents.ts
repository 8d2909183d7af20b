// Which lines of a file belong to a paste. The rest is the user's own, and no repair may touch it.
import { lineEndAt, lineStartAt, testAt } from "../../text/lines";
import type { MappedText } from "../../text/mapped-text";
import type { Span } from "../../text/span";
import { readAnnotation } from "../annotations/syntax";
import { parse } from "../plan/parse";
import { findQueries } from "../sql/find-queries";

const CHANGE_LOG_BLOCK = /=== Applying Rule \S+ ===.*/g;
const CHANGE_LOG_LINE = /\n[ !][ :+]*[A-Z'-].*/y;
/** What Spark, or the table around a plan, prints beside it and the parser does not count in. */
const TRIMMINGS = /^(?:[ :]*(?:[:+]- |(?:\.\.\.|…)\s*$)|={2,5} [A-Z]|\+-[-+]+\s*$|plan\s*$|```|~~~)/;
/** A number on its own, as in a `GROUP BY`, can pass for the prefix of an empty line. */
const LONE_WORD = /^\s*\w+\s*$/;
// eslint-disable-next-line no-control-regex -- terminal colours are markup too
const MARKUP = /&#?\w{2,10};|<\/\w+>|<br\b|\x1b\[/i;
const STRINGS_AND_COMMENTS = /'[^']*'|"[^"]*"|`[^`]*`|--.*/g;
const CLOSING_MARK = /\s*(?:;|"""|'''|```|~~~)/y;
/** Enough of a line to tell two leads apart: a whole one can be megabytes long. */
const LEAD = 200;

function leadOf(text: string, at: number): string {
  const before = text.slice(Math.max(0, at - LEAD), at);
  return before.slice(before.lastIndexOf("\n") + 1);
}

function changeLogBlocks(text: string): Span[] {
  return [...text.matchAll(CHANGE_LOG_BLOCK)].map(({ index, 0: header }) => {
    let end = index + header.length;
    while (testAt(CHANGE_LOG_LINE, text, end)) end = CHANGE_LOG_LINE.lastIndex;
    return { start: index, end };
  });
}

/** Compares a text as typed with a trial in which every repair had free rein. Spans are in the trial. */
class Survey {
  constructor(
    private readonly typed: string,
    private readonly trial: MappedText,
  ) {}

  /** A query that came in the plan's wrapper has lost something before its first word, or is written in markup. */
  isWrappedQuery(query: Span): boolean {
    const { start, end } = this.trial.toSource(query);
    return (
      leadOf(this.typed, start).trim() !== leadOf(this.trial.text, query.start).trim() ||
      MARKUP.test(this.typed.slice(start, end).replace(STRINGS_AND_COMMENTS, ""))
    );
  }

  isWrappedAnnotation(remark: Span): boolean {
    const annotation = readAnnotation(this.trial.text.slice(remark.start, remark.end));
    if (!annotation) return false;
    const { start, end } = this.trial.toSource(remark);
    return (
      /[^ ]/.test(leadOf(this.typed, start)) ||
      JSON.stringify(readAnnotation(this.typed.slice(start, end))) !== JSON.stringify(annotation)
    );
  }

  /** The typed lines that hold `parts`, with the scraps of wrapper around them. */
  linesOf(parts: readonly Span[]): Span[] {
    const { typed } = this;
    const extents: Span[] = [];
    for (const part of parts.map((each) => this.trial.toSource(each)).sort((a, b) => a.start - b.start)) {
      const floor = extents.at(-1)?.end ?? 0;
      if (part.end <= floor) continue;
      let start = Math.max(floor, lineStartAt(typed, part.start));
      let end = lineEndAt(typed, part.end - 1) + 1;
      for (let at = start; at > floor && this.isScrap((at = lineStartAt(typed, at - 1)));)
        if (!this.isBlank(at)) start = at;
      for (let at = end; at < typed.length && this.isScrap(at); at = lineEndAt(typed, at) + 1)
        if (!this.isBlank(at)) end = lineEndAt(typed, at) + 1;
      if (start === floor) start = extents.pop()?.start ?? start;
      extents.push({ start, end: Math.min(end, typed.length) });
    }
    return extents;
  }

  private isBlank(lineStart: number): boolean {
    return testAt(/[^\S\n]*$/my, this.typed, lineStart);
  }

  private isScrap(lineStart: number): boolean {
    const { typed, trial } = this;
    const end = lineEndAt(typed, lineStart);
    const repaired = trial.text.slice(trial.fromSource(lineStart), trial.fromSource(end)).trim();
    return repaired ? TRIMMINGS.test(repaired) : !LONE_WORD.test(typed.slice(lineStart, end));
  }
}

/** Whole lines of `typed`, in order: each plan, and the queries and annotations that share its wrapper. */
export function pasteExtents(typed: string, trial: MappedText): Span[] {
  const { text } = trial;
  const survey = new Survey(typed, trial);
  const { plans, remarks } = parse(text);
  const queries = findQueries(text, plans)
    .flat()
    .map(({ start, end }) => ({ start, end: start + text.slice(start, end).trimEnd().length }))
    .filter((query) => survey.isWrappedQuery(query));
  return survey.linesOf([
    ...plans,
    ...changeLogBlocks(text),
    // The mark that closes a query may stand on the next line.
    ...queries.map(({ start, end }) => ({
      start,
      end: testAt(CLOSING_MARK, text, end) ? CLOSING_MARK.lastIndex : end,
    })),
    ...remarks.filter((remark) => survey.isWrappedAnnotation(remark)),
  ]);
}
