// Trouble with the side that is held in memory.
import { canBroadcast, canHash, isBroadcast, opposite } from "../../../shared/src/joins";
import { MiB } from "../../../shared/src/setting-values";
import { buildSize, offer, offerOnEitherSide } from "../edit/offers";
import { isBounded, middle } from "../read/plan/statistics";
import { formatBytes, formatPercent } from "../text/quantities";
import { capitalised } from "../text/quote";
import { isDemoting } from "../present/words/hints";
import { sideName, sizeText } from "../present/words/names";
import type { Detector } from "./model";

/** The driver and every executor hold a broadcast, so it hurts well before Spark refuses it. */
const DANGEROUS_SHARE = 1 / 8;
const MUCH_LARGER = 2;
const COSTLY_BUILD = 100 * MiB;

export const largeBroadcast: Detector = (join) => {
  const side = join.choice.buildSide;
  if (!side || !isBroadcast(join.choice.strategy)) return undefined;
  const table = join[side].broadcast?.statistics.bytes;
  const { bytes, text } = table && isBounded(table) ? { bytes: table, text: sizeText(table) } : buildSize(join, side);
  const limit = join.environment.settings.maxBroadcast;
  if (bytes.min < limit * DANGEROUS_SHARE) return undefined;
  const merge = offerOnEitherSide(join, "MERGE");
  return {
    code: "large-broadcast",
    severity: "warning",
    text: `The broadcast of ${sideName(join, side)} (${text}) is ${formatPercent(middle(bytes) / limit)} of the ${formatBytes(limit)} at which Spark fails the query, and the driver and every executor hold a copy.${merge ? "" : " Filter it or select fewer columns."}`,
    offer: merge,
  };
};

export const largerSideBuilt: Detector = (join) => {
  const { type, keys, choice, verdict, environment } = join;
  const side = choice.buildSide;
  if (!side || !type || keys !== "equality" || environment.engine) return undefined;
  const other = opposite(side);
  const [built, streamed] = [join[side].size.bytes, join[other].size.bytes];
  const isSent = isBroadcast(choice.strategy);
  const couldSwap = isSent ? canBroadcast(type, other) : canHash({ type, keys, version: environment.version }, other);
  if (!couldSwap || built.min <= streamed.max * MUCH_LARGER) return undefined;
  const cause = join[side].userHint
    ? "the query's hint names it"
    : isSent && isDemoting(verdict[other].hint)
      ? "the smaller side was demoted"
      : isSent
        ? "it finished first, or the smaller side was demoted"
        : "AQE's hint on it ranks higher";
  return {
    code: "larger-side-built",
    severity: built.min >= COSTLY_BUILD ? "warning" : undefined,
    text: `${capitalised(sideName(join, side))} (${sizeText(built)}) was built although ${sideName(join, other)} is only ${sizeText(streamed)}: ${cause}.`,
    offer: offer(join, "BROADCAST", other),
  };
};
