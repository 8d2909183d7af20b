// A `-- proposed:` line records what a fix changed after the run. The verdicts are on the query as it ran.
import type { Side, UserHint } from "../../../../shared/src/joins";
import type { SparkVersion } from "../../../../shared/src/version";
import type { Located, PlanAnnotations } from "../../read/annotations/ownership";
import type { NamedHint, ProposalLine } from "../../read/annotations/proposal-line";
import type { PlanNode } from "../../read/plan/model";
import { callsOf, userHintNamed } from "../../read/sql/hint-comments";
import type { Script, SqlJoin } from "../../read/sql/model";
import { hintsReaching, type WrittenHint } from "../../read/sql/side-hints";
import { groupBy } from "../../text/group-by";
import { lastAtOrBefore } from "../../text/span";
import type { QueryMatch } from "./query-match";

export interface Proposal extends Located<ProposalLine> {
  /** Undefined for a line that stands above no join. */
  readonly join: PlanNode | undefined;
}

export function readProposals({ plan, proposals }: PlanAnnotations, joins: readonly PlanNode[]): Proposal[] {
  return proposals.map((line) => {
    const below = plan.nodes[lastAtOrBefore(plan.nodes, (node) => node.start, line.span.start) + 1];
    return {
      ...line,
      join: line.place ? joins[line.place.join - 1] : below?.operator.kind === "join" ? below : undefined,
    };
  });
}

export function isWrittenAs(text: string, { hint, parameter }: WrittenHint, named: NamedHint | undefined): boolean {
  const name = parameter ? text.slice(parameter.start, parameter.end) : "";
  return named?.hint === hint && name.toLowerCase() === named.name.toLowerCase();
}

export class QueryAsRun {
  private readonly byJoin: ReadonlyMap<SqlJoin | undefined, Proposal[]>;

  constructor(
    private readonly script: Script,
    private readonly proposals: readonly Proposal[],
    matches: ReadonlyMap<PlanNode, QueryMatch>,
  ) {
    this.byJoin = groupBy(proposals, ({ join }) => join && matches.get(join)?.join);
  }

  /** Two joins of the plan that are one in the query share their proposals. */
  proposalsOn(join: SqlJoin): readonly Proposal[] {
    return this.byJoin.get(join) ?? [];
  }

  hintOn(join: SqlJoin, side: Side, version: SparkVersion): UserHint | undefined {
    const own = this.proposalsOn(join);
    const applying = [...own, ...(this.byJoin.get(undefined) ?? [])];
    const replaced = own.flatMap((proposal) => proposal.replaced).find((old) => old.side === side);
    const isProposed = (written: WrittenHint): boolean =>
      applying.some(({ added }) => isWrittenAs(this.script.text, written, added));
    return replaced?.hint ?? hintsReaching(join, side, version).find((written) => !isProposed(written))?.hint;
  }

  hadStrategyHints(): boolean {
    const written = this.script.selects.flatMap(callsOf).flatMap((call) => {
      const hint = userHintNamed(call.name);
      return hint
        ? (call.parameters.length ? call.parameters : [undefined]).map((parameter) => ({ hint, call, parameter }))
        : [];
    });
    const isProposed = (hint: WrittenHint): boolean =>
      this.proposals.some(({ added }) => isWrittenAs(this.script.text, hint, added));
    return this.proposals.some(({ replaced }) => replaced.length > 0) || !written.every(isProposed);
  }
}
