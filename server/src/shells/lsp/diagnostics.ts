import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Diagnostic, DiagnosticSeverity } from "vscode-languageserver/node";
import { SEVERITIES } from "../../advise/model";
import { rangeIn, type Snapshot } from "./snapshot";

let links: Map<string | undefined, { href: string }> | undefined;

/** The manual ships beside the server, so the links work offline. Editors open `#L12` at that line. */
function readLinks(): NonNullable<typeof links> {
  const manual = pathToFileURL(join(__dirname, "..", "docs", "findings.md"));
  try {
    const lines = readFileSync(manual, "utf8").split("\n");
    return new Map(
      lines.map((line, index) => [/^### ([a-z-]+)\s*$/.exec(line)?.[1], { href: `${manual.href}#L${index + 1}` }]),
    );
  } catch {
    return new Map();
  }
}

export function diagnosticsOf({ document, analysis }: Snapshot): Diagnostic[] {
  if (analysis.failure && !/\S/.test(analysis.source)) return [];
  return analysis.diagnostics.map(({ span, code, severity, summary, related }) => ({
    range: rangeIn(document, span),
    severity: (SEVERITIES.indexOf(severity) + 1) as DiagnosticSeverity,
    code,
    codeDescription: (links ??= readLinks()).get(code),
    source: "joinsight",
    message: summary,
    relatedInformation: related.map((stage) => ({
      location: { uri: document.uri, range: rangeIn(document, stage.span) },
      message: stage.message,
    })),
  }));
}
