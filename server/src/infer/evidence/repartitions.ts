// When the planner raises the count of a user's `repartition(n, key)`, the rule no longer sees that stage.
import type { BySide, Side } from "../../../../shared/src/joins";
import { attributesIn, columnName } from "../../read/plan/join-arguments";
import type { Environment } from "./environment";
import type { Input } from "./inputs";
import type { Intent, Intents } from "./intent";

export type Hidden = boolean | "maybe";

export function hiddenByRepartition(
  inputs: BySide<Input>,
  side: Side,
  intent: Intent,
  intents: Intents,
  { version, stated, settings }: Environment,
): Hidden {
  const { partitions, exchange } = inputs[side].stage ?? {};
  // Before 3.3 the raised shuffle is printed as the planner's own.
  const isDisguised = exchange?.origin === "planner" && version < 303;
  if (partitions === undefined || !exchange || (exchange.origin !== "count" && !isDisguised)) return false;
  const [key] = attributesIn(exchange.partitioning);
  const asked = key === undefined ? [] : intents.repartitionCounts(intent, side, key, columnName(key));
  if (asked.length > 0)
    return asked.every((count) => count >= partitions)
      ? false
      : asked.length === 1 && intent.hintsAre === "shown"
        ? true
        : "maybe";
  if (isDisguised) return false;
  const mayBePlannersCount = stated.shufflePartitions === undefined || partitions === settings.partitions;
  const bothAsked = inputs.left.stage?.exchange?.origin === inputs.right.stage?.exchange?.origin;
  return mayBePlannersCount || bothAsked ? "maybe" : false;
}
