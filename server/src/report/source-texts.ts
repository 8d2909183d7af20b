// The source files of one analysis. Only the few that a join is found in are ever cut into lines.

import type { SourceFile } from "../read/source-file";
import { LineIndex } from "../text/line-index";

export class SourceTexts {
  private readonly lines = new Map<string, LineIndex>();

  constructor(private readonly files: readonly SourceFile[]) {}

  textOf(path: string): string {
    return this.files.find((file) => file.path === path)?.text ?? "";
  }

  linesOf(path: string): LineIndex {
    const lines = this.lines.get(path) ?? new LineIndex(this.textOf(path));
    this.lines.set(path, lines);
    return lines;
  }
}
