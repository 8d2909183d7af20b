// The name by which a hint can reach one side of a join, and the hints that stand in its way.
import { opposite, SIDES, type Side, type UserHint } from "../../../shared/src/joins";
import { isWrittenAs, type Proposal } from "../infer/evidence/proposals";
import type { PlanNode } from "../read/plan/model";
import type { SqlJoin } from "../read/sql/model";
import { hintSiteFor, hintsReaching, type HintSite, type RisingHint } from "../read/sql/side-hints";
import { printable } from "../text/quote";
import { lastAtOrBefore } from "../text/span";
import type { Join } from "../infer/verdict/model";

export type Target =
  | ({ readonly kind: "query" } & HintSite)
  /** `table`: the scan's name, which an alias in the unseen query would hide. */
  | { readonly kind: "alias" | "table"; readonly name: string }
  | { readonly kind: "nameless"; readonly reason: string };

const nameless = (reason: string): Target => ({ kind: "nameless", reason });

/** No quoting keeps a star and a slash from ending the comment that holds the hint. */
const fitsInComment = (name: string): boolean =>
  name.length <= 200 && name === printable(name) && !/\*\/|\/\*|\$\{/.test(name);

const asIdentifier = (name: string): string =>
  /^[A-Za-z_]\w*$/.test(name) ? name : `\`${name.replaceAll("`", "``")}\``;

function findTarget(join: Join, side: Side): Target {
  const { script } = join.owner;
  const { inQuery, aliases } = join.intent;
  if (script && inQuery) {
    const site = hintSiteFor(script, inQuery.join[side]);
    return site
      ? { kind: "query", ...site }
      : nameless("it has no name of its own in the query; wrap it in a subquery with an alias");
  }
  if (script) return nameless("no single join of the query matches this one");
  const alias = aliases[side];
  if (alias && alias !== aliases[opposite(side)]) return { kind: "alias", name: asIdentifier(alias) };
  const [source, ...more] = join[side].sources;
  if (!source?.isTable || more.length) return nameless("the plan shows no name for it");
  const isShared = join[opposite(side)].sources.some((other) => other?.name === source.name);
  return isShared
    ? nameless("both sides read this table, and the plan shows no aliases")
    : { kind: "table", name: asIdentifier(source.name) };
}

export function targetOn(join: Join, side: Side): Target {
  const target = findTarget(join, side);
  return target.kind === "nameless" || fitsInComment(target.name)
    ? target
    : nameless("its name cannot stand in a SQL comment");
}

const RANKS: readonly UserHint[] = ["BROADCAST", "MERGE", "SHUFFLE_HASH", "SHUFFLE_REPLICATE_NL"];

/** An equal hint on the other side counts too: Spark would then build the smaller. */
export const outranks = (other: UserHint, hint: UserHint): boolean => RANKS.indexOf(other) <= RANKS.indexOf(hint);

/** Two joins of the plan that are one in the query share their proposals. */
export function proposalsFor({ node, intent: { inQuery }, owner }: Join): Proposal[] {
  const writtenAs = (other: PlanNode): SqlJoin | undefined =>
    owner.joins[lastAtOrBefore(owner.joins, (each) => each.node.index, other.index)]?.intent.inQuery?.join;
  return owner.proposals.filter(({ join }) => join && (join === node || (inQuery && writtenAs(join) === inQuery.join)));
}

export interface Rival extends RisingHint {
  readonly side: Side;
  /** An earlier fix wrote it, so the run never had it. */
  readonly isProposed: boolean;
}

/** The hints that must leave the query for `hint` on `side` to decide. */
export function rivalsOf(join: Join, hint: UserHint, side: Side): Rival[] {
  const { intent, owner, environment } = join;
  const { script } = owner;
  const written = intent.inQuery?.join;
  if (!script || !written) return [];
  const site = hintSiteFor(script, written[side]);
  const own = proposalsFor(join);
  return SIDES.flatMap((each) =>
    hintsReaching(written, each, environment.version).flatMap((found): Rival[] => {
      const isProposed = own.some(({ added }) => isWrittenAs(script.text, found, added));
      // On its own side the new hint beats any that stands further in.
      const isInTheWay =
        each === side
          ? site?.select.comments.includes(found.call.comment) || (!found.isShared && !found.parameter)
          : outranks(found.hint, hint);
      return isProposed || isInTheWay ? [{ ...found, side: each, isProposed }] : [];
    }),
  );
}
