import type { SettingName } from "../../../../shared/src/settings";

/** What is wrong with a line that was meant as an annotation. */
export type Mistake = { readonly kind: "mistake" } & Readonly<
  | { problem: "setting-value" | "misspelt-setting" | "not-a-literal"; name: SettingName; text: string }
  | { problem: "rule-name"; text: string; meant: string }
  | { problem: "field-value"; field: string; text: string; example: string }
  | { problem: "unknown-field"; text: string; known: readonly string[] }
  | { problem: "unknown-join"; text: string }
  | { problem: "unknown-setting" | "not-a-field" | "not-a-version"; text: string }
  | { problem: "what-if-form" | "stage-form" }
  | { problem: "unknown-stage"; stage: number; planId: number | undefined }
  | { problem: "too-few-rows"; rows: number; filled: number }
  | { problem: "too-few-partitions"; partitions: number }
  | { problem: "partition-count"; listed: number; partitions: number }
>;
