import type { DefinitionParams, Location } from "vscode-languageserver/node";
import { codePlacesAt, definitionsAt } from "../../api";
import { locationOf, rangeIn, type Snapshot } from "./snapshot";

export function definition(snapshot: Snapshot, { position }: DefinitionParams): Location[] {
  const { analysis, document } = snapshot;
  const offset = document.offsetAt(position);
  const inCode = codePlacesAt(analysis, offset);
  if (inCode.length > 0) return inCode.map((place) => locationOf(snapshot, place));
  return definitionsAt(analysis, offset).map((span) => ({ uri: document.uri, range: rangeIn(document, span) }));
}
