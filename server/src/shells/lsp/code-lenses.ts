import type { CodeLens } from "vscode-languageserver/node";
import { CLIENT_COMMANDS } from "../../../../shared/src/protocol";
import { firstLookAt, firstPlaceOf, placeName, planSummary } from "../../api";
import type { ClientAbilities } from "./abilities";
import { revealCommand } from "./reveal";
import { locationOf, rangeIn, type Snapshot } from "./snapshot";

/** The way to the worst join, and the summary, which opens the picture in an editor that has one. */
function abovePlans({ analysis, document }: Snapshot, abilities: ClientAbilities): CodeLens[] {
  const { plans } = analysis.report;
  return plans.flatMap((plan, index) => {
    // A file's one plan may start far below its query and annotations.
    const start = document.positionAt(plans.length === 1 ? 0 : plan.at.start);
    const [worst, title] = [firstLookAt(plan), planSummary(plan)];
    const toWorst = worst && { uri: document.uri, range: rangeIn(document, worst.join.at) };
    const summary = abilities.clientCommands
      ? {
          title: `$(type-hierarchy-sub)\u00A0${title}`,
          command: CLIENT_COMMANDS.showPlan,
          arguments: [document.uri, index],
        }
      : { title, command: "" };
    const commands = toWorst ? [revealCommand(worst.text, toWorst, abilities), summary] : [summary];
    return commands.map((command) => ({ range: { start, end: start }, command }));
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
    title: "Find the code",
    command: CLIENT_COMMANDS.findCode,
    arguments: [document.uri],
  };
  return [{ range, command }];
}

export const codeLenses = (snapshot: Snapshot, abilities: ClientAbilities): CodeLens[] => [
  ...abovePlans(snapshot, abilities),
  ...wayToCode(snapshot, abilities),
];
