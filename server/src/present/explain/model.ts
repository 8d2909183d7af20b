/** What a hover, the command line and the picture all say. Each string is prose with code spans and `**strong**` runs. */
export interface Explanation {
  readonly heading: string;
  /** The answer, and what to change. */
  readonly paragraphs: readonly string[];
  /** The numbers. The first row names the columns. */
  readonly table: readonly (readonly string[])[];
  /** What the verdict rests on. */
  readonly closing: readonly string[];
}
