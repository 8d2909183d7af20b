// `.hint(…)` and `broadcast(…)`, and the text that takes each out again.

import type { UserHint } from "../../../../shared/src/joins";
import type { Span } from "../../text/span";
import { userHintNamed } from "../sql/hint-comments";
import { asFrame, withHints } from "./frames";
import { sourceOf } from "./scopes";
import { type Syntax, childOf, takesMethod } from "./syntax";
import { asText } from "./texts";
import { type Call, UNKNOWN, type Value, argumentOf } from "./values";

function hinted(frame: Value, hint: UserHint | undefined, removal: readonly Span[], { scope }: Call): Value {
  return hint ? withHints(asFrame(frame), [{ hint, path: scope.module().path, removal }]) : frame;
}

function methodRemoval({ node, receiverNode, scope }: Call): Span[] {
  const dot = node.children[0] && childOf(node.children[0], ".");
  if (!dot || !receiverNode) return [];
  // A call with a line of its own takes the line with it. A comment before it stays.
  const hasComment = sourceOf({ start: receiverNode.end, end: dot.start }, scope).includes("#");
  return [{ start: hasComment ? dot.start : receiverNode.end, end: node.end }];
}

export function hintMethod(receiver: Value, call: Call): Value {
  return hinted(receiver, userHintNamed(asText(argumentOf(call, 0, "name"))), methodRemoval(call), call);
}

function wrapperRemoval(frame: Syntax, { node, scope }: Call): Span[] {
  const list = childOf(node, "ArgList");
  if (!list) return [];
  const before = { start: node.start, end: frame.start };
  const after = { start: frame.end, end: node.end };
  if (takesMethod(frame) && !sourceOf(node, scope).includes("\n")) return [before, after];
  // The parentheses hold lines or an expression together. A comma left in them would make a tuple.
  const extras = list.children.slice(1, -1).filter((child) => child !== frame);
  return [{ start: node.start, end: list.start }, ...extras.map(({ start, end }) => ({ start, end }))];
}

export function broadcastCall(call: Call): Value {
  const frame = call.nodes.get(0) ?? call.nodes.get("df");
  return hinted(argumentOf(call, 0, "df") ?? UNKNOWN, "BROADCAST", frame ? wrapperRemoval(frame, call) : [], call);
}
