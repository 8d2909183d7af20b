// Which stage feeds a side of a join. The nearest stage below is often the wrong answer.
import type { Side } from "../../../../shared/src/joins";
import { argumentsOf } from "../../read/plan/details";
import { readExchange } from "../../read/plan/exchange";
import { inputsOf, onlyInputOf, type Plan, type PlanNode } from "../../read/plan/model";
import { isBounded, NO_STATISTICS, UNBOUNDED, type Statistics } from "../../read/plan/statistics";
import { printedStatistics, type Stage, type Stages } from "./stages";

/**
 * - `stage`: a shuffle stage feeds it directly.
 * - `exchange`: a shuffle that has not run, or that runs without AQE.
 * - `sized`: no stage of its own, but judged by one: a bare aggregate, or a cached table.
 * - `derived`: no stage of its own; Spark estimates its size.
 * - `unmatched`: the text does not show what feeds it.
 */
export type InputKind = "stage" | "exchange" | "sized" | "derived" | "unmatched";

export interface Input {
  readonly kind: InputKind;
  /** The join's child on this side. */
  readonly top: PlanNode | undefined;
  /** For `stage` and `exchange`. */
  readonly stage: Stage | undefined;
  /** The measured size that the threshold is compared with. */
  readonly size: Pick<Statistics, "bytes" | "rows">;
  /** Set where the side is broadcast. The statistics are those of the hash table, not of its input. */
  readonly broadcast: { readonly node: PlanNode; readonly statistics: Statistics } | undefined;
  /** It is broadcast from executor to executor, past the driver. */
  readonly skipsDriver: boolean;
}

export function childOn(join: PlanNode, side: Side): PlanNode | undefined {
  const inputs = join.tree.shapeLost ? [] : inputsOf(join);
  return inputs.length > 2 ? undefined : inputs.find((input) => input.isLast === (side === "right"));
}

function belowAdapters(from: PlanNode | undefined): PlanNode | undefined {
  let node = from;
  while (node?.operator.kind === "adapter" || node?.operator.kind === "shuffle-read") node = onlyInputOf(node);
  return node;
}

export function isReadLocally(plan: Plan, { stage }: Input): boolean {
  const reader = stage?.node.parent;
  return reader?.operator.kind === "shuffle-read" && argumentsOf(plan, reader).startsWith("local");
}

/** For each node, the size of the largest of the measured shuffles nearest below it. */
export function largestInputsIn({ nodes }: Plan, stages: Stages): Map<PlanNode, number> {
  const largest = new Map<PlanNode, number>();
  for (const node of nodes.toReversed()) {
    const bytes = node.operator.kind === "shuffle-stage" ? stages.at(node).bytes : UNBOUNDED;
    if (isBounded(bytes)) largest.set(node, bytes.max);
    const own = largest.get(node);
    if (own !== undefined && node.parent && node.edge === "input")
      largest.set(node.parent, Math.max(own, largest.get(node.parent) ?? 0));
  }
  return largest;
}

export function readInput(plan: Plan, stages: Stages, top: PlanNode | undefined): Input {
  let broadcast: Input["broadcast"];
  let skipsDriver = false;
  const input = (kind: InputKind, stage?: Stage, size = stage ?? (NO_STATISTICS as Input["size"])): Input => ({
    kind,
    top,
    stage,
    size,
    broadcast,
    skipsDriver,
  });

  for (let node = belowAdapters(top); node; node = belowAdapters(onlyInputOf(node))) {
    const { kind } = node.operator;
    if (kind === "broadcast-stage" || kind === "broadcast-exchange") {
      broadcast ??= { node, statistics: kind === "broadcast-stage" ? printedStatistics(plan, node) : NO_STATISTICS };
    } else if (kind === "shuffle-stage" || kind === "exchange") {
      const stage = stages.at(node);
      const isPartOfBroadcast =
        stage.exchange?.isBroadcast || (kind === "exchange" && broadcast && node.parent?.operator.kind === "exchange");
      if (!isPartOfBroadcast) return input(kind === "exchange" ? "exchange" : "stage", stage);
      broadcast ??= { node, statistics: printedStatistics(plan, node) };
      skipsDriver ||= stage.exchange?.partitioning.includes("EXECUTOR_BROADCAST") === true;
    } else if (kind === "reused-exchange") {
      if (!broadcast && !readExchange(plan, node).isBroadcast) return input("exchange", stages.at(node));
      broadcast ??= { node, statistics: NO_STATISTICS };
      return input("derived");
    } else if (kind === "cache-stage") {
      return input("sized", undefined, printedStatistics(plan, node));
    } else {
      const below = belowAdapters(onlyInputOf(node));
      if (node.name === "") break;
      if (below?.operator.kind !== "shuffle-stage") return input("derived");
      // An engine may put operators of its own between a join and its stage.
      if (kind === "unknown" || (node.operator.engine && node.name.includes("Project"))) break;
      const stage = stages.at(below);
      return kind === "aggregate" && stage.partitions !== 1 ? input("sized", undefined, stage) : input("derived");
    }
  }
  return input("unmatched");
}
