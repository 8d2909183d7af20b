// A setting's key and value, and the slips in them that Spark passes over in silence.
import { distance } from "fastest-levenshtein";
import { type SettingName, SETTINGS, RULE_NAMES, RULE_PACKAGE, settingNamed } from "../../../../shared/src/settings";
import type { Mistake } from "./mistakes";

export interface Assignment {
  readonly name: SettingName;
  readonly value: number;
  /** The value as written. */
  readonly text: string;
}

/** No two of Spark's own keys that we read, or that resemble them, are this close. */
const MOST_TYPOS = 2;

function isSlipOf(meant: string, written: string): boolean {
  const isAsLong = Math.abs(meant.length - written.length) <= MOST_TYPOS;
  return isAsLong && distance(meant.toLowerCase(), written.toLowerCase()) <= MOST_TYPOS;
}

/** These end many of Spark's keys, so they tell nothing. */
const COMMON_ENDING = /\.(enabled|excludedRules)$/;
const lastPart = (dotted: string): string => dotted.slice(dotted.lastIndexOf(".") + 1);

/** A vendor's key that ends like one of ours is a setting of its own. */
function settingMeantBy(key: string): SettingName | undefined {
  const names = Object.keys(SETTINGS) as SettingName[];
  const mayLackPart = /^spark\.(sql\.)?(adaptive\.)?(shuffle\.)?\w+$/.test(key) && !COMMON_ENDING.test(key);
  return (
    names.find((name) => isSlipOf(SETTINGS[name].key, key)) ??
    names.find((name) => mayLackPart && lastPart(SETTINGS[name].key) === lastPart(key))
  );
}

function misnamedRule(list: string): Mistake | undefined {
  for (const text of list.split(",").map((name) => name.trim())) {
    const meant = RULE_NAMES.find((name) => isSlipOf(name, lastPart(text)));
    if (meant && text !== `${RULE_PACKAGE}.${meant}`) return { kind: "mistake", problem: "rule-name", text, meant };
  }
  return undefined;
}

/** Undefined for a setting that no verdict reads. */
export function readAssignment(key: string, text: string): Assignment | Mistake | undefined {
  const name = settingNamed(key);
  if (!name) {
    const meant = settingMeantBy(key);
    return meant && { kind: "mistake", problem: "misspelt-setting", text: key, name: meant };
  }
  const value = SETTINGS[name].kind.parse(text);
  if (value === undefined) return { kind: "mistake", problem: "setting-value", name, text };
  return (name === "ruleExcluded" && value === 0 ? misnamedRule(text) : undefined) ?? { name, value, text };
}
