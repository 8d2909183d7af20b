import type { RankedJoin } from "../../../../shared/src/requests";
import { rankedJoins } from "../../api";
import { locationOf, rangeIn, type Snapshot } from "./snapshot";

export const joinsByRank = (snapshot: Snapshot): RankedJoin[] =>
  rankedJoins(snapshot.analysis.report).map(({ at, source, ...texts }) => ({
    ...texts,
    range: rangeIn(snapshot.document, at),
    code: source ? locationOf(snapshot, source) : null,
  }));
