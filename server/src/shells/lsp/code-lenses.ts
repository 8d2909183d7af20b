import type { CodeLens } from "vscode-languageserver/node";
import { CLIENT_COMMANDS } from "../../../../shared/src/protocol";
import { planSummary } from "../../present/words/summary";
import type { ClientAbilities } from "./abilities";
import type { Snapshot } from "./snapshot";

/** An editor that has no picture gets the summary alone. */
export function codeLenses(snapshot: Snapshot, { clientCommands }: ClientAbilities): CodeLens[] {
  return snapshot.analysis.plans.map((report, index) => {
    const { start } = report.evidence.plan;
    const title = planSummary(report);
    return {
      range: snapshot.rangeOf({ start, end: start }),
      command: clientCommands
        ? { title, command: CLIENT_COMMANDS.showPlan, arguments: [snapshot.document.uri, index] }
        : { title, command: "" },
    };
  });
}
