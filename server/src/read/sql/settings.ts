import { settingNamed, type SettingName, type StatedSettings } from "../../../../shared/src/settings";
import { readAnnotation } from "../annotations/syntax";
import type { Script, Statement } from "./model";

/** What the script's `SET` and `RESET` statements leave in force when `statement` runs. */
export function settingsBefore({ text, statements }: Script, statement: Statement): StatedSettings {
  const values = new Map<SettingName | undefined, number>();
  for (const { start, end } of statements) {
    if (start > statement.start) break;
    const written = text.slice(start, end).replace(/\s+/g, " ");
    const [, verb, key] = /^(set|reset)\b ?`?([\w.]+)?/i.exec(written) ?? [];
    if (!verb) continue;
    // A value that cannot be read, such as a variable, still ends the one before it.
    if (key) values.delete(settingNamed(key));
    else if (verb.toLowerCase() === "reset") values.clear();
    const annotation = readAnnotation(written);
    if (annotation?.kind === "set") values.set(annotation.name, annotation.value);
  }
  return Object.fromEntries(values) as StatedSettings;
}
