// The joins of a query that Python hands to Spark, and the frame that it gives.

import { bySide } from "../../../../shared/src/joins";
import { applyEdits, contains } from "../../text/span";
import type { From, Query, Relation, SqlJoin } from "../sql/model";
import { scanSql } from "../sql/scanner";
import { joinedFrame, unionOf } from "./frames";
import { type Frame, frameOf, type Reading, type Text } from "./values";

const VIEW =
  /^\s*(?:create\s+(?:or\s+replace\s+)?(?:global\s+)?temp(?:orary)?\s+view|cache\s+(?:lazy\s+)?table)\s+`?(\w+)/i;
/** Far more than anyone nests, and the walk recurses. */
const DEEPEST = 200;

/** The table, or the temporary view, that a name such as `db.orders` stands for. */
export function tableNamed(qualified: string, { views }: Reading): Frame {
  const name = qualified
    .slice(qualified.lastIndexOf(".") + 1)
    .replaceAll("`", "")
    .toLowerCase();
  const isLocal = !qualified.includes(".") || qualified.startsWith("global_temp.");
  return (isLocal && views.get(name)) || frameOf([/^[\p{L}\d_-]+$/u.test(name) ? name : undefined]);
}

/** The last folder of a path, as a plan shows it. */
export function folderAt(path: string): Frame {
  const name = /([^/\\]*)[/\\]*$/.exec(path.slice(-200))?.[1] ?? "";
  return frameOf([/^[\p{L}\d_.= -]+$/u.test(name) ? name.toLowerCase() : undefined]);
}

export function readSql({ module, span, fills }: NonNullable<Text["literal"]>): Frame {
  const {
    path,
    scope: { reading },
  } = module;
  const script = { ...scanSql(module.sqlText(), [span], path), typed: module.text };
  const frames = new Map<From, Frame>();

  const relationFrame = ({ body, table }: Relation, depth: number): Frame => {
    if (body) return queryFrame(body, depth);
    const own = fills.filter(({ start }) => table && contains(table, start));
    const written = table ? applyEdits(script.text, own, table) : "";
    const [, folder] = /^\w+\.`(.*\/.*)`$/.exec(written) ?? [];
    return folder ? folderAt(folder) : tableNamed(written, reading);
  };

  const joinFrame = (join: SqlJoin, depth: number): Frame => {
    const { left, right } = bySide((side) => frameFor(join[side], depth + 1));
    const keyWords = join.keyWords && new Set(join.keyWords.flatMap((words) => [...words]));
    const form = { kind: "sql", join, script } as const;
    const found = { path, at: join.at, type: join.type, left, right, keyWords, mayRepeat: reading.openLoops > 0, form };
    reading.record(found);
    return joinedFrame(found);
  };

  function frameFor(from: From | undefined, depth: number): Frame {
    if (!from || depth > DEEPEST) return frameOf([undefined]);
    const frame = frames.get(from) ?? (from.kind === "join" ? joinFrame(from, depth) : relationFrame(from, depth + 1));
    frames.set(from, frame);
    return frame;
  }

  function queryFrame({ branches }: Query, depth: number): Frame {
    return branches.length > 0 ? unionOf(branches.map(({ from }) => frameFor(from, depth))) : frameOf([undefined]);
  }

  let result = frameOf([undefined]);
  for (const statement of script.statements) {
    for (const join of statement.joins) frameFor(join, 0);
    result = queryFrame(statement.result ?? { branches: [] }, 0);
    const view = VIEW.exec(script.text.slice(statement.start, statement.end))?.[1];
    if (view && statement.selects.length > 0) reading.views.set(view.toLowerCase(), result);
  }
  return result;
}
