import type { SparkVersion } from "./version";

export const SIDES = ["left", "right"] as const;
export type Side = (typeof SIDES)[number];
export type BySide<T> = Readonly<Record<Side, T>>;

export const opposite = (side: Side): Side => (side === "left" ? "right" : "left");

export function bySide<T>(make: (side: Side) => T): BySide<T> {
  return { left: make("left"), right: make("right") };
}

export const JOIN_TYPES = [
  "Inner",
  "Cross",
  "LeftOuter",
  "RightOuter",
  "FullOuter",
  "LeftSemi",
  "LeftAnti",
  "LeftSingle",
  "ExistenceJoin",
] as const;
export type JoinType = (typeof JOIN_TYPES)[number];

export type Strategy =
  "sort-merge" | "broadcast-hash" | "shuffled-hash" | "broadcast-nested-loop" | "cartesian" | "unknown";

export const RULE_HINTS = ["NONE", "NO_BROADCAST_HASH", "PREFER_SHUFFLE_HASH", "SHUFFLE_HASH"] as const;
export type RuleHint = (typeof RULE_HINTS)[number];
export type UserHint = "BROADCAST" | "MERGE" | "SHUFFLE_HASH" | "SHUFFLE_REPLICATE_NL";

/** `unhashable`: equal keys that cannot be compared as bytes. `null-aware`: a one-column `NOT IN`. */
export type KeyKind = "equality" | "unhashable" | "null-aware" | "none";

/** What is fixed about a join before any size is known. */
export interface JoinShape {
  readonly type: JoinType;
  readonly keys: KeyKind;
  readonly version: SparkVersion;
}

export interface Choice {
  readonly strategy: Strategy;
  readonly buildSide: Side | null;
}

export const sameChoice = (a: Choice, b: Choice): boolean => a.strategy === b.strategy && a.buildSide === b.buildSide;

export const isBroadcast = (strategy: Strategy): boolean =>
  strategy === "broadcast-hash" || strategy === "broadcast-nested-loop";

export const isShuffleJoin = (strategy: Strategy): boolean => strategy === "sort-merge" || strategy === "shuffled-hash";

export const isInnerLike = (type: JoinType): boolean => type === "Inner" || type === "Cross";

/** The right side only filters or marks the rows of the left. */
export const isFiltering = (type: JoinType): boolean =>
  type === "LeftSemi" || type === "LeftAnti" || type === "ExistenceJoin";

/** Rows of this side are returned without a match, so no filter takes their NULL keys out first. */
export function keepsUnmatched(type: JoinType, side: Side): boolean {
  if (isInnerLike(type) || type === "LeftSemi") return false;
  return type === "FullOuter" || side === (type === "RightOuter" ? "right" : "left");
}

export const isEquiJoin = ({ keys }: JoinShape): boolean => keys === "equality" || keys === "unhashable";

export function canBroadcast(type: JoinType, side: Side): boolean {
  if (isInnerLike(type)) return true;
  return type !== "FullOuter" && side === (type === "RightOuter" ? "left" : "right");
}

export function canHash({ type, version }: JoinShape, side: Side): boolean {
  if (type === "FullOuter") return version >= 301;
  return canBroadcast(type, side) || (version >= 305 && (type === "LeftOuter" || type === "RightOuter"));
}
