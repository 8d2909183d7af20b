// One query for each finding that Spark can produce. `npm run test:spark` runs them, and `npm test` reads their recorded plans.

const ADAPTIVE = "spark.sql.adaptive";
const pair = (left, join, right, { hint = "", key = "customer_id" } = {}) =>
  `SELECT ${hint}count(o.note), count(c.profile)\nFROM (SELECT * FROM orders WHERE order_id < ${left}) o\n${join} (SELECT * FROM customers WHERE account_id < ${right}) c ON o.${key} = c.${key}`;
const tables = (hint) =>
  `SELECT /*+ ${hint} */ count(o.note), count(c.profile)\nFROM orders o JOIN customers c ON o.customer_id = c.customer_id`;
const skewed = (join) =>
  `SELECT count(o.note), count(c.profile)\nFROM customers c ${join} (SELECT if(order_id % 10 = 0, order_id, 1) AS customer_id, note FROM orders) o ON o.customer_id = c.customer_id`;
const SKEW_CONF = {
  [`${ADAPTIVE}.autoBroadcastJoinThreshold`]: "-1",
  [`${ADAPTIVE}.skewJoin.skewedPartitionThresholdInBytes`]: "64k",
  [`${ADAPTIVE}.advisoryPartitionSizeInBytes`]: "32k",
};

/** `says` is part of the finding's text. `since` is the first Spark that can produce it, and `newer` has settings for later ones. */
export const SCENARIOS = [
  { code: "join-choice", sql: pair(6000, "JOIN", 900), says: "within the broadcast threshold (300 KiB)" },
  { code: "not-run", sql: pair(6000, "JOIN", 20), collect: false, says: "fewer than 40 of 200" },
  { code: "demoted-broadcast", sql: pair(6000, "JOIN", 20), says: "20 rows fill at most 10%" },
  { code: "preserved-side", sql: pair(900, "LEFT JOIN", 6000), says: "preserved side of this left outer join" },
  { code: "full-outer", sql: pair(6000, "FULL JOIN", 900), says: "neither can be broadcast" },
  {
    code: "over-threshold",
    sql: pair(6000, "JOIN", 4000),
    says: "over `spark.sql.adaptive.autoBroadcastJoinThreshold` (300 KiB)",
  },
  {
    code: "broadcast-disabled",
    sql: pair(6000, "JOIN", 900),
    conf: { [`${ADAPTIVE}.autoBroadcastJoinThreshold`]: "-1" },
    says: "the threshold was -1",
  },
  {
    code: "hint-override",
    sql: pair(6000, "JOIN", 900, { hint: "/*+ MERGE(o) */ " }),
    says: "the query's MERGE hint on `orders`",
  },
  {
    code: "extra-shuffle",
    sql: pair(6000, "JOIN", 900).replace(
      "SELECT * FROM customers",
      "SELECT /*+ REPARTITION(8, customer_id) */ * FROM customers",
    ),
    says: "raised the count of the repartition",
  },
  {
    code: "unknown-size",
    sql: "SELECT count(o.note), count(r.v) FROM orders o LEFT JOIN from_rdd r ON o.customer_id = r.id",
    mode: "cost",
    collect: false,
    says: "8 EiB",
  },
  { code: "join-removed", sql: pair(6000, "JOIN", "0 OR profile = 'none'"), says: "no rows" },
  {
    code: "nested-loop",
    sql: pair(30, "JOIN", 30).replace("o.customer_id = c", "o.customer_id < c"),
    says: "no equality",
  },
  {
    code: "not-in-nested-loop",
    sql: "SELECT count(*) FROM orders WHERE (customer_id, store_id) NOT IN (SELECT customer_id, store_id FROM refunds WHERE refund_id < 30)",
    says: "on several columns",
  },
  {
    name: "not-in-under-or",
    code: "not-in-nested-loop",
    sql: "SELECT count(*) FROM orders WHERE store_id = 1 OR customer_id NOT IN (SELECT customer_id FROM refunds WHERE refund_id < 30)",
    says: "under `OR`",
  },
  {
    code: "single-join-nested-loop",
    since: "4.0",
    sql: "SELECT count((SELECT profile FROM customers c WHERE c.customer_id = o.customer_id)) FROM orders o WHERE order_id < 30",
    says: "despite the equality",
  },
  {
    code: "null-aware-broadcast",
    sql: "SELECT count(*) FROM orders WHERE customer_id NOT IN (SELECT customer_id FROM refunds)",
    says: "whatever the threshold",
  },
  {
    code: "hint-wrong-side",
    sql: pair(900, "LEFT JOIN", 6000, { hint: "/*+ BROADCAST(o) */ " }),
    runs: "sort-merge",
    says: "left side of a left outer join cannot be broadcast",
  },
  {
    code: "hint-hidden-by-alias",
    sql: tables("BROADCAST(customers)"),
    runs: "sort-merge",
    says: "Write `BROADCAST(c)`",
  },
  {
    name: "alias-in-extended-plan",
    code: "hint-hidden-by-alias",
    sql: tables("BROADCAST(customers)"),
    mode: "extended",
    withoutQuery: true,
    says: "Write `BROADCAST(c)`",
  },
  {
    code: "hint-unknown-relation",
    sql: pair(6000, "JOIN", 6000, { hint: "/*+ BROADCAST(customers) */ " }),
    runs: "sort-merge",
    says: "does not reach into a subquery",
  },
  {
    code: "hint-out-of-reach",
    sql: "WITH c AS (SELECT /*+ BROADCAST(customers) */ * FROM customers)\nSELECT count(o.note), count(c.profile) FROM orders o JOIN c USING (customer_id)",
    runs: "sort-merge",
    says: "inside a CTE",
  },
  { code: "hint-internal", sql: tables("PREFER_SHUFFLE_HASH(c)"), runs: "sort-merge", says: "Write `SHUFFLE_HASH`" },
  {
    code: "idle-local-map-threshold",
    sql: pair(6000, "JOIN", 6000),
    conf: { [`${ADAPTIVE}.maxShuffledHashJoinLocalMapThreshold`]: "16m" },
    runs: "sort-merge",
    says: "(16 MiB) does nothing",
  },
  {
    code: "large-broadcast",
    since: "4.1",
    sql: tables("BROADCAST(c)"),
    conf: { "spark.sql.maxBroadcastTableSize": "6m" },
    // From 4.3 even a small hash table takes a whole page of the task's memory.
    newer: { since: "4.3", conf: { "spark.sql.maxBroadcastTableSize": "80m" } },
    says: "MiB at which Spark fails",
  },
  { code: "larger-side-built", sql: pair(900, "JOIN", 20), says: "the smaller side was demoted" },
  {
    code: "skew-split",
    sql: skewed("JOIN"),
    conf: SKEW_CONF,
    withSizes: true,
    says: "The largest partition of `orders`",
  },
  {
    code: "skew-not-split",
    sql: skewed("LEFT JOIN"),
    conf: SKEW_CONF,
    withSizes: true,
    says: "right side of a left outer join cannot be split",
  },
  {
    name: "skew-under-aggregate",
    code: "skew-not-split",
    sql: `${skewed("JOIN")} GROUP BY o.customer_id`,
    conf: SKEW_CONF,
    withSizes: true,
    says: "Aggregate` above would need another shuffle",
  },
  {
    name: "collated-key",
    code: "join-choice",
    since: "4.1",
    sql: "SELECT /*+ BROADCAST(c) */ count(*) FROM orders o JOIN customers c ON upper(o.note COLLATE UTF8_LCASE) = upper(c.profile COLLATE UTF8_LCASE)",
    runs: "sort-merge",
    says: "collated",
  },
].map((scenario) => ({ name: scenario.code, ...scenario }));
