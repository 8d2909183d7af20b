import { dataFrameCall, hintComment } from "../../read/annotations/proposal-line";
import type { Offer } from "../../edit/offers";
import { code } from "../../text/quote";
import type { Join } from "../../infer/verdict/model";
import { sideName } from "./names";

const AIMS = {
  BROADCAST: "To broadcast",
  MERGE: "For a sort-merge join",
  SHUFFLE_HASH: "To hash",
  SHUFFLE_REPLICATE_NL: "For a cartesian product",
} as const;

export function offerText(join: Join, { hint, side, target }: Offer): string {
  const name = sideName(join, side);
  const builds = hint === "BROADCAST" || hint === "SHUFFLE_HASH";
  const aim = builds ? `${AIMS[hint]} ${name}` : AIMS[hint];
  if (target.kind === "nameless")
    return `${aim}: ${code(dataFrameCall(hint))} on ${builds ? "it" : name}. No SQL hint is offered: ${target.reason}.`;
  return `${aim}: ${code(hintComment({ hint, name: target.name }))}${target.kind === "table" ? ", with its alias if it has one" : ""}.`;
}
