import type { Choice } from "../../../shared/src/joins";
import { SETTINGS, type SettingName } from "../../../shared/src/settings";
import type { JudgedJoin } from "../infer/verdict/model";
import { predict } from "../infer/verdict/predict";
import type { SettingRemedy } from "./remedy";

/** A setting that leaves the strategy as it is. */
export const tuning = (name: SettingName, value: string): SettingRemedy => ({
  kind: "setting",
  name,
  value,
  changesStrategy: false,
  isSure: true,
});

/** Undefined unless some replay with the setting gives the join that it aims at. */
export function settingFor(
  join: JudgedJoin,
  name: SettingName,
  value: string,
  aim: Partial<Choice>,
): SettingRemedy | undefined {
  const outcomes = predict(join, { settings: { [name]: SETTINGS[name].kind.parse(value) } });
  const meetsAim = ({ strategy, buildSide }: Choice): boolean =>
    strategy === aim.strategy && (!aim.buildSide || buildSide === aim.buildSide);
  if (!outcomes.some(meetsAim)) return undefined;
  return { kind: "setting", name, value, changesStrategy: true, isSure: outcomes.every(meetsAim) };
}
