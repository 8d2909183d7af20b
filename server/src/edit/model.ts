import type { TextEdit } from "../text/span";

/** Edits to one file, in its text as the user has it. */
export interface FileEdit {
  /** The source file's path. Null for the plan file itself. */
  readonly path: string | null;
  readonly edits: readonly TextEdit[];
}
