// What the client and the server exchange beyond LSP.

export const LANGUAGE_ID = "spark-plan";

/** Commands that the server puts in code actions and lenses, and the client carries out. */
export const CLIENT_COMMANDS = {
  /** Arguments: the text, and what to tell the user. */
  copy: "joinsight.copy",
  copyCaptureSnippet: "joinsight.copyCaptureSnippet",
  /** Arguments: the document's URI, and the index of a plan in it. */
  showPlan: "joinsight.showPlan",
} as const;

export interface InitializationOptions {
  /** The client carries out `CLIENT_COMMANDS`. */
  readonly hasClientCommands?: boolean;
}

export const CAPTURE_LANGUAGES = ["python", "scala"] as const;
export type CaptureLanguage = (typeof CAPTURE_LANGUAGES)[number];

export interface ReadLogParams {
  readonly path: string;
}

export interface LoggedQuery {
  readonly id: number;
  readonly description: string;
  /** Null for a query that had not finished. */
  readonly durationMs: number | null;
  readonly findings: string;
  /** Its name and id, where the listing has several. */
  readonly application?: string;
  /** Spark's message, for a query that failed. */
  readonly failure?: string;
  /** What is wrong with the plan's text in the log. */
  readonly notice?: string;
}

export interface LoggedPlanParams {
  /** The `id` that came with the listing. By default, the last. */
  readonly listing?: number;
  readonly index: number;
}

export interface LogListing {
  readonly queries: readonly LoggedQuery[];
  readonly notices: readonly string[];
}
