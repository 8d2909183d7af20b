// The builder of the report.
import { sameChoice, SIDES, type Choice, type Side } from "../../../shared/src/joins";
import { findingsOnJoin, findingsOnPlan } from "../advise/collect";
import { hintsFor } from "../advise/hint-remedies";
import { openConditionsOn } from "../advise/open-conditions";
import { standingsOf, type Standing } from "../advise/ranking";
import { isSetting, type Remedy } from "../advise/remedy";
import { emptySideFor } from "../infer/emptiness";
import type { PlanEvidence } from "../infer/evidence/joins";
import { sizeOf, weigh } from "../infer/sizes";
import { assumptionsOf } from "../infer/verdict/assumptions";
import { judgeJoins } from "../infer/verdict/judge";
import { firstToFinish } from "../infer/verdict/latitude";
import { addsHint, type JudgedJoin } from "../infer/verdict/model";
import { otherOutcomes } from "../infer/verdict/predict";
import { whatIfOf } from "../infer/verdict/what-if";
import { attributesIn, columnName } from "../read/plan/join-arguments";
import type { JoinReport, PlanReport, SideReport } from "./model";
import { reportOperators } from "./operators";
import type { Placing } from "./placing";
import { reportStage, tablesIn } from "./stages";

/** A longer list of keys is cut: only the first few are ever shown. */
const LONGEST_KEY_LIST = 2000;

function reportSide(join: JudgedJoin, side: Side, placing: Placing): SideReport {
  const { kind, sources, stage, broadcast, isHidden, userHint } = join[side];
  return {
    input: kind,
    tables: tablesIn(sources),
    size: sizeOf(join[side]),
    weighing: weigh(join, side),
    stage: stage && reportStage(stage, join.environment.settings, placing),
    broadcast: broadcast?.node.index,
    isHiddenFromRule: isHidden === true,
    userHint,
    demotedBy: emptySideFor(join, side),
    openConditions: openConditionsOn(join, side),
  };
}

/** Some plans print no build side for the Initial Plan. */
const isChanged = (initial: Choice, final: Choice): boolean =>
  initial.buildSide === null ? initial.strategy !== final.strategy : !sameChoice(initial, final);

/** Every hint that works, then each setting that a finding names, once. */
function remediesFor(join: JudgedJoin, findings: JoinReport["findings"]): Remedy[] {
  const settings = new Map<string, Remedy>();
  for (const { remedies = [] } of findings)
    for (const setting of remedies.filter(isSetting)) settings.set(setting.name, setting);
  return [...hintsFor(join), ...settings.values()];
}

type Position = Pick<JoinReport, "plan" | "index"> & Standing;

function reportJoin(
  join: JudgedJoin,
  findings: JoinReport["findings"],
  position: Position,
  placing: Placing,
): JoinReport {
  const { node, args, choice, initial, environment, intent, verdict } = join;
  return {
    plan: position.plan,
    index: position.index,
    rank: position.rank,
    isNotable: position.isNotable,
    operator: node.index,
    name: node.name,
    at: placing.place(node),
    type: join.type,
    keyKind: join.keys,
    keys: [...new Set(attributesIn(args.leftKeys.slice(0, LONGEST_KEY_LIST)).map(columnName))],
    choice,
    phase: join.phase,
    initial: initial && {
      at: placing.place(initial.node),
      choice: initial.choice,
      isChanged: isChanged(initial.choice, choice),
    },
    left: reportSide(join, "left", placing),
    right: reportSide(join, "right", placing),
    settings: environment.settings,
    engine: environment.engine,
    hasQuery: intent.script !== undefined,
    areHintsShown: intent.hintsAre === "shown",
    verdict,
    assumptions: assumptionsOf(join),
    firstToFinish: firstToFinish(join),
    otherOutcomes: otherOutcomes(join),
    whatIf: whatIfOf(join),
    findings,
    severity: findings[0].severity ?? (SIDES.some((side) => addsHint(verdict[side])) ? "information" : "hint"),
    remedies: remediesFor(join, findings),
  };
}

export function reportPlan(evidence: PlanEvidence, plan: number, placing: Placing): PlanReport {
  const advised = judgeJoins(evidence.joins).map((join) => {
    const [main, ...others] = findingsOnJoin(join);
    const findings: JoinReport["findings"] = [
      placing.report(main, join.node),
      ...others.map((finding) => placing.report(finding, join.node)),
    ];
    return { join, findings };
  });
  const standings = standingsOf(advised);
  return {
    at: placing.place(evidence.plan),
    operators: reportOperators(evidence, placing),
    joins: advised.map(({ join, findings }, index) =>
      reportJoin(join, findings, { plan, index, ...(standings[index] as Standing) }, placing),
    ),
    findings: findingsOnPlan(evidence).map((finding) => placing.report(finding)),
  };
}
