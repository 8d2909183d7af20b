/** A file of the user's code that a plan may have come from. */
export interface SourceFile {
  /** As the shell names it: a path or a URI. Edits to the file carry it back. */
  readonly path: string;
  readonly text: string;
}
