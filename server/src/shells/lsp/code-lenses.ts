import type { CodeLens } from "vscode-languageserver/node";
import { CLIENT_COMMANDS } from "../../../../shared/src/protocol";
import { planSummary, worstJoinSummary } from "../../api";
import type { ClientAbilities } from "./abilities";
import type { Snapshot } from "./snapshot";

/** An editor that has no picture gets the summary alone. */
export function codeLenses(snapshot: Snapshot, { clientCommands }: ClientAbilities): CodeLens[] {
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
