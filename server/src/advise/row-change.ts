// A join that a MERGE, an UPDATE or a DELETE makes, and the one hint that such a statement can use.
import type { Side, UserHint } from "../../../shared/src/joins";
import type { JoinEvidence } from "../infer/evidence/joins";
import { isBarred, type RowChange } from "../infer/evidence/row-changes";
import type { Finding } from "./finding";

export type RowChangeFinding = Finding<"row-change", RowChange>;

export const rowChange = (join: JoinEvidence): RowChangeFinding | undefined =>
  join.rowChange && { code: "row-change", ...join.rowChange };

export const bookkeeping = (join: JoinEvidence): RowChangeFinding | undefined =>
  join.rowChange?.source ? undefined : rowChange(join);

/**
 * Only the source has a place for a hint. There it reaches each of the statement's joins, so any but a broadcast would
 * take the broadcast from another.
 */
export const statementTakes = ({ rowChange: change }: JoinEvidence, hint: UserHint, side: Side): boolean =>
  !change || (hint === "BROADCAST" && side === change.source && !isBarred(change));
