// Runs inside the extension host, on a desktop or in code-server.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";

const { commands, languages, window, workspace } = vscode;
const inWorkspace = (name) => join(workspace.workspaceFolders[0].uri.fsPath, name);
const PLAN = readFileSync(join(__dirname, "../../examples/no-broadcast-hash.plan"), "utf8");
const BARE = PLAN.slice(PLAN.indexOf("== Physical"));

async function eventually(probe) {
  for (let attempt = 0; attempt < 200; attempt++) {
    const found = await probe();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  throw new Error(`never true: ${probe}`);
}

const diagnosticOf = (document, code) =>
  eventually(() => languages.getDiagnostics(document.uri).find((found) => found.code.value === code));

async function open(name, text) {
  writeFileSync(inWorkspace(name), text);
  const document = await workspace.openTextDocument(inWorkspace(name));
  await window.showTextDocument(document);
  return document;
}

async function actionOn(document, title) {
  const start = document.positionAt(document.getText().indexOf("SortMergeJoin"));
  const actions = await commands.executeCommand(
    "vscode.executeCodeActionProvider",
    document.uri,
    new vscode.Range(start, start),
  );
  return (
    actions.find((action) => title.test(action.title)) ??
    assert.fail(`no ${title} in ${actions.map((action) => action.title)}`)
  );
}

const CASES = {
  async "a .plan file gets its language, a diagnostic and a hover"() {
    const document = await open("hover.plan", PLAN);
    assert.equal(document.languageId, "spark-plan");
    const { range } = await diagnosticOf(document, "demoted-broadcast");
    const [hover] = await commands.executeCommand("vscode.executeHoverProvider", document.uri, range.start);
    assert.match(hover.contents[0].value, /NO_BROADCAST_HASH/);
  },

  async "one undo reverts a fix"() {
    const document = await open("fix.plan", PLAN);
    await diagnosticOf(document, "demoted-broadcast");
    await workspace.applyEdit((await actionOn(document, /^Broadcast customers/)).edit);
    assert.match(
      document.getText(),
      /SELECT \/\*\+ BROADCAST\(c\) \*\/[^]*-- proposed: \/\*\+ BROADCAST\(c\) \*\/.*\n.*SortMergeJoin/,
    );
    await commands.executeCommand("undo");
    await eventually(() => document.getText() === PLAN);
  },

  async "a fix edits the .sql file beside the plan and leaves the verdict as it was"() {
    writeFileSync(
      inWorkspace("job.sql"),
      "SELECT * FROM orders o JOIN customers c USING (customer_id) WHERE order_id < 30000 AND account_id < 20\n",
    );
    const document = await open("job.plan", BARE);
    const before = await diagnosticOf(document, "demoted-broadcast");
    const choose = async (title) => {
      const { command } = await actionOn(document, title);
      await commands.executeCommand(command.command, ...command.arguments);
    };
    await choose(/^Broadcast customers/);
    const query = await workspace.openTextDocument(inWorkspace("job.sql"));
    assert.match(query.getText(), /^SELECT \/\*\+ BROADCAST\(c\) \*\/ \* FROM/);

    // The query is not saved, so the second fix works only if the server reads the editor's text.
    assert.ok(query.isDirty);
    await choose(/^Keep the sort-merge/);
    assert.match(query.getText(), /^SELECT \/\*\+ MERGE\(c\) \*\/ \* FROM/);
    assert.equal(document.getText().match(/-- proposed/g).length, 1);
    await new Promise((resolve) => setTimeout(resolve, 1000));
    assert.equal((await diagnosticOf(document, "demoted-broadcast")).message, before.message);
  },

  async "New Plan from Clipboard opens an untitled plan"() {
    await vscode.env.clipboard.writeText(BARE);
    await commands.executeCommand("joinsight.newPlanFromClipboard");
    const { document } = window.activeTextEditor;
    assert.deepEqual([document.isUntitled, document.getText()], [true, BARE]);
    await diagnosticOf(document, "demoted-broadcast");
  },

  async "Copy Capture Snippet fills the clipboard"() {
    await commands.executeCommand("joinsight.copyCaptureSnippet", "python");
    assert.match(await vscode.env.clipboard.readText(), /^def joinsight_capture/);
  },

  async "a setting takes effect at once"() {
    const document = await open("settings.plan", BARE);
    await diagnosticOf(document, "demoted-broadcast");
    const settings = workspace.getConfiguration("joinsight");
    await settings.update(
      "sparkSettings",
      { "spark.sql.autoBroadcastJoinThreshold": "-1" },
      vscode.ConfigurationTarget.Workspace,
    );
    await diagnosticOf(document, "broadcast-disabled");
    await settings.update("sparkSettings", undefined, vscode.ConfigurationTarget.Workspace);
    await diagnosticOf(document, "demoted-broadcast");
  },
};

export async function run() {
  const results = {};
  for (const [name, check] of Object.entries(CASES))
    results[name] = await check().then(
      () => "passed",
      (error) => error.stack,
    );
  writeFileSync(inWorkspace("report.json"), JSON.stringify(results));
}
