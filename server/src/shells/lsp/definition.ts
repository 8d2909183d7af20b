import type { DefinitionParams, Location } from "vscode-languageserver/node";
import { definitionsAt } from "../../present/navigate/definition";
import type { Snapshot } from "./snapshot";

export function definition(snapshot: Snapshot, { position, textDocument: { uri } }: DefinitionParams): Location[] {
  return definitionsAt(snapshot.analysis, snapshot.offsetAt(position)).map((span) => ({
    uri,
    range: snapshot.rangeOf(span),
  }));
}
