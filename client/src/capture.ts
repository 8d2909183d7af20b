import { window } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { CaptureLanguage } from "../../shared/src/protocol";
import { CAPTURE_SNIPPET } from "../../shared/src/requests";
import { copy } from "./clipboard";

const CHOICES: readonly { label: string; language: CaptureLanguage; description: string }[] = [
  { label: "PySpark", language: "python", description: "print(joinsight_capture())" },
  { label: "Scala", language: "scala", description: "println(joinsightCapture())" },
];

export async function copyCaptureSnippet(client: LanguageClient, language?: CaptureLanguage): Promise<void> {
  const choice =
    CHOICES.find((each) => each.language === language) ??
    (await window.showQuickPick(CHOICES, { title: "Copy Capture Snippet" }));
  if (!choice) return;
  const snippet = await client.sendRequest(CAPTURE_SNIPPET, { language: choice.language });
  await copy(
    snippet,
    `Copied. Paste it into your notebook, run the query, then ${choice.description} and paste the result here.`,
  );
}
