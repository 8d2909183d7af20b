// Settings that would change a join. A `SET` in the file would describe the old run, so it is only offered to copy.
import type { Choice } from "../../../shared/src/joins";
import { SETTINGS, type SettingName } from "../../../shared/src/settings";
import type { Analysis, ReportedJoin } from "../report/analysis";
import type { TextEdit } from "../text/span";
import type { Join } from "../infer/verdict/model";
import { predict } from "../infer/verdict/predict";
import { beforePaste, insertLine } from "./placement";

export interface Lever {
  readonly name: SettingName;
  readonly value: string;
  /** What it is meant to bring about. Absent for a setting that changes no strategy. */
  readonly aim?: Partial<Choice>;
}

export const assignmentText = ({ name, value }: Lever): string => `${SETTINGS[name].key}=${value}`;

/** Whether the replay bears a lever out. */
function tryLever(join: Join, { name, value, aim }: Lever): "works" | "may work" | undefined {
  if (!aim) return "works";
  const outcomes = predict(join, { settings: { [name]: SETTINGS[name].kind.parse(value) } });
  const meetsAim = ({ strategy, buildSide }: Choice): boolean =>
    strategy === aim.strategy && (!aim.buildSide || buildSide === aim.buildSide);
  return outcomes.every(meetsAim) ? "works" : outcomes.some(meetsAim) ? "may work" : undefined;
}

/** The levers that the replay bears out, each once. */
export function workingLevers(join: ReportedJoin): { lever: Lever; isSure: boolean }[] {
  const levers = new Map(join.findings.flatMap(({ lever }) => (lever ? [[lever.name, lever] as const] : [])));
  return [...levers.values()].flatMap((lever) => {
    const trial = tryLever(join, lever);
    return trial ? [{ lever, isSure: trial === "works" }] : [];
  });
}

/** Undefined where the user has a line for that setting already, or a new one could not be told from one for another plan. */
export function whatIfEdit(analysis: Analysis, { owner }: Join, lever: Lever): TextEdit | undefined {
  const line = `-- what if ${assignmentText(lever)}`;
  if (owner.annotations.whatIf.some(({ name }) => name === lever.name)) return undefined;
  const { at, plan } = beforePaste(analysis, owner);
  return plan === 1 ? insertLine(analysis, at, line) : undefined;
}
