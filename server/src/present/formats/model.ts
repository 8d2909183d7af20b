import type { Analysis } from "../../report/analysis";

export interface ExplainedFile {
  readonly path: string;
  readonly analysis: Analysis;
}

export interface UnreadFile {
  readonly path: string;
  readonly error: string;
}

/** Files are written one by one, so that only one analysis is in memory at a time. */
export interface Format {
  readonly file: (file: ExplainedFile | UnreadFile, isVerbose?: boolean) => string;
  /** Without one, a blank line parts the files. */
  readonly frame?: { readonly opening: string; readonly separator: string; readonly closing: string };
}
