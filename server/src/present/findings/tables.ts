// What the tables' types and layout, or a stream's state, do to a join.

import { opposite, SIDES } from "../../../../shared/src/joins";
import type { KeyCastFinding, TypedKey } from "../../advise/key-cast";
import type { LayoutFinding } from "../../advise/layout";
import type { StreamStateFinding } from "../../advise/stream-state";
import { formatCount } from "../../text/quantities";
import { capitalised, code, sentences } from "../../text/quote";
import { keyName, sideName, subject } from "../words/names";
import type { Wording } from "./wording";

const typedKey = ({ name, type }: TypedKey): string =>
  (name ? code(name) : "an expression") + (type ? ` (${type})` : "");

export const KEY_CAST: Wording<KeyCastFinding> = {
  "key-cast": ({ left, right, comparedAs, isRounded }) =>
    sentences(
      `${capitalised(typedKey(left))} and ${typedKey(right)} are compared as ${comparedAs}.`,
      isRounded
        ? `That keeps about ${comparedAs === "float" ? 7 : 15} digits, so different keys can match.`
        : "So '007' matches 7, and a string that is no number matches nothing or, in ANSI mode, fails the query.",
    ),
};

export const LAYOUT: Wording<LayoutFinding> = {
  "buckets-unused": ({ side, castTo, otherBuckets = 0 }, join) =>
    `${subject(join, side)} is bucketed, but is shuffled all the same: ${
      castTo
        ? `${keyName(join, side)} is cast to ${castTo}, and buckets cannot serve a cast key`
        : `its buckets do not match the ${formatCount(otherBuckets)} of ${sideName(join, opposite(side))} in count or columns`
    }.`,
  "pruning-lost": ({ side, column, table }, join) =>
    `This join does not prune the ${code(column)} partitions of ${table ? code(table) : sideName(join, side)}: that needs a broadcast of ${sideName(join, opposite(side))} that is planned before the run.`,
};

export const STREAM_STATE: Wording<StreamStateFinding> = {
  "unbounded-state": ({ sides }) =>
    `Spark keeps every row of ${sides.length === SIDES.length ? "both streams" : `the ${sides[0]} stream`} for ever, so the state grows until the job fails. A watermark alone drops nothing.`,
};
