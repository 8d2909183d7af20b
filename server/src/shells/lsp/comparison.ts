import type { Connection, Location } from "vscode-languageserver/node";
import { COMPARE, type ComparedRuns } from "../../../../shared/src/comparison";
import { compareFiles, comparisonSummary, linesOf, listedPairs, type ExplainedFile, type Span } from "../../api";
import type { Workspace } from "./workspace";

function compared(before: ExplainedFile, after: ExplainedFile): ComparedRuns {
  const locationOf = ({ path, start, end }: Span & { path: string }): Location => {
    const plan = [after, before].find((file) => file.path === path);
    const linking = [after, before].find(({ analysis }) => analysis.sources.textOf(path)) ?? after;
    const lines = plan ? plan.analysis.lines : linesOf(linking.analysis, path);
    return { uri: path, range: { start: lines.positionAt(start), end: lines.positionAt(end) } };
  };
  const comparison = compareFiles([before], [after]);
  const joins = listedPairs(comparison).map((pair) => ({
    ...pair,
    links: pair.links.map(({ title, place }) => ({ title, location: locationOf(place) })),
  }));
  return { summary: comparisonSummary(comparison), joins };
}

export function serveComparison(connection: Connection, workspace: Workspace): void {
  connection.onRequest(COMPARE, async ({ before, after }) => {
    await Promise.all([workspace.settled(before), workspace.settled(after)]);
    const [earlier, later] = [before, after].map((path) => {
      const analysis = workspace.snapshotOf(path)?.analysis;
      return analysis && { path, analysis };
    });
    return earlier && later ? compared(earlier, later) : null;
  });
}
