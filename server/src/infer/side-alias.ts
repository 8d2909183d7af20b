// The name that the user gave a side, where its tables would not tell it.

import { type Side, opposite } from "../../../shared/src/joins";
import type { JoinEvidence } from "./evidence/joins";

function nameInQuery({ intent: { script, inQuery } }: JoinEvidence, side: Side): string | undefined {
  const relation = inQuery?.join[side];
  if (relation?.kind !== "relation") return undefined;
  const name = relation.isCte || relation.view ? relation.table : (relation.alias ?? relation.table);
  return name && script?.text.slice(name.lastPart.start, name.lastPart.end).replace(/^`(.*)`$/, "$1");
}

export function aliasOf(join: JoinEvidence, side: Side): string | undefined {
  const [own, other] = [join[side].sources, join[opposite(side)].sources];
  const isPlain = own.length === 1 && own[0] !== undefined && (other.length > 1 || other[0]?.name !== own[0].name);
  return isPlain ? undefined : (nameInQuery(join, side) ?? join.intent.aliases[side]);
}
