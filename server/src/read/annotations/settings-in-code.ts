// Settings as people type them in a notebook or a shell.

import { settingNamed } from "../../../../shared/src/settings";
import { given } from "../../text/lists";
import type { Span } from "../../text/span";
import { type Assignment, readAssignment } from "./assignments";
import type { Mistake } from "./mistakes";

export interface SettingInCode {
  readonly span: Span;
  readonly read: Assignment | Mistake;
}

const KEY = String.raw`spark\.[\w.]{1,100}`;
const FORMS = new RegExp(
  [
    String.raw`\.(?:set|config|setConf)\(\s*["'](${KEY})["']\s*,\s*([^()\n]{1,500}|str\([^()\n]{1,100}\))\s*\)`,
    String.raw`--conf[ =]["']?(${KEY})=["']?([^\s"']{0,500})`,
    String.raw`sql\(["']{1,3}(?:set|SET) (${KEY}) ?= ?([^"';\n]{0,500})`,
  ].join("|"),
  "g",
);

/** Enough of a line's start to see whether the call is commented out. */
const LONGEST_LEAD = 500;
const IN_COMMENT = /(?:^|\s)(?:#|\/\/|--(?![a-z]))/;

/** An argument's value, where it is a literal or a product such as `50 * 1024 * 1024`. */
function literalIn(argument: string): string | undefined {
  const text = argument.trim().replace(/^str\((.*)\)$/, "$1");
  if (/^-?\d+L?(\s*\*\s*\d+L?)*$/.test(text))
    return String(text.split("*").reduce((product, factor) => product * parseInt(factor), 1));
  return /^(true|false|[\d.]+)$/i.test(text) ? text : /^(["'])([^"']*)\1$/.exec(text)?.[2];
}

function assignmentIn([, calledKey, argument = "", ...others]: RegExpExecArray): Assignment | Mistake | undefined {
  const [key = "", value] = calledKey ? [calledKey, literalIn(argument)] : given(...others);
  if (value !== undefined) return readAssignment(key, value.trim());
  const name = settingNamed(key);
  return name && { kind: "mistake", problem: "not-a-literal", name, text: argument.trim() };
}

export function settingsInCode(text: string, { start, end }: Span): SettingInCode[] {
  const code = text.slice(start, end);
  return [...code.matchAll(FORMS)].flatMap((match) => {
    const lead = code.slice(Math.max(0, match.index - LONGEST_LEAD), match.index);
    const read = IN_COMMENT.test(lead.slice(lead.lastIndexOf("\n") + 1)) ? undefined : assignmentIn(match);
    return read ? [{ span: { start: start + match.index, end: start + match.index + match[0].length }, read }] : [];
  });
}
