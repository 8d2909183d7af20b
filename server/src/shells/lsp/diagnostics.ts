import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Diagnostic, DiagnosticSeverity } from "vscode-languageserver/node";
import { diagnosticsOf, SEVERITIES } from "../../api";
import { rangeIn, type Snapshot } from "./snapshot";

/** For each code, its entry in the manual. */
export type Links = ReadonlyMap<string | undefined, { href: string }>;

/** The manual ships beside the server, so the links work offline. Editors open `#L12` at that line. */
export function readLinks(): Links {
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

export function diagnostics({ document, analysis: { report, source } }: Snapshot, links: Links): Diagnostic[] {
  if (report.failure && !/\S/.test(source)) return [];
  return diagnosticsOf(report, "brief").map(({ at, code, severity, message }) => ({
    range: rangeIn(document, at),
    severity: (SEVERITIES.indexOf(severity) + 1) as DiagnosticSeverity,
    code,
    codeDescription: links.get(code),
    source: "joinsight",
    message,
  }));
}
