// Calls of the program's own functions and classes.

import { given } from "../../text/lists";
import { evaluate } from "./expressions";
import { execute } from "./statements";
import { childOf, inside, splitAt } from "./syntax";
import {
  either,
  innerScope,
  listOf,
  sourceOf,
  UNKNOWN,
  type Arguments,
  type Callable,
  type Class,
  type Reading,
  type Scope,
  type Value,
} from "./values";

function bind({ definition, self }: Callable, args: Arguments, scope: Scope, withDefaults: boolean): void {
  const positional = [...given(self), ...args.positional];
  const list = childOf(definition, "ParamList");
  for (const run of splitAt(list ? inside(list) : [], ",")) {
    const name = run.find(({ type }) => type === "VariableName");
    const hasDefault = withDefaults && !args.named.has("**") && run.at(-2)?.type === "AssignOp";
    if (!name) continue;
    const written = sourceOf(name, scope);
    const value =
      run[0]?.type === "*"
        ? withDefaults
          ? listOf(positional.splice(0))
          : UNKNOWN
        : run[0]?.type === "**"
          ? UNKNOWN
          : (positional.shift() ?? args.named.get(written) ?? (hasDefault ? evaluate(run.at(-1), scope) : UNKNOWN));
    scope.names.set(written, value);
  }
}

/** Without `withDefaults` the caller is unseen, and may pass anything. */
export function callFunction(callee: Callable, args: Arguments, withDefaults = true): Value {
  const { definition } = callee;
  const scope = innerScope(callee.scope);
  bind(callee, args, scope, withDefaults);
  if (definition.type === "LambdaExpression") return evaluate(definition.children.at(-1), scope);
  execute(childOf(definition, "Body"), scope);
  const [first = UNKNOWN, ...rest] = scope.returns;
  return rest.reduce(either, first);
}

export function construct(of: Class, args: Arguments, reading: Reading): Value {
  const instance: Value = { kind: "instance", of, fields: new Map() };
  const initialise = of.members.get("__init__");
  if (initialise?.kind === "function") reading.call({ ...initialise, self: instance }, args);
  else
    of.fields.forEach((name, at) =>
      instance.fields.set(name, args.positional[at] ?? args.named.get(name) ?? of.members.get(name) ?? UNKNOWN),
    );
  return instance;
}
