// Which plan each annotation belongs to.
import type { SettingName } from "../../../../shared/src/settings";
import type { SparkVersion } from "../../../../shared/src/version";
import { checkCount, MAX_ANNOTATIONS } from "../limits";
import type { ParsedText, Plan } from "../plan/model";
import { lastAtOrBefore, type Span } from "../../text/span";
import type { Mistake } from "./mistakes";
import type { ProposalLine } from "./proposal-line";
import type { StageLine } from "./stage-line";
import { readAnnotation, type Assignment } from "./syntax";

export type Located<T> = T & { readonly span: Span };

export interface PlanAnnotations {
  readonly plan: Plan;
  release: { readonly version: SparkVersion; readonly vendor: string | undefined } | undefined;
  settings: Partial<Record<SettingName, Located<Assignment>>>;
  /** The last line for each setting. */
  whatIf: Located<Assignment>[];
  readonly stages: Located<StageLine>[];
  readonly proposals: Located<ProposalLine>[];
}

export type Problem = Located<{ readonly mistake: Mistake }>;

/** The index of the `nth` plan whose `edge` comes after an offset, else of the last plan. */
export function firstPlanWith(plans: readonly Plan[], edge: keyof Span, after: number, nth = 1): number {
  return Math.min(plans.length - 1, lastAtOrBefore(plans, (plan) => plan[edge], after) + nth);
}

export function assignAnnotations(
  text: string,
  { plans, remarks }: ParsedText,
): { owned: PlanAnnotations[]; problems: Problem[] } {
  const owned = plans.map((plan): PlanAnnotations => ({
    plan,
    release: undefined,
    settings: {},
    whatIf: [],
    stages: [],
    proposals: [],
  }));
  const problems: Problem[] = [];

  let count = 0;
  for (const span of remarks) {
    const annotation = readAnnotation(text.slice(span.start, span.end));
    if (!annotation) continue;
    checkCount(++count, MAX_ANNOTATIONS, "annotations");
    const holdsBelow = annotation.kind === "version" || annotation.kind === "set";
    const nth = annotation.kind === "proposed" ? annotation.place?.plan : 1;
    const owner = owned[firstPlanWith(plans, holdsBelow ? "start" : "end", span.start, nth)];
    if (annotation.kind === "mistake") problems.push({ span, mistake: annotation });
    else if (!owner) continue;
    else if (annotation.kind === "version") owner.release = annotation;
    else if (annotation.kind === "set") owner.settings[annotation.name] = { ...annotation, span };
    else if (annotation.kind === "stage") owner.stages.push({ ...annotation, span });
    else if (annotation.kind === "proposed") owner.proposals.push({ ...annotation, span });
    else owner.whatIf = [...owner.whatIf.filter(({ name }) => name !== annotation.name), { ...annotation, span }];
  }

  owned.forEach((own, index) => {
    const above = owned[index - 1];
    own.release ??= above?.release;
    own.settings = { ...above?.settings, ...own.settings };
  });
  return { owned, problems };
}
