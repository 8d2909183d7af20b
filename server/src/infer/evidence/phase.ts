import { isAdaptive } from "../../../../shared/src/settings";
import { argumentsOf } from "../../read/plan/details";
import type { Plan, PlanNode, Tree } from "../../read/plan/model";
import { isStage } from "../../read/plan/operators";
import type { Environment } from "./environment";

/**
 * - `settled`: AQE has had its say on this join.
 * - `running`: stages have started, and it can still change.
 * - `unrun`: AQE will plan it again once it runs.
 * - `static`: AQE is off for it.
 */
export type Phase = "settled" | "running" | "unrun" | "static";

export function phasesIn(plan: Plan, { stated, version }: Environment): (join: PlanNode) => Phase {
  // A nested tree without an `AdaptiveSparkPlan` of its own runs without AQE.
  const started = new Set<PlanNode | Tree>();
  for (const node of plan.nodes) if (isStage(node.operator)) started.add(node.adaptive ?? node.tree);
  const isOff = !isAdaptive(stated, version);

  return ({ adaptive, tree, section, isCompiled, isNested }) => {
    if (section === "final") return adaptive || !isNested ? "settled" : "static";
    if (adaptive && argumentsOf(plan, adaptive).startsWith("isFinalPlan=true")) return "settled";
    if (started.has(adaptive ?? tree)) return isCompiled ? "settled" : "running";
    if (adaptive) return "unrun";
    const showsItsTop = tree.isWhole && !tree.shapeLost && !plan.nodes[0]?.isLast;
    return showsItsTop || isCompiled || isOff ? "static" : "unrun";
  };
}
