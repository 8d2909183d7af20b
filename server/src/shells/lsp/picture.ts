import type { CodeAction, Position } from "vscode-languageserver/node";
import type { OperatorDetails, OperatorRef, Picture, PictureParams } from "../../../../shared/src/picture";
import { locate } from "../../present/navigate/locate";
import { detailsOf, pictureOf } from "../../present/picture/picture";
import { cardFor } from "../../present/picture/shown";
import type { ClientAbilities } from "./abilities";
import { toCodeAction } from "./code-actions";
import type { Snapshot } from "./snapshot";

export const picture = ({ analysis, lineOf }: Snapshot, params: PictureParams): Picture =>
  pictureOf(analysis, params, lineOf);

export function operatorAt(
  snapshot: Snapshot,
  { position, withPlumbing }: PictureParams & { position: Position },
): OperatorRef | null {
  const found = locate(snapshot.analysis, snapshot.offsetAt(position));
  const card = found && cardFor(found.report, found.node, withPlumbing);
  return card ? { plan: snapshot.analysis.plans.indexOf(found.report), id: card.index } : null;
}

export function operatorDetails(
  snapshot: Snapshot,
  { plan, id }: OperatorRef,
  abilities: ClientAbilities,
): OperatorDetails<CodeAction> | null {
  const report = snapshot.analysis.plans[plan];
  const node = report?.evidence.plan.nodes[id];
  if (!node) return null;
  const details = detailsOf(snapshot.analysis, report, node, snapshot.lineOf);
  const fixes = details.fixes.flatMap((action) => toCodeAction(snapshot, action, abilities) ?? []);
  return { ...details, place: snapshot.rangeOf(node).start, fixes };
}
