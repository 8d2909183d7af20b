import { expect, test } from "vitest";
import { scanSql } from "../src/read/sql/scanner";
import { liveBranchesOf } from "../src/read/sql/tags";

const UNION =
  "SELECT id, 'web' AS channel FROM web UNION ALL SELECT id, 'shop' other_name FROM shop UNION ALL SELECT id, 'post' FROM post UNION ALL SELECT id, channel FROM mixed";
const ALL = ["web", "shop", "post", "mixed"];

test.each([
  ["u.channel = 'web'", ["web", "mixed"]],
  ["id > 1 AND channel = 'post' GROUP BY id", ["post", "mixed"]],
  ["u.channel = 'WEB'", ["mixed"]],
  ["v.channel = 'web'", ALL],
  ["u.channel = 'web' OR id = 1", ALL],
  ["NOT u.channel = 'web'", ALL],
  ["u.channel = 'w' || 'eb'", ALL],
  ["CASE WHEN id > 1 AND u.channel = 'web' AND id < 9 THEN 1 ELSE 2 END = id", ALL],
])("WHERE %s leaves the branches %j", (condition, tables) => {
  const sql = `SELECT 1 FROM (${UNION}) u, v WHERE ${condition}`;
  const [{ left }] = scanSql(sql, [{ start: 0, end: sql.length }]).joins;
  expect(liveBranchesOf(left).map(({ from }) => from.tableName)).toEqual(tables);
});
