// Hints that reach no join at all.
import type { UserHint } from "../../../shared/src/joins";
import type { PlanEvidence } from "../infer/evidence/joins";
import { inlineText } from "../read/plan/details";
import { inputsOf, type Plan, type PlanNode } from "../read/plan/model";
import { answersTo, callsOf, endsWithParts, userHintNamed } from "../read/sql/hint-comments";
import type { HintCall, Script, Select } from "../read/sql/model";
import type { Span } from "../text/span";
import type { Finding } from "./finding";

interface Written {
  readonly hint: string;
  /** It stands in a source file, so the finding is shown on the plan's first join. */
  readonly isInSource?: boolean;
}

export type UnresolvedHintFinding =
  | Finding<"hint-internal", Written & { instead: UserHint }>
  | Finding<"hint-hidden-by-alias", Written & { table: string; alias: string }>
  | Finding<"hint-unknown-relation", Written & { name: string }>;

/** Hints that only Spark can add, and the nearest that a user can write. */
const INTERNAL: ReadonlyMap<string, UserHint> = new Map([
  ["NO_BROADCAST_HASH", "MERGE"],
  ["PREFER_SHUFFLE_HASH", "SHUFFLE_HASH"],
  ["NO_BROADCAST_AND_REPLICATION", "MERGE"],
]);
const severity = "warning";

function inCall({ text }: Script, select: Select, call: HintCall): UnresolvedHintFinding[] {
  const written = ({ start, end }: Span): string => text.slice(start, end);
  const hint = call.name;
  const instead = INTERNAL.get(hint);
  if (instead) return [{ code: "hint-internal", severity, at: call, hint, instead }];
  if (!userHintNamed(hint)) return [];
  const unanswered = call.parameters.filter(
    ({ parts }) => !parts.includes(undefined) && !select.relations.some((relation) => answersTo(relation, parts)),
  );
  return unanswered.flatMap((at): UnresolvedHintFinding[] => {
    const alias = select.relations.find(
      ({ table, tableName }) => endsWithParts(table, at.parts) || tableName === at.parts.join("."),
    )?.alias;
    if (alias) return [{ code: "hint-hidden-by-alias", severity, at, hint, table: written(at), alias: written(alias) }];
    const mayBeTemplate = select.relations.some(({ alias, table }) => (alias ?? table)?.parts.includes(undefined));
    return mayBeTemplate ? [] : [{ code: "hint-unknown-relation", severity, at, hint, name: written(at) }];
  });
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

function inParsedPlan(plan: Plan): UnresolvedHintFinding[] {
  const same = (a: string | undefined, b: string): boolean => a?.toLowerCase() === b.toLowerCase();
  return plan.nodes.flatMap((at): UnresolvedHintFinding[] => {
    if (at.name !== "UnresolvedHint") return [];
    const [, word = "", list = ""] = /^ (\w+)(?:, \[(.*)\])?/.exec(inlineText(plan, at).slice(0, 2000)) ?? [];
    const hint = word.toUpperCase();
    const instead = INTERNAL.get(hint);
    if (instead) return [{ code: "hint-internal", severity, at, hint, instead }];
    const relations = userHintNamed(hint) ? relationsBelow(plan, at) : [];
    return (list.match(/\w+(?=,|$)/g) ?? []).flatMap((table) => {
      const hidden = relations.some((relation) => same(relation.name, table))
        ? undefined
        : relations.find((relation) => same(relation.table, table));
      return hidden ? [{ code: "hint-hidden-by-alias", severity, at, hint, table, alias: hidden.name }] : [];
    });
  });
}

export function unresolvedHints({ script, plan, joins }: PlanEvidence): UnresolvedHintFinding[] {
  if (!script) return plan.nodes[0]?.tree.role === "parsed" ? inParsedPlan(plan) : [];
  const found = script.selects.flatMap((select) => callsOf(select).flatMap((call) => inCall(script, select, call)));
  if (script.path === undefined) return found;
  return found.map((finding) => ({ ...finding, at: joins[0]?.node ?? plan.nodes[0], isInSource: true }));
}
