import { parseSizeSetting } from "../../../shared/src/setting-values";
import type { SettingName, StatedSettings } from "../../../shared/src/settings";
import { parseVersion } from "../../../shared/src/version";
import { inert } from "../../../shared/src/wording";

import { DEFAULT_OPTIONS, type Options } from "../infer/options";
import { readAssignment } from "../read/annotations/assignments";
import { asList, asObject, isObject } from "../read/eventlog/json";
import { code } from "../text/quote";
import { isCode } from "./diagnostics";
import { mistakeText } from "./words/mistakes";

type Complain = (mistake: string) => void;

const isScalar = (value: unknown): value is string | number | boolean =>
  typeof value === "string" || typeof value === "number" || typeof value === "boolean";
const isUnset = (value: unknown): boolean => value === undefined || value === null || value === "";

const misshapen = (name: string, value: unknown, example: string): string =>
  `joinsight.${name} is ${code(isScalar(value) ? String(value) : JSON.stringify(value))}; write it like ${example}.`;

function readSettings(written: unknown, complain: Complain): StatedSettings {
  const settings: Partial<Record<SettingName, number>> = {};
  if (!isUnset(written) && !(isObject(written) && Object.values(written).every(isScalar)))
    complain(misshapen("sparkSettings", written, '{ "spark.sql.autoBroadcastJoinThreshold": "64m" }'));
  for (const [key, value] of Object.entries(asObject(written))) {
    const assignment = isScalar(value) ? readAssignment(key, String(value)) : undefined;
    if (assignment && "value" in assignment) settings[assignment.name] = assignment.value;
    else if (assignment) complain(`joinsight.sparkSettings: ${mistakeText(assignment)}`);
  }
  return settings;
}

function readCodes(written: unknown, complain: Complain): Set<string> {
  if (!isUnset(written) && !Array.isArray(written)) complain(misshapen("disabledFindings", written, '["not-run"]'));
  const codes = asList(written).map(String);
  for (const unknown of codes.filter((each) => !isCode(each)))
    complain(`joinsight.disabledFindings: ${code(unknown)} is not a finding's code.`);
  return new Set(codes);
}

/** Reads the `joinsight` section of the editor's settings. A wrong value is reported and not used. */
export function readConfiguration(section: unknown): { options: Options; mistakes: string[] } {
  const written = asObject(section);
  const mistakes: string[] = [];
  const complain: Complain = (mistake) => void mistakes.push(inert(mistake));
  const read = (name: string, parse: (text: string) => number | undefined, example: string): number | undefined => {
    const value = written[name];
    const parsed = isScalar(value) ? parse(String(value)) : undefined;
    if (!isUnset(value) && parsed === undefined) complain(misshapen(name, value, example));
    return parsed;
  };
  const options: Options = {
    settings: readSettings(written.sparkSettings, complain),
    version: read("sparkVersion", parseVersion, "3.5.3"),
    maxBuildSize: read("maxBuildSize", parseSizeSetting, "512m") ?? DEFAULT_OPTIONS.maxBuildSize,
    disabledFindings: readCodes(written.disabledFindings, complain),
  };
  return { options, mistakes };
}
