import { FLAG } from "../../../../shared/src/setting-values";
import { settingNamed, SETTINGS } from "../../../../shared/src/settings";
import type { Stage } from "../../infer/evidence/stages";
import { aboutSetting, FORMS } from "../annotation-forms";
import type { Analysis } from "../../report/analysis";
import { firstPlanWith } from "../../read/annotations/ownership";
import { STAGE_FIELDS } from "../../read/annotations/stage-line";

export interface Suggestion {
  readonly label: string;
  /** What follows the label when it is inserted. */
  readonly suffix: string;
  readonly about?: string;
}

export interface Completion {
  /** How many characters before the cursor a suggestion replaces. */
  readonly replaces: number;
  readonly suggestions: readonly Suggestion[];
}

type Suggest = (match: RegExpExecArray, stages: () => readonly Stage[]) => Suggestion[];

const keys: Suggest = () =>
  Object.values(SETTINGS).map((spec) => ({ label: spec.key, suffix: "=", about: aboutSetting(spec) }));

const values: Suggest = ([, key = ""]) => {
  const name = settingNamed(key);
  if (!name) return [];
  const { kind, byDefault } = SETTINGS[name];
  const turnsOff = key.endsWith("autoBroadcastJoinThreshold") ? "-1" : undefined;
  const labels = kind === FLAG ? ["true", "false"] : [byDefault, turnsOff];
  return labels.flatMap((label) => (label ? [{ label, suffix: "", about: aboutSetting(SETTINGS[name]) }] : []));
};

const stageNames: Suggest = (_, stages) => {
  const names = stages().flatMap(({ id, node, exchange }) => {
    if (id === undefined) return [];
    return node.isNested
      ? exchange?.planId === undefined
        ? []
        : [`${id} [plan_id=${exchange.planId}]`]
      : [String(id)];
  });
  return [...new Set(names)].map((label) => ({ label, suffix: ": " }));
};

const fields: Suggest = ([line]) =>
  Object.entries(STAGE_FIELDS)
    .filter(([name]) => !line.includes(`${name}=`))
    .map(([label, { about }]) => ({ label, suffix: "=", about }));

const forms: Suggest = () =>
  [FORMS.version, FORMS.set, FORMS["what-if"], FORMS.stage, FORMS.source].map(({ opening, about }) => ({
    label: opening,
    suffix: " ",
    about,
  }));

/** Each pattern ends at the cursor, and its last group is the word that is being typed. */
const CONTEXTS: readonly (readonly [RegExp, Suggest])[] = [
  [/^(?:(?:--\s*)?set|--\s*what if)\s+([\w.]*)$/i, keys],
  [/^(?:(?:--\s*)?set|--\s*what if)\s+([\w.]+)\s*=\s*([\w.-]*)$/i, values],
  [/^--\s*stage\s+(\d*)$/i, stageNames],
  [/^--\s*stage\s+\d+[^:]*:(?:.*=\S+)?\s+([a-z]*)$/i, fields],
  [/^(-{0,2}|-- ?[a-z]*)$/i, forms],
];

/** The shuffle stages of the plan that an annotation at `offset` belongs to. */
function stagesNear({ plans, cleaned }: Analysis, offset: number): Stage[] {
  const trees = plans.map(({ plan }) => plan);
  const owner = plans[firstPlanWith(trees, "end", cleaned.fromSource(offset))];
  if (!owner) return [];
  return owner.plan.nodes
    .filter(({ operator }) => operator.kind === "shuffle-stage")
    .map((node) => owner.stages.at(node));
}

/** `typed` is the line up to `offset`. This runs on every keystroke, so it asks for the analysis only when it must. */
export function complete(typed: string, offset: number, analysed: () => Analysis): Completion {
  for (const [pattern, suggest] of CONTEXTS) {
    const match = pattern.exec(typed.trimStart() || typed);
    if (!match) continue;
    return { replaces: match.at(-1)?.length ?? 0, suggestions: suggest(match, () => stagesNear(analysed(), offset)) };
  }
  return { replaces: 0, suggestions: [] };
}
