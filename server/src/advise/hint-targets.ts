// The name by which a hint can reach one side of a join, and the hints that stand in its way.
import { opposite, SIDES, type Side, type UserHint } from "../../../shared/src/joins";
import type { JoinEvidence } from "../infer/evidence/joins";
import { isWrittenAs } from "../infer/evidence/proposals";
import { hintSiteFor, hintsReaching, type HintSite, type RisingHint } from "../read/sql/side-hints";
import { printable } from "../text/quote";
import { targetInProgram } from "./call-targets";
import { outranks, type Obstacle, type Target } from "./remedy";

const LONGEST_NAME = 200;

const nameless = (obstacle: Obstacle): Target => ({ kind: "nameless", obstacle });

/** No quoting keeps a star and a slash from ending the comment that holds the hint. */
const fitsInComment = (name: string): boolean =>
  name.length <= LONGEST_NAME && name === printable(name) && !/\*\/|\/\*|\$\{/.test(name);

const asIdentifier = (name: string): string =>
  /^[A-Za-z_]\w*$/.test(name) ? name : `\`${name.replaceAll("`", "``")}\``;

export function siteOn({ intent: { script, inQuery } }: JoinEvidence, side: Side): HintSite | undefined {
  return script && inQuery && hintSiteFor(script, inQuery.join[side]);
}

function findTarget(join: JoinEvidence, side: Side): Target {
  const { script, inQuery, aliases } = join.intent;
  const site = siteOn(join, side);
  if (site) return { kind: "query", name: site.name };
  if (script) return nameless(inQuery ? "no-alias" : "no-match");
  const alias = aliases[side];
  if (alias && alias !== aliases[opposite(side)]) return { kind: "alias", name: asIdentifier(alias) };
  const { sources } = join[side];
  const [source] = sources;
  if (!source?.isTable || sources.length > 1) return nameless("no-name");
  const isShared = join[opposite(side)].sources.some((other) => other?.name === source.name);
  return isShared ? nameless("same-table") : { kind: "table", name: asIdentifier(source.name) };
}

export function targetOf(join: JoinEvidence, hint: UserHint, side: Side): Target {
  const target = targetInProgram(join, hint, side) ?? findTarget(join, side);
  if (target.kind === "nameless" || target.kind === "call") return target;
  if (!fitsInComment(target.name)) return nameless("unwritable-name");
  return hintsInTheWay(join, hint, side).some(({ isShared }) => isShared) ? nameless("hint-in-cte") : target;
}

export interface HintInTheWay extends RisingHint {
  readonly side: Side;
  /** An earlier fix wrote it, so the run never had it. */
  readonly isProposed: boolean;
}

/** The hints that must leave the query for `hint` on `side` to decide. */
export function hintsInTheWay(join: JoinEvidence, hint: UserHint, side: Side): HintInTheWay[] {
  const { script, inQuery, proposals } = join.intent;
  if (!script || !inQuery) return [];
  const site = siteOn(join, side);
  return SIDES.flatMap((each) =>
    hintsReaching(inQuery.join, each, join.environment.version).flatMap((found): HintInTheWay[] => {
      const isProposed = proposals.some(({ added }) => isWrittenAs(script.text, found, added));
      // On its own side the new hint beats any that stands further in.
      const isInTheWay =
        each === side
          ? site?.select.comments.includes(found.call.comment) || (!found.isShared && !found.parameter)
          : outranks(found.hint, hint);
      return isProposed || isInTheWay ? [{ ...found, side: each, isProposed }] : [];
    }),
  );
}
