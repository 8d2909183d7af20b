// What a verdict takes for granted.
import type { SettingName } from "../../../../shared/src/settings";
import { NEWEST_VERIFIED_VERSION, type SparkVersion } from "../../../../shared/src/version";
import { given } from "../../text/lists";
import { SETTLED_BY } from "./departures";
import type { JudgedJoin } from "./model";

export type Assumption = Readonly<
  | { kind: "version" | "rule-of-version"; version: SparkVersion }
  | { kind: "default-settings"; except: readonly SettingName[] }
  | { kind: "defaults-where-unstated" | "no-hints" | "no-hints-in-views" }
  | { kind: "apache-spark"; engine: string }
>;

const READ_BY_VERDICTS: readonly SettingName[] = [
  "ratio",
  "localMapThreshold",
  "advisorySize",
  "staticThreshold",
  "preferSortMerge",
  "ruleExcluded",
];

function aboutSettings({ environment: { stated }, verdict }: JudgedJoin): Assumption | undefined {
  const except = given(...verdict.needed.map((departure) => SETTLED_BY[departure]?.[0]));
  const count = READ_BY_VERDICTS.filter((name) => stated[name] !== undefined).length;
  if (except.length > 0 || (count === 0 && stated.adaptiveThreshold === undefined))
    return { kind: "default-settings", except };
  return count < READ_BY_VERDICTS.length ? { kind: "defaults-where-unstated" } : undefined;
}

export function assumptionsOf(join: JudgedJoin): Assumption[] {
  const { environment, intent, verdict } = join;
  const { version, isVersionStated, engine } = environment;
  const assumesNoHints = intent.hintsAre === "assumed" && !verdict.needed.includes("hidden-hint");
  return given<(Assumption | false | undefined)[]>(
    !isVersionStated && { kind: "version", version },
    version > NEWEST_VERIFIED_VERSION && { kind: "rule-of-version", version: NEWEST_VERIFIED_VERSION },
    aboutSettings(join),
    assumesNoHints && { kind: intent.inQuery ? "no-hints-in-views" : "no-hints" },
    engine !== undefined && { kind: "apache-spark", engine },
  );
}
