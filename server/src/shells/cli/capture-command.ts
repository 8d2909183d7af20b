import { parseArgs } from "node:util";
import { CAPTURE_LANGUAGES } from "../../../../shared/src/protocol";
import { SNIPPETS } from "../capture/snippets";
import { OK, oneOf } from "./exit";

export function captureCommand(args: string[]): number {
  const { values } = parseArgs({ args, options: { language: { type: "string", default: "python" } } });
  process.stdout.write(SNIPPETS[oneOf("--language", values.language, CAPTURE_LANGUAGES)]);
  return OK;
}
