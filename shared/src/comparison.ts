// Two plan files side by side, as the server sends them. Every string is plain text unless it says otherwise.
import { RequestType, type Location } from "vscode-languageserver-protocol";

export interface ComparedJoin {
  readonly verdict: "worse" | "better" | "changed" | "same";
  readonly title: string;
  /** What is to be said of it, in a line. */
  readonly gist: string;
  readonly markdown: string;
  /** Its place in each plan, and in the code. */
  readonly links: readonly { readonly title: string; readonly location: Location }[];
}

export interface ComparedRuns {
  readonly summary: string;
  /** The worst first. */
  readonly joins: readonly ComparedJoin[];
}

/** Each is the URI of an open plan. Null where one is not open. */
export const COMPARE = new RequestType<{ readonly before: string; readonly after: string }, ComparedRuns | null, void>(
  "joinsight/compare",
);
