// Follows a program's frames from its reads to its joins. Nothing is run: what the text does not show is unknown.

import { MAX_QUERY_SIZE } from "../limits";
import { type SourceFile, isPython } from "../source-file";
import { callFunction, construct } from "./calls";
import { ModulePaths } from "./imports";
import type { CodeJoin, CodeStyle, Program } from "./model";
import { magicCellsIn } from "./notebook";
import { readSql } from "./sql-strings";
import { execute } from "./statements";
import { asSqlText } from "./strings";
import { styleOf } from "./style";
import { type Syntax, parsePython } from "./syntax";
import {
  type Arguments,
  type Callable,
  type Frame,
  type Module,
  type Reading,
  type Scope,
  UNKNOWN,
  type Value,
  passing,
} from "./values";

/** For each file or function that is started from. A job takes a few thousand; calls that fan out would never end. */
const MOST_STEPS = 200_000;
const DEEPEST_CALL = 30;

class ProgramReading implements Reading {
  readonly views = new Map<string, Frame>();
  readonly styles = new Map<string, CodeStyle>();
  openLoops = 0;
  /** Each with the function that was started from, if it was not a file. */
  private readonly found: { join: CodeJoin; start: Syntax | undefined }[] = [];
  private readonly modules = new Map<string, Module>();
  private readonly paths: ModulePaths;
  private readonly defined = new Map<Syntax, Callable>();
  private readonly called = new Set<Syntax>();
  private readonly stack: Syntax[] = [];
  private start: Syntax | undefined;
  private steps = 0;

  constructor(private readonly texts: ReadonlyMap<string, string>) {
    this.paths = new ModulePaths([...texts.keys()]);
  }

  /** Each file from its top, and then each function that nothing was seen to call. */
  joins(): CodeJoin[] {
    for (const path of this.texts.keys()) this.from(undefined, () => this.load(path));
    for (const [definition, callee] of this.defined)
      if (!this.called.has(definition)) this.from(definition, () => this.callUnseen(callee));
    // A function may have been started from before its caller was.
    return this.found.filter(({ start }) => !start || !this.called.has(start)).map(({ join }) => join);
  }

  step(): boolean {
    return ++this.steps <= MOST_STEPS;
  }

  call(callee: Value, args: Arguments): Value {
    if (callee.kind === "class") return construct(callee, args, this);
    if (callee.kind !== "function" || this.stack.length > DEEPEST_CALL) return UNKNOWN;
    const { definition } = callee;
    if (this.stack.includes(definition)) return UNKNOWN;
    this.called.add(definition);
    this.stack.push(definition);
    const value = callFunction(callee, args);
    this.stack.pop();
    return value;
  }

  define(callee: Callable): void {
    this.defined.set(callee.definition, callee);
  }

  record(join: CodeJoin): void {
    this.found.push({ join, start: this.start });
  }

  moduleNamed(parts: readonly string[], importer: Module): Module | undefined {
    const path = this.paths.find(parts, importer.path);
    return path === undefined ? undefined : this.load(path);
  }

  private from(start: Syntax | undefined, read: () => void): void {
    [this.start, this.steps, this.openLoops, this.stack.length] = [start, 0, 0, 0];
    // One job's temporary views are not another's.
    if (!start) this.views.clear();
    try {
      read();
    } catch (error) {
      // Code that is nested deeper than the stack allows is left unread from there on.
      if (!(error instanceof RangeError)) throw error;
    }
  }

  private callUnseen(callee: Callable): void {
    const { self, decorators } = callee;
    const isOnInstance = self?.kind === "class" && !decorators.includes("staticmethod");
    const instance: Value | undefined = isOnInstance ? { kind: "instance", of: self, fields: new Map() } : undefined;
    const initialise = isOnInstance ? self.members.get("__init__") : undefined;
    this.stack.push(callee.definition);
    if (initialise?.kind === "function" && initialise.definition !== callee.definition) {
      const before = this.found.length;
      callFunction({ ...initialise, self: instance }, passing(), false);
      // Its joins are counted once, where it is started from itself.
      this.found.length = before;
    }
    callFunction({ ...callee, self: instance }, passing(), false);
  }

  private load(path: string): Module {
    const known = this.modules.get(path);
    if (known) return known;
    const text = this.texts.get(path) ?? "";
    const root = parsePython(text);
    let sqlText: string | undefined;
    const scope: Scope = { names: new Map(), outer: undefined, module: () => module, reading: this, returns: [] };
    const module: Module = { path, text, scope, sqlText: () => (sqlText ??= asSqlText(text, root)) };
    this.modules.set(path, module);
    for (const part of [...root.children, ...magicCellsIn(text)].sort((a, b) => a.start - b.start)) {
      if ("type" in part) execute(part, scope);
      else if (part.kind === "sql") readSql({ module, span: part, fills: [] });
      else
        for (const [name, value] of this.moduleNamed(part.module, module)?.scope.names ?? [])
          scope.names.set(name, value);
    }
    this.styles.set(path, styleOf(text, scope));
    return module;
  }
}

/** Reads the Python files among `sources`. The result is plain data. */
export function readProgram(sources: readonly SourceFile[]): Program {
  const files = sources.filter((file) => isPython(file) && !file.isNotUtf8 && file.text.length <= MAX_QUERY_SIZE);
  const reading = new ProgramReading(new Map(files.map(({ path, text }) => [path, text])));
  return { joins: reading.joins(), styles: reading.styles };
}
