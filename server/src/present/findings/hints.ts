import type { JoinType, Side } from "../../../../shared/src/joins";
import type { IgnoredHintFinding, WhyIgnored } from "../../advise/ignored-hints";
import type { UnresolvedHintFinding } from "../../advise/unresolved-hints";
import { code } from "../../text/quote";
import { sideName, TYPE_NAMES } from "../words/names";
import type { Wording } from "./wording";

function whyText(why: WhyIgnored, side: Side, type: JoinType): string {
  const sideOfJoin = `the ${side} side of a ${TYPE_NAMES[type]} join`;
  return {
    "null-aware": "a one-column `NOT IN` is always a broadcast of its subquery",
    "not-inner": "only an inner join can be a cartesian product",
    "no-equality": "the join has no equality",
    single: "a scalar subquery's join cannot be sort-merge",
    collated: "its collated keys cannot be hashed",
    unsendable: `${sideOfJoin} cannot be broadcast`,
    unhashable: `${sideOfJoin} cannot be hashed${type.endsWith("Outer") ? " on this version" : ""}`,
  }[why];
}

const BARRIERS = {
  CTE: "a hint inside a CTE does not reach a join outside it",
  subquery: "before Spark 3.4 a hint inside `EXISTS` or `IN` does not reach the join that it becomes",
};

export const IGNORED_HINTS: Wording<IgnoredHintFinding> = {
  "hint-wrong-side": ({ hint, side, type, why }, join) =>
    `Spark ignored the ${hint} hint on ${sideName(join, side)}: ${whyText(why, side, type)}. Remove it.`,

  "hint-out-of-reach": ({ hint, side, barrier }, join) =>
    `Spark ignored the ${hint} hint on ${sideName(join, side)}: ${BARRIERS[barrier]}.`,
};

const ignores = ({ isInSource }: UnresolvedHintFinding, written: string): string =>
  `${isInSource ? "In the source file: " : ""}Spark ignores ${code(written)}`;

export const UNRESOLVED_HINTS: Wording<UnresolvedHintFinding, void> = {
  "hint-internal": (finding) =>
    `${ignores(finding, finding.hint)}: only Spark itself can add that hint. Write ${code(finding.instead)}.`,

  "hint-hidden-by-alias": (finding) =>
    `${ignores(finding, `${finding.hint}(${finding.table})`)}: an aliased relation answers only to its alias. Write ${code(`${finding.hint}(${finding.alias})`)}.`,

  "hint-unknown-relation": (finding) =>
    `${ignores(finding, `${finding.hint}(${finding.name})`)}: the \`FROM\` of this \`SELECT\` has no relation of that name, and a hint does not reach into a subquery.`,
};
