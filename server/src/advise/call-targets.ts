// Whether a hint can go on a frame of a `.join(` call, and the hints that must leave the call for it.

import { SIDES, opposite, type Side, type UserHint } from "../../../shared/src/joins";
import { soleCallOf } from "../infer/evidence/code-match";
import type { JoinEvidence } from "../infer/evidence/joins";
import type { CodeHint } from "../read/python/model";
import { contains, type Span } from "../text/span";
import { builds, outranks, type Obstacle, type Target } from "./remedy";

type Call = NonNullable<ReturnType<typeof soleCallOf>>;

/** A hint that was put on the frame elsewhere may serve other joins, and stays. */
function isInCall({ path, operands, ...sides }: Call, side: Side): boolean {
  const { hint } = sides[side];
  const isWithin = ({ start, end }: Span): boolean => contains(operands[side], start) && contains(operands[side], end);
  return hint?.path === path && hint.removal.every(isWithin);
}

const standsInTheWay = (call: Call, each: Side, hint: UserHint, side: Side): boolean => {
  const written = call[each].hint?.hint;
  return written !== undefined && (each === side || outranks(written, hint));
};

export function hintsToRemove(call: Call, hint: UserHint, side: Side): CodeHint[] {
  return SIDES.filter((each) => standsInTheWay(call, each, hint, side) && isInCall(call, each)).flatMap(
    (each) => call[each].hint ?? [],
  );
}

/** Undefined where the program leaves it to the query. */
export function targetInProgram({ inProgram }: JoinEvidence, hint: UserHint, side: Side): Target | undefined {
  const nameless = (obstacle: Obstacle): Target => ({ kind: "nameless", obstacle });
  if (inProgram && inProgram.candidates.length > 1) return nameless("several-calls");
  if (inProgram?.isShared) return nameless("shared-call");
  const call = soleCallOf(inProgram);
  if (!call) return undefined;
  const other = opposite(side);
  if (call[side].hint?.hint === hint || (!builds(hint) && call[other].hint?.hint === hint))
    return nameless("already-hinted");
  // On its own side the new hint is the outermost, and wins.
  return standsInTheWay(call, other, hint, side) && !isInCall(call, other)
    ? nameless("hint-elsewhere")
    : { kind: "call" };
}
