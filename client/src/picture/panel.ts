// Keeps one document and its picture in step.
import {
  commands,
  Position,
  Selection,
  TextEditorRevealType,
  ViewColumn,
  window,
  workspace,
  type TextDocument,
  type WebviewPanel,
} from "vscode";
import type { CodeAction, LanguageClient } from "vscode-languageclient/node";
import type { OperatorDetails, OperatorRef, PictureParams, Place } from "../../../shared/src/picture";
import { OPERATOR_AT, OPERATOR_DETAILS, PICTURE } from "../../../shared/src/requests";
import type { FromPage, ToPage } from "./messages";

type Details = OperatorDetails<CodeAction> | null;

export class PicturePanel {
  private plan = 0;
  private withPlumbing = false;
  private selected: number | undefined;
  /** One step at a time, so that an answer for an old selection never arrives after a newer one. */
  private steps = Promise.resolve();

  constructor(
    private readonly client: LanguageClient,
    readonly document: TextDocument,
    private readonly panel: WebviewPanel,
  ) {
    panel.webview.onDidReceiveMessage((message: FromPage) => this.inTurn(() => this.receive(message)));
  }

  /** `start` is the index of a plan, or a place in the text. */
  show(start: number | Position): void {
    this.panel.reveal(undefined, true);
    this.inTurn(async () => {
      const found = typeof start === "number" ? { plan: start, id: undefined } : await this.operatorAt(start);
      if (found) ({ plan: this.plan, id: this.selected } = found);
      await this.draw(true);
    });
  }

  followEdit(): void {
    this.inTurn(() => this.draw(false));
  }

  followCursor(position: Position): void {
    // While the picture has the focus, it is the one that moves the cursor.
    if (this.panel.active) return;
    this.inTurn(async () => {
      const found = await this.operatorAt(position);
      if (!found || (found.plan === this.plan && found.id === this.selected)) return;
      const isOtherPlan = found.plan !== this.plan;
      ({ plan: this.plan, id: this.selected } = found);
      await (isOtherPlan ? this.draw(true) : this.showSelection());
    });
  }

  close(): void {
    this.panel.dispose();
  }

  private inTurn(step: () => Promise<unknown>): void {
    this.steps = this.steps.then(step).then(
      () => undefined,
      (error: unknown) => this.client.error("The picture was not updated.", error, false),
    );
  }

  private async receive(message: FromPage): Promise<unknown> {
    switch (message.kind) {
      case "ready":
        return this.draw(true);
      case "show":
        if (message.plan !== this.plan) this.selected = undefined;
        ({ plan: this.plan, withPlumbing: this.withPlumbing } = message);
        return this.draw(true);
      case "select": {
        this.selected = message.id;
        const details = await this.describe();
        return details && this.reveal(details.place, message.movesFocus);
      }
      case "fix":
        return this.apply(message.title);
    }
  }

  private get params(): PictureParams {
    const uri = this.client.code2ProtocolConverter.asUri(this.document.uri);
    return { textDocument: { uri }, plan: this.plan, withPlumbing: this.withPlumbing };
  }

  private operatorAt({ line, character }: Position): Promise<OperatorRef | null> {
    return this.client.sendRequest(OPERATOR_AT, { ...this.params, position: { line, character } });
  }

  private async details(): Promise<Details> {
    const id = this.selected;
    return id === undefined ? null : this.client.sendRequest(OPERATOR_DETAILS, { ...this.params, id });
  }

  private post(message: ToPage): void {
    void this.panel.webview.postMessage(message);
  }

  private async draw(isNew: boolean): Promise<void> {
    const picture = await this.client.sendRequest(PICTURE, this.params);
    if (!picture) return;
    this.plan = picture.plan;
    if (![...picture.cards, ...picture.joins.rows].some(({ id }) => id === this.selected))
      this.selected = picture.joins.rows[0]?.id;
    this.post({ kind: "picture", picture, withPlumbing: this.withPlumbing, isNew });
    await this.showSelection();
  }

  private async showSelection(): Promise<void> {
    this.post({ kind: "selection", id: this.selected ?? null });
    await this.describe();
  }

  private async describe(): Promise<Details> {
    const details = await this.details();
    this.post({ kind: "details", id: this.selected ?? null, details });
    return details;
  }

  private async reveal({ line, character }: Place, movesFocus: boolean): Promise<void> {
    const viewColumn =
      window.visibleTextEditors.find(({ document }) => document === this.document)?.viewColumn ??
      (this.panel.viewColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One);
    const position = new Position(line, character);
    const editor = await window.showTextDocument(this.document, { viewColumn, preserveFocus: true });
    editor.selection = new Selection(position, position);
    editor.revealRange(editor.selection, TextEditorRevealType.InCenterIfOutsideViewport);
    // The focus moves last, or setting the cursor would undo a key pressed meanwhile.
    if (movesFocus) await window.showTextDocument(this.document, { viewColumn });
  }

  /** Asked for afresh, since the text may have changed under the button. */
  private async apply(title: string): Promise<void> {
    const { edit, command } = (await this.details())?.fixes.find((fix) => fix.title === title) ?? {};
    if (edit) await workspace.applyEdit(await this.client.protocol2CodeConverter.asWorkspaceEdit(edit));
    // A command may wait for the user, and the picture must not.
    if (command) void commands.executeCommand(command.command, ...((command.arguments ?? []) as unknown[]));
  }
}
