// The plan picture, as the server sends it. Every string is plain text, and every share runs from 0 to 1.

export interface PictureParams {
  readonly textDocument: { readonly uri: string };
  /** From 0. */
  readonly plan: number;
  readonly withPlumbing: boolean;
}

export interface OperatorRef {
  readonly plan: number;
  readonly id: number;
}

export interface Place {
  readonly line: number;
  readonly character: number;
}

export interface CardLine {
  readonly text: string;
  readonly tone: "title" | "plain" | "quiet" | "cost" | "hint" | "warning" | "proposal";
}

export interface Card {
  readonly id: number;
  /** Always an earlier card. */
  readonly parent: number | null;
  readonly kind: "join" | "stage" | "scan" | "other";
  readonly lines: readonly CardLine[];
  /** For a join: from 1, the worst. */
  readonly rank: number | null;
  /** For a join: its stage's part of the query's task time. */
  readonly share: number | null;
  /** Those on the edge to its parent, where they are known. */
  readonly rows: { readonly label: string; readonly width: number } | null;
  /** It is a subquery or a cached plan of its parent, or the lines between them are cut. */
  readonly isAside: boolean;
}

export interface Cell {
  readonly text: string;
  /** What the column sorts by, where that is not the text. */
  readonly order?: number;
}

export interface JoinTable {
  readonly columns: readonly string[];
  /** The worst first. */
  readonly rows: readonly { readonly id: number; readonly cells: readonly Cell[] }[];
}

export interface Picture {
  readonly plans: readonly string[];
  readonly plan: number;
  readonly cards: readonly Card[];
  readonly joins: JoinTable;
  /** Why there are no cards. */
  readonly notice: string | null;
}

export interface TextRun {
  readonly style: "plain" | "code" | "strong";
  readonly text: string;
}

export interface Threshold {
  readonly label: string;
  readonly at: number;
}

export interface BarChart {
  readonly caption: string;
  /** The label at the top of the axis. */
  readonly top: string;
  readonly bars: readonly { readonly height: number; readonly label: string }[];
  readonly thresholds: readonly Threshold[];
}

/** A number that lies between `from` and `to`. */
export interface Gauge {
  readonly caption: string;
  readonly from: number;
  readonly to: number;
  readonly threshold: Threshold | null;
}

export interface SideCharts {
  readonly title: string;
  readonly partitions: BarChart | null;
  readonly gauges: readonly Gauge[];
}

export interface OperatorDetails<Fix> {
  /** Where its name stands in the text. */
  readonly name: { readonly start: Place; readonly end: Place };
  readonly heading: readonly TextRun[];
  readonly paragraphs: readonly (readonly TextRun[])[];
  readonly table: readonly (readonly (readonly TextRun[])[])[];
  readonly closing: readonly (readonly TextRun[])[];
  readonly fixes: readonly Fix[];
  readonly sides: readonly SideCharts[];
}
