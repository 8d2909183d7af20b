import type { CodeLens } from "vscode-languageserver/node";
import { CLIENT_COMMANDS } from "../../../../shared/src/protocol";
import { firstPlaceOf, placeName, planSummary, worstJoinSummary } from "../../api";
import type { ClientAbilities } from "./abilities";
import { revealCommand } from "./reveal";
import { locationOf, rangeIn, type Snapshot } from "./snapshot";

/** An editor that has no picture gets the summary alone. */
function summaries(snapshot: Snapshot, { clientCommands }: ClientAbilities): CodeLens[] {
  return snapshot.analysis.report.plans.map((plan, index) => {
    const start = snapshot.document.positionAt(plan.at.start);
    const title = [worstJoinSummary(plan), planSummary(plan)].filter(Boolean).join(" · ");
    return {
      range: { start, end: start },
      command: clientCommands
        ? { title, command: CLIENT_COMMANDS.showPlan, arguments: [snapshot.document.uri, index] }
        : { title, command: "" },
    };
  });
}

/** On the first line, where it is seen as the file opens. A plan with its query above it needs none. */
function wayToCode(snapshot: Snapshot, abilities: ClientAbilities): CodeLens[] {
  const { document, analysis } = snapshot;
  const range = rangeIn(document, { start: 0, end: 0 });
  const place = firstPlaceOf(analysis.report);
  if (place)
    return [{ range, command: revealCommand(`Go to ${placeName(place)}`, locationOf(snapshot, place), abilities) }];
  if (!abilities.clientCommands || analysis.report.plans.at(-1)?.joins[0]?.hasQuery !== false) return [];
  const command = {
    title: "$(go-to-file) Find the code of these joins",
    command: CLIENT_COMMANDS.findCode,
    arguments: [document.uri],
  };
  return [{ range, command }];
}

export const codeLenses = (snapshot: Snapshot, abilities: ClientAbilities): CodeLens[] => [
  ...summaries(snapshot, abilities),
  ...wayToCode(snapshot, abilities),
];
