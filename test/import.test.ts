import { compressBlock } from "lz4js";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { compress } from "snappyjs";
import { expect, onTestFinished, test } from "vitest";
import { CancellationTokenSource } from "vscode-languageserver/node";
import { ZipFile } from "yazl";
import { readLog } from "../server/src/api";
import { importLog } from "../server/src/shells/io/import-log";
import { SETTINGS } from "../shared/src/settings";
import { codesIn, joinsIn } from "./support/analysis";
import { cli, scratchFolder } from "./support/cli";
import { EVENT_LOG, queryEvents, TASK_EVENT, toLines } from "./support/event-log";
import { startServer } from "./support/lsp";

const blocks = (text) => text.match(/[^]{1,4000}/g).map((part) => Buffer.from(part));
const number = (method, value, length) => ((bytes) => (bytes[method](value, 0, length), bytes))(Buffer.alloc(length));
const CODECS = {
  gzip: gzipSync,
  // One frame for each flush, as Spark writes them. Each holds one block that is stored as it is.
  zstd: (text) =>
    Buffer.concat(
      blocks(text).flatMap((block) => [
        Buffer.from("28b52ffd0058", "hex"),
        number("writeUIntLE", block.length * 8 + 1, 3),
        block,
      ]),
    ),
  lz4: (text) =>
    Buffer.concat(
      blocks(text).flatMap((block) => {
        const room = Buffer.alloc(block.length * 2);
        const length = compressBlock(block, room, 0, block.length, new Uint32Array(1 << 16));
        const packed = length ? room.subarray(0, length) : block;
        return [
          Buffer.from("LZ4Block"),
          Buffer.of(length ? 0x25 : 0x15),
          number("writeUIntLE", packed.length, 4),
          number("writeUIntLE", block.length, 4),
          Buffer.alloc(4),
          packed,
        ];
      }),
    ),
  snappy: (text) =>
    Buffer.concat([
      Buffer.from("82534e41505059000000000100000001", "hex"),
      ...blocks(text)
        .map(compress)
        .flatMap((packed) => [number("writeUIntBE", packed.length, 4), packed]),
    ]),
};

function saved(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return Object.keys(files).length === 1 ? join(folder, Object.keys(files)[0]) : folder;
}
const imported = (content) => importLog(saved({ log: content }));
const [FIRST_HALF, SECOND_HALF] = [
  EVENT_LOG.split(/(?<=\n)/)
    .slice(0, 6)
    .join(""),
  EVENT_LOG.split(/(?<=\n)/)
    .slice(6)
    .join(""),
];

test("queries with joins are listed slowest first, each with its own settings and what the metrics prove", async () => {
  const { queries, notices } = await imported(EVENT_LOG);
  expect(notices).toEqual([]);
  expect(queries).toMatchObject([
    { id: 3, durationMs: 9000, findings: "1 join: Broadcast threshold is off" },
    { id: 1, durationMs: 2000, findings: "1 join: Small side demoted" },
  ]);
  const { text } = queries[1];
  expect(text).not.toContain("hunter2");
  expect(codesIn(text)).toEqual(["demoted-broadcast"]);
  const [{ left, right, verdict, environment }] = joinsIn(text);
  expect(environment).toMatchObject({ version: 305, isVersionStated: true, stated: { staticThreshold: 10 * 2 ** 20 } });
  expect(left.stage).toMatchObject({
    bytes: { min: 16_080_000, max: 16_080_000 },
    nonEmpty: { min: 200 },
    largest: { max: 8_000_000 },
    stated: { finishedAtMs: { min: 900 } },
  });
  expect(right.stage.nonEmpty).toEqual({ min: 2, max: 20 });
  expect(verdict.left).toMatchObject({ hint: "NONE", confidence: "certain" });
});

test.each(Object.entries(CODECS))(
  "%s gives the same, and what it has when it is cut off or damaged",
  async (_, pack) => {
    const packed = pack(EVENT_LOG);
    expect(await imported(packed)).toEqual(await imported(EVENT_LOG));
    const cut = await imported(packed.subarray(0, Math.floor(packed.length * 0.9)));
    expect([cut.queries.length > 0, cut.notices]).toEqual([true, [expect.stringContaining("cut off")]]);
    const damaged = await imported(Buffer.concat([pack(EVENT_LOG.slice(0, -50)), Buffer.alloc(600, 0xab)]));
    expect(damaged.notices).toEqual([expect.stringMatching(/cut off|damaged/)]);
  },
);

test("a log that is still being written gives its running query, with a notice", async () => {
  const { queries, notices } = await imported(FIRST_HALF + '{"Event":"SparkListenerStageComp');
  expect(notices).toEqual(["The log was read only in part: it is cut off."]);
  expect(queries).toMatchObject([{ id: 1, durationMs: null, text: expect.stringContaining("had not finished") }]);
});

test("rolling folders, Databricks folders and zips are read in order", async () => {
  const rolling = {
    "events_10_app-1.zstd": CODECS.zstd(SECOND_HALF),
    "events_9_app-1.zstd": CODECS.zstd(FIRST_HALF),
    "appstatus_app-1": "",
  };
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(rolling))
    zip.addBuffer(Buffer.from(content), `eventlog_v2_app-1/${name}`);
  zip.end();
  const forms = [
    rolling,
    { eventlog: SECOND_HALF, "eventlog-2025-01-01--10-00.gz": gzipSync(FIRST_HALF) },
    { "download.zip": await buffer(zip.outputStream) },
  ];
  const { queries } = await imported(EVENT_LOG);
  for (const files of forms) expect(await importLog(saved(files))).toMatchObject({ queries, notices: [] });
});

test.each([["no codec", Buffer.from], ...Object.entries(CODECS)])(
  "a source may use one buffer for all its chunks, with %s",
  async (_, pack) => {
    const [bytes, chunk] = [pack(EVENT_LOG), Buffer.alloc(97)];
    async function* open() {
      for (let at = 0; at < bytes.length; at += chunk.length) yield chunk.subarray(0, bytes.copy(chunk, 0, at));
    }
    const { queries } = await imported(EVENT_LOG);
    expect(await readLog([{ path: "log", size: bytes.length, open }])).toMatchObject({ queries, notices: [] });
  },
);

test("other work gets its turn while a large log is read", async () => {
  const [happened, blankLines] = [[], `${" ".repeat(999)}\n`.repeat(2000)];
  const onProgress = () => {
    if (happened.push("chunk") === 1) setImmediate(() => happened.push("other work"));
  };
  await importLog(saved({ log: EVENT_LOG + blankLines }), { onProgress });
  expect(happened.slice(0, -1)).toContain("other work");
});

test("a file that is refused at its start is closed", async () => {
  let isClosed = false;
  async function* open() {
    try {
      for (;;) yield Buffer.from("No event.\n".repeat(5000));
    } finally {
      isClosed = true;
    }
  }
  await expect(readLog([{ path: "notes", size: 1, open }])).rejects.toThrow("not a Spark event log");
  expect(isClosed).toBe(true);
});

test("a log that is shorter than its zip says is read in part", async () => {
  const zip = new ZipFile();
  zip.addBuffer(Buffer.from(EVENT_LOG), "log");
  zip.end();
  const bytes = await buffer(zip.outputStream);
  const sizeInDirectory = bytes.lastIndexOf("PK\x01\x02") + 24;
  bytes.writeUInt32LE(bytes.readUInt32LE(sizeInDirectory) + 1, sizeInDirectory);
  expect((await importLog(saved({ "download.zip": bytes }))).notices).toEqual([expect.stringContaining("cut off")]);
});

test("repeats of a query are grouped, the slowest first, and one of another line or name is none", async () => {
  const runs = [
    ["batch = 7", 1000],
    ["save at job.py:10", 2000],
    ["batch = 8", 3000],
    ["save at job.py:20", 4000],
    ["Q04", 600],
    ["Q12", 500],
  ];
  const start = { Event: "SparkListenerApplicationStart", "App Name": "nightly", "App ID": "app-1" };
  const { applications, queries } = await imported(
    toLines([start, ...runs.flatMap((run, at) => queryEvents(at + 1, ...run))]),
  );
  expect(applications.map(({ title }) => title)).toEqual(["nightly"]);
  expect(applications[0].repeats.map((same) => same.map((index) => queries[index].id))).toEqual([
    [4],
    [3, 1],
    [2],
    [5],
    [6],
  ]);
});

test("one part stands for its whole log, and for no other in the folder", async () => {
  const folder = saved({ "events_1_app-1": FIRST_HALF, "events_2_app-1": SECOND_HALF, "events_1_app-2": EVENT_LOG });
  symlinkSync(join(folder, "gone"), join(folder, "link"));
  const whole = await imported(EVENT_LOG);
  expect(await importLog(join(folder, "events_2_app-1"))).toMatchObject({ queries: whole.queries, notices: [] });
  expect((await importLog(folder)).queries).toHaveLength(2 * whole.queries.length);
});

test("a log without its start claims no defaults", async () => {
  const { queries, notices } = await imported(
    EVENT_LOG.slice(EVENT_LOG.indexOf("\n", EVENT_LOG.indexOf("EnvironmentUpdate")) + 1),
  );
  expect(notices).toEqual([expect.stringContaining("start is missing")]);
  expect(queries[0].text).toContain("start is missing");
  expect(queries[0].text).not.toContain(SETTINGS.ratio.key);
});

test("an event past the limit is left out, with a notice", async () => {
  const { queries, notices } = await imported(
    `{"Event":"SparkListenerJobStart","x":"${"x".repeat(65 * 2 ** 20)}"}\n${EVENT_LOG}`,
  );
  expect([queries.length, notices]).toEqual([2, ["Left out as larger than 64 MiB: 1 event."]]);
});

test.each([
  ["hello\n", "not a Spark event log"],
  ["ZV\x01\x02\x03", "lzf"],
  ["", "empty"],
  ["PK\x03\x04oops", "zip file is damaged"],
])("%j is refused with its cause", (content, cause) => {
  expect(cli(["import", saved({ log: content }), "--out", scratchFolder()])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  });
});

test("the command line writes one file a query and overwrites nothing", () => {
  const out = join(scratchFolder(), "plans");
  mkdirSync(out);
  writeFileSync(join(out, "query-3.plan"), "mine");
  const { status, stdout } = cli(["import", saved({ log: EVENT_LOG }), "--out", out]);
  expect([status, readdirSync(out).sort()]).toEqual([0, ["query-1.plan", "query-3-2.plan", "query-3.plan"]]);
  expect(readFileSync(join(out, "query-3.plan"), "utf8")).toBe("mine");
  expect(stdout).toMatch(/query-3-2.plan {2}9.0 s {2}slow\n {2}1 join: Broadcast threshold is off\n.*query-1/);
});

test("the server reports progress, answers meanwhile, and can be cancelled", async () => {
  const server = await startServer();
  onTestFinished(() => server.stop());
  const path = saved({ log: toLines([TASK_EVENT]).repeat(20_000) + EVENT_LOG });
  const cancel = new CancellationTokenSource();
  const cancelled = server.connection.sendRequest("joinsight/readLog", { path }, cancel.token);
  await server.open("untitled:plan", "SortMergeJoin [a#1], [b#2], Inner");
  expect(await server.hover("untitled:plan", { line: 0, character: 1 })).toContain("Sort-merge");
  cancel.cancel();
  await expect(cancelled).rejects.toThrow("Cancelled");

  expect((await server.connection.sendRequest("joinsight/readLog", { path })).queries).toHaveLength(2);
  expect(server.received("joinsight/logProgress").length).toBeGreaterThan(10);
  expect(await server.connection.sendRequest("joinsight/loggedPlan", { index: 0 })).toMatch(/^-- Query 3: slow/);
});

test.each(["python", "scala"])("the %s snippet captures every setting that is read, and no other", (language) => {
  const snippet = cli(["capture", "--language", language]).stdout;
  const sqlKeys = /"""(adaptive[^"]*)"""/.exec(snippet)[1].split(/\s+/);
  const otherKeys = snippet.match(/(?<=")spark\.(?!sql\.)[\w.]+(?=")/g);
  // Spark answers for the newer advisory key with the older one's value.
  const read = Object.values(SETTINGS).filter((setting) => setting !== SETTINGS.olderAdvisorySize);
  expect([...sqlKeys.map((key) => `spark.sql.${key}`), ...new Set(otherKeys)].sort()).toEqual(
    read.map(({ key }) => key).sort(),
  );
});
