import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { cli, scratchFolder } from "./support/cli";
import { example } from "./support/recorded";

const EXAMPLE = example("no-broadcast-hash");
const MODEL = `{{ config(
    materialized='table',
    post_hook="analyze table {{ this }} compute statistics;"
) }}

with recent as (
    select * from {{ source('shop', 'orders') }} where order_id < 30000
)
{# customers are joined last #}
select count(note), count(profile)
from recent o
join {{ ref('customers') }} c using (customer_id)
where account_id < 20
`;
const PROJECT = {
  "run.plan": EXAMPLE.slice(EXAMPLE.indexOf("== Physical")),
  "models/schema.yml": "version: 2\n",
  "models/staging/customers.sql":
    "{{ config(materialized='table') }}\nselect * from {{ source('shop', 'accounts') }}\n",
  "models/marts/by_region.sql": `select c.region_id, count(*) from {{ source('shop', 'orders') }} o
join {{ ref('customers') }} c using (customer_id) group by 1\n`,
  "models/marts/refunded.sql":
    "select * from {{ ref('refunds') }} r join {{ ref('customers') }} c using (customer_id)\n",
  "models/marts/notes.sql": MODEL,
};

function explained(files) {
  const folder = scratchFolder();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const { stdout } = cli([
    "explain",
    "--format",
    "json",
    join(folder, "run.plan"),
    "--source",
    join(folder, "models/"),
  ]);
  return JSON.parse(stdout).files[0];
}
const modelEdits = ({ edits }) => edits.filter(({ path }) => path.endsWith(".sql"));

test("of a dbt project's models, the one that made the plan is edited", () => {
  const [{ source, fixes }] = explained(PROJECT).joins;
  expect(source).toMatchObject({ path: expect.stringMatching(/notes\.sql$/), line: 12 });
  expect(modelEdits(fixes.find(({ hint }) => hint === "BROADCAST(c)"))).toMatchObject([
    { path: source.path, range: { start: { line: 9, character: 6 } }, newText: " /*+ BROADCAST(c) */" },
  ]);
});

test("of two models that fit alike, neither is", () => {
  const { joins, diagnostics } = explained({ ...PROJECT, "models/marts/notes_again.sql": MODEL });
  expect(joins[0].fixes.flatMap(modelEdits)).toEqual([]);
  expect(diagnostics.map(({ code }) => code)).toContain("source-unused");
});
