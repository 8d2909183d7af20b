// The Runs view: the kept logs' applications, their queries, and the joins of each by rank.
import { Disposable, EventEmitter, window, workspace, type TreeDataProvider, type TreeView } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { RANKED_JOINS } from "../../../shared/src/requests";
import { identify } from "../plans";
import { applicationRows, itemFor, joinRows, queryRows, type Row } from "./rows";
import type { KeptQuery, LogStore } from "./store";

export class RunsView implements TreeDataProvider<Row>, Disposable {
  private readonly changes = new EventEmitter<Row | undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view: TreeView<Row>;
  private readonly subscriptions: Disposable;
  /** By the URI of its plan, each query whose joins are listed. */
  private readonly listed = new Map<string, Row>();

  constructor(
    private readonly client: LanguageClient,
    private readonly store: LogStore,
  ) {
    this.view = window.createTreeView("joinsight.runs", { treeDataProvider: this, canSelectMany: true });
    this.subscriptions = Disposable.from(
      this.view,
      this.changes,
      store.onDidChange(() => {
        this.listed.clear();
        this.changes.fire(undefined);
      }),
      workspace.onDidChangeTextDocument(({ document }) => {
        const row = this.listed.get(document.uri.toString());
        if (row) this.changes.fire(row);
      }),
    );
  }

  readonly getTreeItem = itemFor;

  getParent(row: Row): Row | undefined {
    return row.parent;
  }

  async getChildren(row?: Row): Promise<Row[]> {
    if (!row) return applicationRows(this.store.logs);
    if (row.kind !== "query") return queryRows(row);
    const { uri } = await workspace.openTextDocument(await this.store.planOf(row));
    this.listed.set(uri.toString(), row);
    return joinRows(row, (await this.client.sendRequest(RANKED_JOINS, identify(uri))) ?? []);
  }

  /** With its joins. */
  async reveal({ log, index }: KeptQuery): Promise<void> {
    const groups = applicationRows([log]).flatMap(queryRows);
    const row = [...groups, ...groups.flatMap(queryRows)].find((each) => each.kind === "query" && each.index === index);
    if (row) await this.view.reveal(row, { expand: true });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
