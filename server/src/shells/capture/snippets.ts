import type { CaptureLanguage } from "../../../../shared/src/protocol";
import python from "./capture.py";
import scala from "./capture.scala";

export const SNIPPETS: Readonly<Record<CaptureLanguage, string>> = { python, scala };
