// What the panel and the page inside it say to each other.
import type { OperatorDetails, Picture } from "../../../shared/src/picture";

export interface Fix {
  readonly title: string;
  readonly isPreferred?: boolean;
  readonly disabled?: { readonly reason: string };
}

/** The page keeps this through a reload. */
export interface PlanFile {
  readonly uri: string;
  readonly name: string;
}

export type ToPage =
  | {
      readonly kind: "picture";
      readonly file: PlanFile | null;
      readonly picture: Picture;
      readonly withPlumbing: boolean;
      readonly isNew: boolean;
    }
  | { readonly kind: "selection"; readonly id: number | null }
  | { readonly kind: "details"; readonly id: number | null; readonly details: OperatorDetails<Fix> | null };

export type FromPage =
  | { readonly kind: "ready" }
  | { readonly kind: "show"; readonly plan: number; readonly withPlumbing: boolean }
  | { readonly kind: "select"; readonly id: number; readonly movesFocus: boolean }
  /** `uri` is that of the plan which the page showed at the click. */
  | { readonly kind: "fix"; readonly title: string; readonly uri: string | undefined };
