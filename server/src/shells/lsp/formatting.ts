import type { TextEdit } from "vscode-languageserver/node";
import { cleanText } from "../../api";
import { rangeIn, type Snapshot } from "./snapshot";

export function formatting({ document, analysis }: Snapshot): TextEdit[] {
  const newText = analysis.report.failure ? analysis.source : cleanText(analysis);
  return newText === analysis.source
    ? []
    : [{ range: rangeIn(document, { start: 0, end: analysis.source.length }), newText }];
}
