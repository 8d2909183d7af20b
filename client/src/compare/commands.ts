// Which two runs to compare.
import { window, type Uri } from "vscode";
import { isPlan } from "../plans";
import type { Runs } from "../runs/commands";
import type { Row } from "../runs/rows";
import { queryOf } from "../runs/store";
import { chooseRun } from "./choose";
import type { ComparisonView } from "./view";

/** The plan that is given, or else the active one, is the later run. */
export async function compareWith(view: ComparisonView, runs: Runs, plan?: Uri): Promise<void> {
  const active = window.activeTextEditor?.document;
  const after = plan ?? (isPlan(active) ? active.uri : await chooseRun(runs, "The later run"));
  const before = after && (await chooseRun(runs, "The earlier run, to compare it with", after));
  if (before) await view.show(before, after);
}

/** Two selected queries are taken in the order in which they ran. For one, the other is asked for. */
export async function compareRows(view: ComparisonView, runs: Runs, rows: readonly Row[]): Promise<void> {
  const queries = rows.filter((row) => row.kind === "query");
  if (queries.length > 2) return void window.showInformationMessage("Select two queries to compare them.");
  const inOrder = queries.sort((a, b) => queryOf(a).startTime - queryOf(b).startTime);
  const [first, second] = await Promise.all(inOrder.map((query) => runs.store.planOf(query)));
  await (first && second ? view.show(first, second) : compareWith(view, runs, first));
}
