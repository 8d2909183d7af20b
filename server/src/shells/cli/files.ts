import { createReadStream } from "node:fs";
import {
  analyze,
  DEFAULT_OPTIONS,
  FILE_TOO_LARGE,
  MAX_FILE_SIZE,
  type ExplainedFile,
  type UnreadFile,
} from "../../api";
import { readSource, sourcePathsOf } from "../io/source-files";
import { messageOf } from "./exit";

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
  const sources = sourcePathsOf(path).flatMap((source) => {
    const code = readSource(source);
    return code === undefined ? [] : [{ path: source, ...code }];
  });
  return { path, analysis: analyze(text, DEFAULT_OPTIONS, sources) };
}
