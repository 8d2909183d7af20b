// A hint on one frame of a `.join(` call, written as the file writes such things.

import { hintsToRemove } from "../advise/call-targets";
import type { HintRemedy } from "../advise/remedy";
import { soleCallOf } from "../infer/evidence/code-match";
import type { JoinEvidence } from "../infer/evidence/joins";
import { dataFrameCall } from "../read/annotations/proposal-line";
import { matchAt } from "../text/lines";
import type { TextEdit } from "../text/span";

/** What stands between a frame and its `.join(`, where each call of a chain has a line of its own. */
const NEXT_LINE = /[ \t]*\\?\r?\n[ \t]*(?=\.)/y;

export function callHintEdits(text: string, { inProgram }: JoinEvidence, { hint, side }: HintRemedy): TextEdit[] {
  const call = soleCallOf(inProgram);
  if (!call) return [];
  const { broadcast, quote } = call.style;
  const { start, end, takesMethod } = call.operands[side];
  const deletions = hintsToRemove(call, hint, side).flatMap(({ removal }) =>
    removal.map((span) => ({ ...span, text: "" })),
  );
  const around = (before: string, after: string): TextEdit[] => [
    ...(before ? [{ start, end: start, text: before }] : []),
    ...deletions,
    { start: end, end, text: after },
  ];

  const isChain = side === "left" && text.slice(start, end).includes("\n");
  if (hint === "BROADCAST" && broadcast && !isChain) return around(`${broadcast}(`, ")");
  const lead = side === "left" ? (matchAt(NEXT_LINE, text, end)?.[0] ?? "") : "";
  const method = lead + dataFrameCall(hint).replaceAll('"', quote);
  return takesMethod ? around("", method) : around("(", `)${method}`);
}
