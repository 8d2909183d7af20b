// Hints that the user wrote and Spark passed over.
import { canBroadcast, canHash, isInnerLike, opposite, SIDES, type Side } from "../../../shared/src/joins";
import type { PlanEvidence } from "../infer/evidence/joins";
import { offer } from "../edit/offers";
import { inlineText } from "../read/plan/details";
import { inputsOf, type Plan, type PlanNode } from "../read/plan/model";
import { answersTo, callsOf, endsWithParts, userHintNamed } from "../read/sql/hint-comments";
import type { Script } from "../read/sql/model";
import { hintsOn } from "../read/sql/side-hints";
import { code } from "../text/quote";
import type { Span } from "../text/span";
import type { Join } from "../infer/verdict/model";
import { sideName, TYPE_NAMES } from "../present/words/names";
import type { Detector, Finding } from "./model";

const INTERNAL: Readonly<Record<string, string>> = {
  NO_BROADCAST_HASH: "MERGE",
  PREFER_SHUFFLE_HASH: "SHUFFLE_HASH",
  NO_BROADCAST_AND_REPLICATION: "MERGE",
};

function whyIgnored(join: Join, side: Side): string | undefined {
  const { type, keys, environment } = join;
  const hint = join[side].userHint;
  if (!hint || !type) return undefined;
  const sideOfJoin = `the ${side} side of a ${TYPE_NAMES[type]} join`;
  if (keys === "null-aware")
    return hint === "BROADCAST" && side === "right"
      ? undefined
      : "a one-column `NOT IN` is always a broadcast of its subquery";
  if (hint === "SHUFFLE_REPLICATE_NL")
    return isInnerLike(type) ? undefined : "only an inner join can be a cartesian product";
  if (keys === "none") return hint === "BROADCAST" ? undefined : "the join has no equality";
  if (hint === "MERGE") return type === "LeftSingle" ? "a scalar subquery's join cannot be sort-merge" : undefined;
  if (keys === "unhashable") return "its collated keys cannot be hashed";
  if (hint === "BROADCAST") return canBroadcast(type, side) ? undefined : `${sideOfJoin} cannot be broadcast`;
  return canHash({ type, keys, version: environment.version }, side)
    ? undefined
    : `${sideOfJoin} cannot be hashed${type.endsWith("Outer") ? " on this version" : ""}`;
}

export const wrongSide: Detector = (join) => {
  const side = SIDES.find((each) => whyIgnored(join, each));
  const hint = side && join[side].userHint;
  if (!side || !hint || join.environment.engine) return undefined;
  return {
    code: "hint-wrong-side",
    severity: "warning",
    text: `Spark ignored the ${hint} hint on ${sideName(join, side)}: ${whyIgnored(join, side)}. Remove it.`,
    offer: join.choice.buildSide ? undefined : (offer(join, "SHUFFLE_HASH", side) ?? offer(join, hint, opposite(side))),
  };
};

export const outOfReach: Detector = (join) => {
  const written = join.intent.inQuery?.join;
  for (const side of written ? SIDES : []) {
    const lost =
      written && !join[side].userHint
        ? hintsOn(written, side, join.environment.version).find(({ barrier }) => barrier)
        : undefined;
    if (!lost) continue;
    const why =
      lost.barrier === "CTE"
        ? "a hint inside a CTE does not reach a join outside it"
        : "before Spark 3.4 a hint inside `EXISTS` or `IN` does not reach the join that it becomes";
    const text = `Spark ignored the ${lost.hint} hint on ${sideName(join, side)}: ${why}.`;
    return { code: "hint-out-of-reach", severity: "warning", text, offer: offer(join, lost.hint, side) };
  }
  return undefined;
};

const ignored = (finding: Pick<Finding, "code" | "span">, written: string, why: string): Finding => ({
  ...finding,
  severity: "warning",
  text: `Spark ignores ${code(written)}: ${why}.`,
});

const internalHint = (span: Span, name: string): Finding =>
  ignored(
    { code: "hint-internal", span },
    name,
    `only Spark itself can add that hint. Write ${code(INTERNAL[name] ?? "MERGE")}`,
  );

const hiddenByAlias = (span: Span, name: string, table: string, alias: string): Finding =>
  ignored(
    { code: "hint-hidden-by-alias", span },
    `${name}(${table})`,
    `an aliased relation answers only to its alias. Write ${code(`${name}(${alias})`)}`,
  );

function inQuery({ text, selects }: Script): Finding[] {
  const written = ({ start, end }: Span): string => text.slice(start, end);
  return selects.flatMap((select) =>
    callsOf(select).flatMap((call): Finding[] => {
      if (Object.hasOwn(INTERNAL, call.name)) return [internalHint(call, call.name)];
      if (!userHintNamed(call.name)) return [];
      const unanswered = call.parameters.filter(
        ({ parts }) => !parts.includes(undefined) && !select.relations.some((relation) => answersTo(relation, parts)),
      );
      return unanswered.flatMap((parameter): Finding[] => {
        const alias = select.relations.find(
          ({ table, tableName }) => endsWithParts(table, parameter.parts) || tableName === parameter.parts.join("."),
        )?.alias;
        if (alias) return [hiddenByAlias(parameter, call.name, written(parameter), written(alias))];
        const mayBeTemplate = select.relations.some(({ alias, table }) => (alias ?? table)?.parts.includes(undefined));
        const why =
          "the `FROM` of this `SELECT` has no relation of that name, and a hint does not reach into a subquery";
        return mayBeTemplate
          ? []
          : [ignored({ code: "hint-unknown-relation", span: parameter }, `${call.name}(${written(parameter)})`, why)];
      });
    }),
  );
}

/** Hints can nest thousands deep, and each would walk all that is below it. */
const MOST_NODES_BELOW_A_HINT = 300;

/** The relations that a hint in the parsed plan can see, as the name they answer to and their table. */
function relationsBelow(plan: Plan, hint: PlanNode): { name: string; table: string | undefined }[] {
  const lastWord = (node: PlanNode): string =>
    /([^\s.,`[]+)`?$/.exec(inlineText(plan, node).slice(0, 500).split("]", 1)[0] ?? "")?.[1] ?? "";
  const found = [];
  const pending = [...inputsOf(hint)];
  for (let node, seen = 0; (node = pending.pop()); seen++) {
    if (seen > MOST_NODES_BELOW_A_HINT) return [];
    const [child] = node.children;
    if (node.operator.kind === "alias")
      found.push({ name: lastWord(node), table: child?.name === "UnresolvedRelation" ? lastWord(child) : undefined });
    else if (node.name === "UnresolvedRelation") found.push({ name: lastWord(node), table: undefined });
    else for (const input of inputsOf(node)) pending.push(input);
  }
  return found;
}

function inParsedPlan(plan: Plan): Finding[] {
  const same = (a: string | undefined, b: string): boolean => a?.toLowerCase() === b.toLowerCase();
  return plan.nodes.flatMap((node): Finding[] => {
    if (node.name !== "UnresolvedHint") return [];
    const [, word = "", list = ""] = /^ (\w+)(?:, \[(.*)\])?/.exec(inlineText(plan, node).slice(0, 2000)) ?? [];
    const name = word.toUpperCase();
    if (Object.hasOwn(INTERNAL, name)) return [internalHint(node, name)];
    const relations = userHintNamed(name) ? relationsBelow(plan, node) : [];
    return (list.match(/\w+(?=,|$)/g) ?? []).flatMap((table) => {
      const hidden = relations.some((relation) => same(relation.name, table))
        ? undefined
        : relations.find((relation) => same(relation.table, table));
      return hidden ? [hiddenByAlias(node, name, table, hidden.name)] : [];
    });
  });
}

/** A finding in the neighbouring file is shown on the plan's first join. */
export function unresolvedHints({ script, plan, joins }: PlanEvidence): Finding[] {
  if (!script) return plan.nodes[0]?.tree.role === "parsed" ? inParsedPlan(plan) : [];
  const found = inQuery(script);
  return script.isNeighbour
    ? found.map((finding) => ({
        ...finding,
        span: joins[0]?.node ?? plan.nodes[0],
        text: `In the \`.sql\` file: ${finding.text}`,
      }))
    : found;
}
