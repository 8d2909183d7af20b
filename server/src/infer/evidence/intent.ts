// What the user asked of a join, read from the query or the logical plan: hints, names and repartitions.
import { bySide, type BySide, type Side, type UserHint } from "../../../../shared/src/joins";
import type { SparkVersion } from "../../../../shared/src/version";
import { inlineText } from "../../read/plan/details";
import { attributesIn } from "../../read/plan/join-arguments";
import { onlyInputOf, type Plan, type PlanNode } from "../../read/plan/model";
import { NO_STATISTICS, readStatistics, type Statistics } from "../../read/plan/statistics";
import { callsOf, userHintNamed } from "../../read/sql/hint-comments";
import type { Script } from "../../read/sql/model";
import { selectsUnder } from "../../read/sql/side-hints";
import { groupBy } from "../../text/group-by";
import type { CodeMatch } from "./code-match";
import { childOn } from "./inputs";
import { LogicalTree } from "./logical-match";
import { withMergeMatches } from "./merge-match";
import { QueryAsRun, type Proposal } from "./proposals";
import { isExact, queryMatcher, type QueryMatch } from "./query-match";
import { isBarred, type RowChange } from "./row-changes";
import type { Subtrees } from "./subtrees";

export interface Intent {
  /** `assumed`: nothing shows the hints, so we assume none. `doubtful`: there are hints that we could not place. */
  readonly hintsAre: "shown" | "assumed" | "doubtful";
  /** The hints in force on the run that the plan shows. */
  readonly hints: BySide<UserHint | undefined>;
  /** The SQL that came with the plan, whether or not it has this join. */
  readonly script: Script | undefined;
  readonly inQuery: QueryMatch | undefined;
  /** What earlier fixes proposed for this join. */
  readonly proposals: readonly Proposal[];
  /** From an extended plan. */
  readonly aliases: BySide<string | undefined>;
  /** From a cost plan. */
  readonly estimates: BySide<Statistics>;
  /** The join's other appearances, in the logical plans. */
  readonly logicalCounterparts: readonly PlanNode[];
}

/** The user's code for one plan. */
export interface PlanCode {
  readonly script: Script | undefined;
  /** For a script in a program's strings, whose joins were matched with the program's. */
  readonly matches?: ReadonlyMap<PlanNode, QueryMatch>;
  readonly inProgram: ReadonlyMap<PlanNode, CodeMatch>;
}

const NOTHING = bySide(() => undefined);
const NO_INTENT: Intent = {
  hintsAre: "assumed",
  hints: NOTHING,
  script: undefined,
  inQuery: undefined,
  proposals: [],
  aliases: NOTHING,
  estimates: bySide(() => NO_STATISTICS),
  logicalCounterparts: [],
};

export class Intents {
  private readonly matches: ReadonlyMap<PlanNode, QueryMatch>;
  private readonly logical: { readonly analyzed: LogicalTree; readonly optimized: LogicalTree } | undefined;
  private readonly asRun: QueryAsRun | undefined;
  private readonly hasStrategyHints: boolean;
  private readonly proposals: ReadonlyMap<PlanNode | undefined, Proposal[]>;

  constructor(
    private readonly plan: Plan,
    private readonly joins: readonly PlanNode[],
    private readonly subtrees: Subtrees,
    private readonly script: Script | undefined,
    proposals: readonly Proposal[],
    matches: PlanCode["matches"],
    private readonly rowChanges: ReadonlyMap<PlanNode, RowChange>,
  ) {
    this.proposals = groupBy(proposals, ({ join }) => join);
    const scans = script ? plan.nodes.filter(({ operator }) => operator.kind === "scan") : [];
    const written = matches ?? (script ? queryMatcher(script, joins, scans, subtrees)(script.joins) : new Map());
    this.matches = withMergeMatches(written, script, rowChanges, subtrees);
    this.asRun = script && new QueryAsRun(script, proposals, this.matches);
    const isExtended = plan.nodes[0]?.section === "logical";
    this.logical = isExtended
      ? { analyzed: new LogicalTree(plan, "analyzed"), optimized: new LogicalTree(plan, "optimized") }
      : undefined;
    this.hasStrategyHints = this.logical?.optimized.joins.length
      ? this.logical.optimized.joins.some((join) => inlineText(plan, join).includes("Hint=(strategy"))
      : this.asRun?.hadStrategyHints() === true;
  }

  of(join: PlanNode, version: SparkVersion): Intent {
    const intent = this.asWritten(join, version);
    // A join that has a hint of Spark's own takes none of the query's.
    return isBarred(this.rowChanges.get(join)) ? { ...intent, hintsAre: "shown", hints: NOTHING } : intent;
  }

  private asWritten(join: PlanNode, version: SparkVersion): Intent {
    const proposals = this.proposals.get(join) ?? [];
    if (!this.script && !this.logical) return { ...NO_INTENT, proposals };
    const [args, isOnlyJoin] = [this.subtrees.argumentsOf(join), this.joins.length === 1];
    const optimized = this.logical?.optimized.joinOf(args, isOnlyJoin);
    const analyzed = this.logical?.analyzed.joinOf(args, isOnlyJoin);
    const inQuery = this.matches.get(join);
    const isWhollyShown =
      optimized ?? (inQuery && isExact(inQuery)) ?? (this.logical?.optimized.joins.length && !this.hasStrategyHints);
    const written = (side: Side): UserHint | undefined => inQuery && this.asRun?.hintOn(inQuery.join, side, version);
    return {
      hintsAre: isWhollyShown ? "shown" : this.hasStrategyHints && !inQuery ? "doubtful" : "assumed",
      hints: bySide((side) => (optimized ? this.printedHint(optimized, side) : written(side))),
      script: this.script,
      inQuery,
      proposals: (inQuery && this.asRun?.proposalsOn(inQuery.join)) ?? proposals,
      aliases: bySide((side) => analyzed && this.aliasOn(analyzed, side)),
      estimates: bySide((side) => this.estimateOf(optimized && childOn(optimized, side))),
      logicalCounterparts: [optimized ?? [], analyzed ?? []].flat(),
    };
  }

  /** The counts of the user's `repartition(n, …)` calls on one side that name its key. */
  repartitionCounts({ inQuery }: Intent, side: Side, attribute: string, column: string): number[] {
    const printed = this.logical?.optimized.repartitions.map((node) => inlineText(this.plan, node));
    const selects = inQuery ? selectsUnder(inQuery.join[side]) : (this.script?.selects ?? []);
    const counts = printed?.length
      ? printed.filter((text) => attributesIn(text).includes(attribute)).map((text) => /\], (\d+)/.exec(text)?.[1])
      : selects
          .flatMap(callsOf)
          .filter(
            ({ name, parameters }) =>
              name === "REPARTITION" && parameters.some(({ parts }) => parts.at(-1) === column.toLowerCase()),
          )
          .map(({ parameters }) => parameters[0]?.parts[0]);
    return counts.map(Number).filter(Number.isFinite);
  }

  private printedHint(join: PlanNode, side: Side): UserHint | undefined {
    const strategy = new RegExp(`${side}Hint=\\((?:strategy=)?(\\w+)`).exec(inlineText(this.plan, join))?.[1];
    return strategy === undefined ? undefined : userHintNamed(strategy);
  }

  private estimateOf(node: PlanNode | undefined): Statistics {
    return (node && readStatistics(inlineText(this.plan, node))) ?? NO_STATISTICS;
  }

  private aliasOn(join: PlanNode, side: Side): string | undefined {
    // The optimizer may reorder a list of tables, and a hint would stop it.
    const inList = [join.parent, ...join.children].some((node) => node?.operator.kind === "logical-join");
    if (inList && !inlineText(this.plan, join).includes("#")) return undefined;
    let node = childOn(join, side);
    while (node?.name === "ResolvedHint") node = onlyInputOf(node);
    const name = node?.operator.kind === "alias" ? inlineText(this.plan, node).trim() : "";
    const last = name.endsWith("`")
      ? /`((?:[^`]|``)+)`$/.exec(name.slice(-300))?.[1]?.replaceAll("``", "`")
      : name.slice(name.lastIndexOf(".") + 1);
    return last && !last.startsWith("__auto_generated") ? last : undefined;
  }
}
