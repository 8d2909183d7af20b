// The calls of PySpark that make, name, hint or join a frame.

import type { JoinType, UserHint } from "../../../../shared/src/joins";
import type { Span } from "../../text/span";
import { userHintNamed } from "../sql/hint-comments";
import { joinedFrame, unionOf } from "./frames";
import type { CodeJoin, Operand } from "./model";
import { folderAt, readSql, tableNamed } from "./sql-strings";
import type { Syntax } from "./syntax";
import {
  asFrame,
  asText,
  itemsOf,
  madeFrom,
  sourceOf,
  UNKNOWN,
  type Arguments,
  type Frame,
  type Scope,
  type Unknown,
  type Value,
} from "./values";

export interface Call extends Arguments {
  /** The whole `a.join(b)`. */
  readonly node: Syntax;
  /** The method's or the function's name. */
  readonly name: string;
  readonly nameAt: Span;
  readonly receiverNode: Syntax | undefined;
  /** Each argument as written, by its place or its keyword. */
  readonly nodes: ReadonlyMap<number | string, Syntax>;
  readonly scope: Scope;
}

const TYPES: ReadonlyMap<string, JoinType> = new Map(
  Object.entries({
    Inner: "inner",
    Cross: "cross",
    LeftOuter: "left leftouter",
    RightOuter: "right rightouter",
    FullOuter: "outer full fullouter",
    LeftSemi: "semi leftsemi",
    LeftAnti: "anti leftanti",
  }).flatMap(([type, names]) => names.split(" ").map((name) => [name, type as JoinType] as const)),
);

const READERS = new Set(["parquet", "orc", "csv", "json", "text", "load", "forPath"]);
const UNIONS = new Set(["union", "unionAll", "unionByName"]);
/** A plan shows what follows one of these as an RDD. */
const CUTS_LINEAGE = new Set(["checkpoint", "localCheckpoint", "toPandas", "collect", "first", "head", "take"]);
const NAMES_A_VIEW = /^(?:create(?:OrReplace)?(?:Global)?TempView|registerTempTable)$/;
const TAKES_METHOD = new Set(["VariableName", "CallExpression", "MemberExpression", "ParenthesizedExpression"]);

const argument = (call: Arguments, place: number, keyword: string): Value | undefined => {
  const value = call.positional[place] ?? call.named.get(keyword);
  return value?.kind === "constant" && value.value === null ? undefined : value;
};

const operandOf = ({ start, end, type }: Syntax): Operand => ({ start, end, takesMethod: TAKES_METHOD.has(type) });

function keyWordsOf(on: Value | undefined): ReadonlySet<string> | undefined {
  const condition = on && madeFrom([on]);
  // `config.key` is spelt like a column, but it is no condition until something compares it.
  const isBareName = (each: Value): boolean => each.kind === "unknown" && each.dotted !== "";
  const isKnown = on && condition?.isSpeltOut && condition.words.length > 0 && !(itemsOf(on) ?? [on]).some(isBareName);
  return isKnown ? new Set(condition.words) : undefined;
}

function join(receiver: Value, call: Call): Value {
  const { scope, name, receiverNode, nodes } = call;
  const [other, otherNode] = [argument(call, 0, "other"), nodes.get(0) ?? nodes.get("other")];
  const mayBeFrame = other?.kind === "frame" || other?.kind === "unknown";
  if (!other || !otherNode || !receiverNode || !mayBeFrame) return UNKNOWN;
  const [on, how] = [argument(call, 1, "on"), argument(call, 2, "how")];
  // With one argument and no frame in sight, it is far more likely that of a string or a thread.
  if (name === "join" && !on && !how && receiver.kind !== "frame" && other.kind !== "frame") return UNKNOWN;
  const found: CodeJoin = {
    path: scope.module().path,
    at: call.nameAt,
    type:
      name === "crossJoin"
        ? "Cross"
        : how
          ? TYPES.get(asText(how).toLowerCase().replaceAll("_", ""))
          : call.named.has("**")
            ? undefined
            : "Inner",
    left: asFrame(receiver),
    right: asFrame(other),
    keyWords: keyWordsOf(on),
    mayRepeat: scope.reading.openLoops > 0,
    form: { kind: "call", operands: { left: operandOf(receiverNode), right: operandOf(otherNode) } },
  };
  scope.reading.record(found);
  return joinedFrame(found);
}

function hinted(frame: Value, hint: UserHint | undefined, removal: readonly Span[], { scope }: Call): Value {
  return hint ? { ...asFrame(frame), hint: { hint, path: scope.module().path, removal } } : frame;
}

function hintMethod(receiver: Value, call: Call): Value {
  const { nameAt, node, positional, scope } = call;
  const dot = scope.module().text.lastIndexOf(".", nameAt.start);
  return hinted(receiver, userHintNamed(asText(positional[0])), [{ start: dot, end: node.end }], call);
}

export function broadcastOf(call: Call): Value {
  const { node, nameAt, nodes, scope } = call;
  const frame = nodes.get(0);
  if (!frame) return UNKNOWN;
  // The parentheses stay where they hold lines or an expression together.
  const needsThem = !TAKES_METHOD.has(frame.type) || sourceOf(node, scope).includes("\n");
  const removal = needsThem
    ? [{ start: node.start, end: nameAt.end }]
    : [
        { start: node.start, end: frame.start },
        { start: frame.end, end: node.end },
      ];
  return hinted(call.positional[0] ?? UNKNOWN, "BROADCAST", removal, call);
}

/** A method of a frame, or of a value that may be one. Undefined where the name is not one that tells. */
export function sparkMethod(receiver: Frame | Unknown, call: Call): Value | undefined {
  const { name, positional, scope } = call;
  const [first = UNKNOWN, ...rest] = positional;
  if (name === "join" || name === "crossJoin") return join(receiver, call);
  if (name === "hint") return hintMethod(receiver, call);
  if (name === "transform") return scope.reading.call(first, { ...call, positional: [receiver, ...rest] });
  if (UNIONS.has(name)) return unionOf([receiver, first].map(asFrame));
  if (NAMES_A_VIEW.test(name)) scope.reading.views.set(asText(first).toLowerCase(), asFrame(receiver));
  if (receiver.kind === "frame") return CUTS_LINEAGE.has(name) ? UNKNOWN : receiver;

  const [subject] = [...positional, ...call.named.values()];
  if (name === "broadcast") return broadcastOf(call);
  if (subject?.kind !== "text") return undefined;
  if (name === "sql") return subject.literal ? readSql(subject.literal) : UNKNOWN;
  if (name === "table") return tableNamed(subject.text, scope.reading);
  return READERS.has(name) ? folderAt(subject.text) : undefined;
}
