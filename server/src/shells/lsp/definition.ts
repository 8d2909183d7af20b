import type { DefinitionParams, Location } from "vscode-languageserver/node";
import { definitionsAt } from "../../api";
import { rangeIn, type Snapshot } from "./snapshot";

export function definition({ analysis, document }: Snapshot, { position }: DefinitionParams): Location[] {
  const spans = definitionsAt(analysis, document.offsetAt(position));
  return spans.map((span) => ({ uri: document.uri, range: rangeIn(document, span) }));
}
