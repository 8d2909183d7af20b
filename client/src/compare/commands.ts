// Which two runs to compare.
import { window, type Uri } from "vscode";
import { planEditor } from "../plans";
import type { Runs } from "../runs/commands";
import type { Row } from "../runs/rows";
import { chooseRun } from "./choose";
import type { ComparisonView } from "./view";

/** Two logs' queries are taken in the order in which they ran, whichever was chosen first. */
function showInOrder(view: ComparisonView, { store }: Runs, before: Uri, after: Uri): Promise<void> {
  const [first, second] = [before, after].map((uri) => store.queryAt(uri));
  return first && second && first.startTime > second.startTime ? view.show(after, before) : view.show(before, after);
}

/** The plan that is given, or else the one in view, is taken for the later run. */
export async function compareWith(view: ComparisonView, runs: Runs, plan?: Uri): Promise<void> {
  const after = plan ?? planEditor()?.document.uri ?? (await chooseRun(runs, "The later run"));
  const before = after && (await chooseRun(runs, "The earlier run, to compare it with", after));
  if (before) await showInOrder(view, runs, before, after);
}

/** For one selected query, the other is asked for. */
export async function compareRows(view: ComparisonView, runs: Runs, rows: readonly Row[]): Promise<void> {
  const queries = rows.filter((row) => row.kind === "query");
  if (queries.length > 2) return void window.showInformationMessage("Select two queries to compare them.");
  const [first, second] = await Promise.all(queries.map((query) => runs.store.planOf(query)));
  await (first && second ? showInOrder(view, runs, first, second) : compareWith(view, runs, first));
}
