import { parseSizeSetting } from "../../../shared/src/setting-values";
import type { SettingName } from "../../../shared/src/settings";
import { parseVersion } from "../../../shared/src/version";
import { inert } from "../../../shared/src/wording";
import { readAssignment } from "../read/annotations/syntax";
import { DEFAULT_OPTIONS, type Options } from "../infer/options";
import { code } from "../text/quote";
import { mistakeText } from "./words/mistakes";

const asRecord = (value: unknown): Record<string, unknown> =>
  typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
const asText = (value: unknown): string =>
  typeof value === "string" || typeof value === "number" || typeof value === "boolean" ? String(value) : "";

/** Reads the `joinsight` section of the editor's settings. A wrong value is reported and not used. */
export function readConfiguration(section: unknown): { options: Options; mistakes: string[] } {
  const { sparkVersion, sparkSettings, maxBuildSize, disabledFindings } = asRecord(section);
  const mistakes: string[] = [];
  const read = (
    name: string,
    value: unknown,
    parse: (text: string) => number | undefined,
    example: string,
  ): number | undefined => {
    const parsed = parse(asText(value));
    if (asText(value) && parsed === undefined)
      mistakes.push(`joinsight.${name} is ${code(asText(value))}; write it like ${example}.`);
    return parsed;
  };
  const settings: Partial<Record<SettingName, number>> = {};
  for (const [key, value] of Object.entries(asRecord(sparkSettings))) {
    const assignment = readAssignment(key, asText(value));
    if (assignment && "value" in assignment) settings[assignment.name] = assignment.value;
    else if (assignment) mistakes.push(`joinsight.sparkSettings: ${mistakeText(assignment)}`);
  }
  const options: Options = {
    version: read("sparkVersion", sparkVersion, parseVersion, "3.5.3"),
    settings,
    maxBuildSize: read("maxBuildSize", maxBuildSize, parseSizeSetting, "512m") ?? DEFAULT_OPTIONS.maxBuildSize,
    disabledFindings: new Set(Array.isArray(disabledFindings) ? disabledFindings.map(asText) : []),
  };
  return { options, mistakes: mistakes.map(inert) };
}
