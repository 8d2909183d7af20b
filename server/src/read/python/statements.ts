// What statements do to the names in scope. Where a condition is unknown, both ways are read and their results merged.

import { given } from "../../text/lists";
import { operate } from "./builtins";
import { assign, evaluate, evaluateAll, forEachItem } from "./expressions";
import { importsIn } from "./imports";
import { type Syntax, childOf, inside, splitAt } from "./syntax";
import {
  type Class,
  type Module,
  type Scope,
  UNKNOWN,
  type Value,
  either,
  innerScope,
  named,
  sourceOf,
  truthOf,
} from "./values";

/** True where the statement returns or raises on every way through it. */
type Executor = (node: Syntax, scope: Scope) => boolean | void;

/** Reads each way from the same start. A name that they leave differently is then either value. */
function branch(ways: readonly (() => boolean)[], { names }: Scope): boolean {
  const start = new Map(names);
  const ends: Map<string, Value>[] = [];
  for (const way of ways) {
    for (const [name, value] of start) names.set(name, value);
    if (!way()) ends.push(new Map(names));
  }
  for (const name of names.keys()) {
    const [first, ...rest] = ends.flatMap((end) => end.get(name) ?? []);
    if (first) names.set(name, rest.reduce(either, first));
  }
  return ends.length === 0;
}

function ifStatement(nodes: readonly Syntax[], scope: Scope): boolean {
  const [keyword, condition, body, ...rest] = nodes;
  if (keyword?.type === "else") return execute(condition, scope);
  if (!keyword) return false;
  const ways = [(): boolean => execute(body, scope), (): boolean => ifStatement(rest, scope)];
  const truth = truthOf(evaluate(condition, scope));
  return truth === undefined ? branch(ways, scope) : ways[Number(!truth)]?.() === true;
}

function forStatement({ children }: Syntax, scope: Scope): void {
  const at = children.findIndex(({ type }) => type === "Body");
  const header = children.slice(0, at).filter(({ type }) => type !== "for" && type !== "async");
  forEachItem(header, scope, () => {
    const round = (): boolean => execute(children[at], scope);
    // An unknown number of rounds may be none.
    if (scope.reading.openLoops > 0) branch([round, () => false], scope);
    else round();
  });
}

function whileStatement(node: Syntax, scope: Scope): void {
  scope.reading.openLoops++;
  branch([() => execute(childOf(node, "Body"), scope), () => false], scope);
  scope.reading.openLoops--;
}

function tryStatement({ children }: Syntax, scope: Scope): void {
  const [attempt, ...others] = children.filter(({ type }) => type === "Body");
  execute(attempt, scope);
  for (const body of others) branch([() => execute(body, scope), () => false], scope);
}

function assignment({ children }: Syntax, scope: Scope): void {
  const [written = [], ...targets] = splitAt(
    children.filter(({ type }) => type !== "TypeDef"),
    "AssignOp",
  ).reverse();
  const value = targets.length > 0 ? evaluateAll(written, scope) : UNKNOWN;
  for (const target of targets) assign(target, value, scope);
}

function update({ children: [target, operator, ...written] }: Syntax, scope: Scope): void {
  if (!target || !operator) return;
  assign(
    [target],
    operate(evaluate(target, scope), sourceOf(operator, scope).slice(0, -1), evaluateAll(written, scope)),
    scope,
  );
}

function importStatement(node: Syntax, scope: Scope): void {
  const importer = scope.module();
  for (const { from, member, as } of importsIn(node, importer.text)) {
    const whole = scope.reading.moduleNamed([...from, ...given(member)], importer);
    const owner = member === undefined || whole ? undefined : scope.reading.moduleNamed(from, importer);
    const value: Value | undefined = whole ? { kind: "module", module: whole } : owner?.scope.names.get(member ?? "");
    if (member === "*") for (const [name, each] of owner?.scope.names ?? []) scope.names.set(name, each);
    else if (as.includes(".")) whole && scope.names.set(from[0] ?? "", packageOf(from.slice(1), whole));
    else scope.names.set(as, value ?? named([...from, ...given(member)].join(".")));
  }
}

/** What `import a.b.c` makes of `a`. */
const packageOf = (below: readonly string[], module: Module): Value =>
  below.reduceRight<Value>((inner, name) => ({ kind: "class", members: new Map([[name, inner]]), fields: [] }), {
    kind: "module",
    module,
  });

function definition(node: Syntax, scope: Scope, decorators: readonly string[] = []): void {
  const name = childOf(node, "VariableName");
  const value: Value =
    node.type === "ClassDefinition" ? classOf(node, scope) : { kind: "function", definition: node, scope, decorators };
  if (value.kind === "function") scope.reading.define(value);
  if (name) scope.names.set(sourceOf(name, scope), value);
}

function classOf(node: Syntax, outer: Scope): Class {
  const [body, list] = [childOf(node, "Body"), childOf(node, "ArgList")];
  const bases = (list ? inside(list) : []).map((base) => evaluate(base, outer)).filter((base) => base.kind === "class");
  const scope = innerScope(outer);
  execute(body, scope);
  const annotated = (body?.children ?? []).filter(
    (statement) => childOf(statement, "TypeDef") && statement.type === "AssignStatement",
  );
  const made: Class = {
    kind: "class",
    members: new Map([...bases.flatMap(({ members }) => [...members]), ...scope.names]),
    fields: annotated.flatMap(({ children: [name] }) => (name ? sourceOf(name, outer) : [])),
  };
  for (const member of scope.names.values())
    if (member.kind === "function") outer.reading.define({ ...member, self: made });
  // A method does not see its class's names.
  scope.names.clear();
  return made;
}

function decorated({ children }: Syntax, scope: Scope): void {
  const decorators = children.slice(0, -1).map((decorator) => sourceOf(decorator, scope).slice(1).trim());
  definition(children.at(-1) as Syntax, scope, decorators);
}

const inTurn = ({ children }: Syntax, scope: Scope): boolean => children.some((child) => execute(child, scope));

const EXECUTORS: Readonly<Record<string, Executor>> = {
  Body: inTurn,
  StatementGroup: inTurn,
  WithStatement: inTurn,
  IfStatement: ({ children }, scope) => ifStatement(children, scope),
  ForStatement: forStatement,
  WhileStatement: whileStatement,
  TryStatement: tryStatement,
  MatchStatement: (node, scope) =>
    branch(
      (childOf(node, "MatchBody")?.children ?? []).map((clause) => () => execute(childOf(clause, "Body"), scope)),
      scope,
    ),
  AssignStatement: assignment,
  UpdateStatement: update,
  ImportStatement: importStatement,
  FunctionDefinition: definition,
  ClassDefinition: definition,
  DecoratedStatement: decorated,
  RaiseStatement: () => true,
  ReturnStatement: ({ children }, scope) => scope.returns.push(evaluateAll(children.slice(1), scope)) > 0,
};

export function execute(node: Syntax | undefined, scope: Scope): boolean {
  if (!node || !scope.reading.step()) return false;
  const executor = EXECUTORS[node.type];
  if (executor) return executor(node, scope) === true;
  evaluate(node, scope);
  return false;
}
