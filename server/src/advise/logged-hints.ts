import { SIDES } from "../../../shared/src/joins";
import { addedHint, type LoggedJoin } from "../read/plan/change-log";
import { code } from "../text/quote";
import type { Finding } from "./model";

const MEANINGS: ReadonlyMap<string | undefined, string> = new Map([
  ["NO_BROADCAST_HASH", "so that it is not broadcast, because a shuffle of this join is mostly empty"],
  ["PREFER_SHUFFLE_HASH", "so that it is hashed unless a side can be broadcast, because all its partitions are small"],
  [
    "SHUFFLE_HASH",
    "so that it is hashed and not broadcast, because its partitions are small and a shuffle is mostly empty",
  ],
]);

export function loggedHints(join: LoggedJoin): Finding {
  const added = SIDES.flatMap((side) => {
    const hint = addedHint(join[side]);
    return hint
      ? [
          `Spark's rule added ${code(hint)} to the ${side} side, ${MEANINGS.get(hint) ?? "a hint that Joinsight does not know"}.`,
        ]
      : [];
  });
  const text = added.length ? added.join(" ") : "Spark's rule added no hint to this join in this pass.";
  return { code: "logged-hint", severity: added.length ? "information" : "hint", span: join.name, text };
}
