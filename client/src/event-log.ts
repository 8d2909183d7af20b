import { basename } from "node:path";
import { ProgressLocation, window, type TextDocument, type Uri } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { LogListing, ReadLogParams } from "../../shared/src/protocol";
import { LOG_PROGRESS, LOGGED_PLAN, READ_LOG } from "../../shared/src/requests";
import { inert, queryDetails, queryOutcome } from "../../shared/src/wording";
import { openPlan } from "./open-plan";

type Progress = ReadLogParams & { readonly percent: number };

const progressListeners = new Set<(progress: Progress) => void>();
const tellProgress = (progress: Progress): void => progressListeners.forEach((listener) => listener(progress));

async function askForLog(): Promise<string | undefined> {
  const picked = await window.showOpenDialog({ title: "Open Spark Event Log", openLabel: "Open Log" });
  return picked?.[0]?.fsPath;
}

function read(client: LanguageClient, params: ReadLogParams): Thenable<(LogListing & { id: number }) | undefined> {
  return window.withProgress(
    { location: ProgressLocation.Notification, title: "Reading the event log", cancellable: true },
    async (progress, token) => {
      let shown = 0;
      const listener = ({ path, percent }: Progress): void => {
        if (path !== params.path || percent <= shown) return;
        progress.report({ increment: percent - shown });
        shown = percent;
      };
      progressListeners.add(listener);
      // The client keeps one handler for each notification, so every import installs the same.
      client.onNotification(LOG_PROGRESS, tellProgress);
      try {
        return await client.sendRequest(READ_LOG, params, token);
      } catch (error) {
        if (!token.isCancellationRequested)
          void window.showErrorMessage(inert(`${basename(params.path)}: ${(error as Error).message}`));
        return undefined;
      } finally {
        progressListeners.delete(listener);
      }
    },
  );
}

export async function openEventLog(client: LanguageClient, uri?: Uri): Promise<TextDocument | undefined> {
  const path = uri?.fsPath ?? (await askForLog());
  const listing = path === undefined ? undefined : await read(client, { path });
  if (!listing) return undefined;
  if (listing.notices.length > 0) void window.showWarningMessage(inert(listing.notices.join(" ")));
  if (listing.queries.length === 0) return void window.showInformationMessage("No query in this log has a join.");
  const items = listing.queries.map((query, index) => ({
    label: (query.failure === undefined ? "" : "$(error) ") + inert(`${query.id}: ${query.description}`),
    description: inert(queryOutcome(query)),
    detail: inert(queryDetails(query).join(" · ")),
    index,
  }));
  const picked = await window.showQuickPick(items, {
    title: "Queries with joins, worst first",
    matchOnDescription: true,
    matchOnDetail: true,
    ignoreFocusOut: true,
  });
  const text = await client.sendRequest(LOGGED_PLAN, { listing: listing.id, index: picked?.index ?? -1 });
  return text ? openPlan(text) : undefined;
}
