import type { CodeAction, Position } from "vscode-languageserver/node";
import type { OperatorDetails, OperatorRef, Picture, PictureParams } from "../../../../shared/src/picture";
import { cardAt, detailsOf, pictureOf } from "../../api";
import type { ClientAbilities } from "./abilities";
import { toCodeAction } from "./code-actions";
import type { Snapshot } from "./snapshot";

export const picture = ({ analysis }: Snapshot, params: PictureParams): Picture => pictureOf(analysis.report, params);

export function operatorAt(
  { analysis, document }: Snapshot,
  { position, withPlumbing }: PictureParams & { position: Position },
): OperatorRef | null {
  return cardAt(analysis, document.offsetAt(position), withPlumbing) ?? null;
}

export function operatorDetails(
  snapshot: Snapshot,
  operator: OperatorRef,
  abilities: ClientAbilities,
): OperatorDetails<CodeAction> | null {
  const details = detailsOf(snapshot.analysis, operator);
  if (!details) return null;
  return { ...details, fixes: details.fixes.flatMap((action) => toCodeAction(snapshot, action, abilities) ?? []) };
}
