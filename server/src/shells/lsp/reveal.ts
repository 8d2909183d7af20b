// A lens that leads to another file, by standard LSP: our command asks the editor to show the place.
import type { Command, Connection, Location } from "vscode-languageserver/node";
import { inert } from "../../../../shared/src/wording";
import type { ClientAbilities } from "./abilities";

export const REVEAL = "joinsight.reveal";

export const revealCommand = (title: string, place: Location, { showsDocuments }: ClientAbilities): Command =>
  showsDocuments ? { title: inert(title), command: REVEAL, arguments: [place] } : { title, command: "" };

export function serveReveal(connection: Connection): void {
  connection.onExecuteCommand(async ({ command, arguments: args }) => {
    const place = args?.[0] as Location | undefined;
    if (command === REVEAL && place)
      await connection.window.showDocument({ uri: place.uri, selection: place.range, takeFocus: true });
  });
}
