import type { Hover, HoverParams } from "vscode-languageserver/node";
import { hoverAt } from "../../api";
import { rangeIn, type Snapshot } from "./snapshot";

export function hover({ analysis, document }: Snapshot, { position }: HoverParams): Hover | null {
  const found = hoverAt(analysis, document.offsetAt(position));
  if (!found) return null;
  return { contents: { kind: "markdown", value: found.markdown }, range: found.span && rangeIn(document, found.span) };
}
