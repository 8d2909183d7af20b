// How frames combine.

import { isFiltering } from "../../../../shared/src/joins";
import type { CodeJoin } from "./model";
import { frameOf, type Frame } from "./values";

export function joinedFrame(join: CodeJoin): Frame {
  const { type, left, right } = join;
  const onlyFilters = type === "subquery" || (type !== undefined && isFiltering(type));
  // A join of unknown type may return the right side's rows, or may not.
  const added = onlyFilters ? [] : type === undefined ? [undefined] : right.tables;
  return frameOf([...left.tables, ...added], [join]);
}

export function unionOf(frames: readonly Frame[]): Frame {
  const [first, ...rest] = frames;
  if (first && rest.length === 0) return first;
  return frameOf(
    frames.flatMap(({ tables }) => tables),
    frames.flatMap(({ joins }) => joins),
  );
}
