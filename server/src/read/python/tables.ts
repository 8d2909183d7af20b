// The frame that a table's name or a path stands for.

import { asFrame, frameOf } from "./frames";
import { LONGEST_NAME } from "./texts";
import type { Frame, Names } from "./values";

/** The table, or the temporary view, that a name such as `db.orders` stands for. */
export function tableNamed(qualified: string, views: Names): Frame {
  const last = qualified.slice(qualified.lastIndexOf(".") + 1);
  const name = last.replaceAll("`", "").toLowerCase();
  const isLocal = !qualified.includes(".") || qualified.startsWith("global_temp.");
  const view = isLocal ? views.get(name) : undefined;
  return view ? asFrame(view) : frameOf([/^[\p{L}\d_-]+$/u.test(name) ? name : undefined]);
}

/** The last folder of a path, as a plan shows it. */
export function folderAt(path: string): Frame {
  const name = /([^/\\]*)[/\\]*$/.exec(path.slice(-LONGEST_NAME))?.[1] ?? "";
  return frameOf([/^[\p{L}\d_.= -]+$/u.test(name) ? name.toLowerCase() : undefined]);
}
