// Import statements, and the files that they stand for.

import { groupBy } from "../../text/group-by";
import { lowestBy } from "../../text/lists";
import { splitAt, type Syntax } from "./syntax";

export interface Import {
  /** The module's dotted name, without any dots before it. */
  readonly from: readonly string[];
  /** Undefined for `import a.b`. */
  readonly member: string | undefined;
  readonly as: string;
}

export function importsIn({ children }: Syntax, text: string): Import[] {
  const namesIn = (nodes: readonly Syntax[]): string[] =>
    nodes.filter(({ type }) => type === "VariableName" || type === "*").map(({ start, end }) => text.slice(start, end));
  const at = children.findIndex(({ type }) => type === "import");
  const from = namesIn(children.slice(0, at));
  return splitAt(children.slice(at + 1), ",").map((run) => {
    const [parts = [], [alias] = []] = splitAt(run, "as").map(namesIn);
    const as = alias ?? parts.join(".");
    return at === 0 ? { from: parts, member: undefined, as } : { from, member: parts[0], as };
  });
}

/** Finds a module among the source files by the end of its path, since the program's own search path is unknown. */
export class ModulePaths {
  private readonly byName: ReadonlyMap<string | undefined, { path: string; parts: string[] }[]>;

  constructor(paths: readonly string[]) {
    const modules = paths.map((path) => ({ path, parts: path.replace(/(?:[/\\]__init__)?\.py$/i, "").split(/[/\\]/) }));
    this.byName = groupBy(modules, ({ parts }) => parts.at(-1));
  }

  /** Of several, the one nearest to the importer. */
  find(name: readonly string[], importer: string): string | undefined {
    const own = importer.split(/[/\\]/);
    const fitting = (this.byName.get(name.at(-1)) ?? []).filter(
      ({ path, parts }) => path !== importer && name.every((part, at) => part === parts.at(at - name.length)),
    );
    return lowestBy(fitting, ({ parts }) => -parts.findIndex((part, at) => part !== own[at]))?.path;
  }
}

const IMPORT_LINE =
  /^[ \t]*(?:from[ \t]+\.*([\w.]*)[ \t]+import[ \t(]+([\w, ]*)|import[ \t]+([\w.]+)|# MAGIC %run[ \t]+"?([\w./-]+))/gm;

/** The modules that a file may import, as paths without an ending. Cheap, so that a shell knows what else to read. */
export function importedPaths(text: string): string[] {
  return [...text.matchAll(IMPORT_LINE)].flatMap(([, from, members = "", whole, notebook]) => {
    const folder = (from ?? whole ?? "").replaceAll(".", "/");
    const below = (members.match(/\w+/g) ?? []).map((member) => (folder ? `${folder}/${member}` : member));
    return [notebook ?? folder, ...below].filter(Boolean);
  });
}
