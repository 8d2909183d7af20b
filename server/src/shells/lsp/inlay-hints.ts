import type { InlayHint, InlayHintParams } from "vscode-languageserver/node";
import { inlaysIn } from "../../api";
import type { Snapshot } from "./snapshot";

export function inlayHints({ analysis, document }: Snapshot, { range }: InlayHintParams): InlayHint[] {
  const span = { start: document.offsetAt(range.start), end: document.offsetAt(range.end) };
  return inlaysIn(analysis, span).map(({ offset, label, tooltip }) => ({
    position: document.positionAt(offset),
    label,
    paddingLeft: true,
    tooltip: { kind: "markdown", value: tooltip },
  }));
}
