import { lastAtOrBefore, type Span } from "./span";

/** A span of a file, and the line that it starts on, from 1. */
export interface Place extends Span {
  readonly line: number;
}

/** The lines of a text as an editor counts them: a line ends at `\n`, `\r\n` or `\r`. */
export class LineIndex {
  private readonly starts = [0];

  constructor(text: string) {
    const unified = text.includes("\r") ? text.replace(/\r(?!\n)/g, "\n") : text;
    for (let at = unified.indexOf("\n"); at >= 0; at = unified.indexOf("\n", at + 1)) this.starts.push(at + 1);
  }

  /** From 0, as in LSP. */
  positionAt(offset: number): { line: number; character: number } {
    const line = this.lineAt(offset);
    return { line, character: offset - (this.starts[line] ?? 0) };
  }

  lineStartAt(offset: number): number {
    return this.starts[this.lineAt(offset)] ?? 0;
  }

  placeOf({ start, end }: Span): Place {
    return { start, end, line: this.lineAt(start) + 1 };
  }

  private lineAt(offset: number): number {
    return lastAtOrBefore(this.starts, (start) => start, offset);
  }
}
