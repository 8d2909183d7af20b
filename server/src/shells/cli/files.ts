import { createReadStream } from "node:fs";
import { TextDocument } from "vscode-languageserver-textdocument";
import { analyze, type Analysis } from "../../report/analysis";
import type { Diagnostic } from "../../advise/model";
import { neighbourOf, readNeighbour } from "../io/neighbour";
import { FILE_TOO_LARGE, MAX_FILE_SIZE } from "../../read/limits";
import { DEFAULT_OPTIONS } from "../../infer/options";
import type { PlanNode } from "../../read/plan/model";
import { messageOf } from "./exit";

export interface ExplainedFile {
  readonly path: string;
  readonly analysis: Analysis;
  /** From 1, for an offset in the file as pasted. */
  readonly lineAt: (offset: number) => number;
  readonly lineOf: (node: PlanNode) => number;
}

export interface UnreadFile {
  readonly path: string;
  readonly error: string;
}

async function readText(path: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of (path === "-" ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_FILE_SIZE) throw new Error(FILE_TOO_LARGE);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

export async function explainFile(path: string): Promise<ExplainedFile | UnreadFile> {
  let text: string;
  try {
    text = await readText(path);
  } catch (error) {
    return { path, error: messageOf(error) };
  }
  const neighbour = neighbourOf(path);
  const analysis = analyze(text, DEFAULT_OPTIONS, neighbour && readNeighbour(neighbour));
  const document = TextDocument.create(path, "spark-plan", 0, text);
  const lineAt = (offset: number): number => document.positionAt(offset).line + 1;
  return { path, analysis, lineAt, lineOf: (node) => lineAt(analysis.cleaned.edgeToSource(node.start, "start")) };
}

/** The diagnostics that no join's explanation repeats. */
export function apartFromJoins({ analysis }: ExplainedFile): Diagnostic[] {
  const explained = new Set(
    analysis.plans.flatMap(({ joins }) => joins.flatMap(({ findings }) => findings.map(({ code }) => code))),
  );
  return analysis.diagnostics.filter(({ code }) => !explained.has(code));
}
