// A run from the address of a History Server's page. `test/spark/history-server.test.ts` has the real server.
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { readAddress } from "../server/src/shells/history/address";
import { cli, cliInBackground as run, scratchFolder } from "./support/cli";
import { newCertificate, startStandIn, zipOf } from "./support/stand-in-server";

const SECRET = "s3cr3t-t0ken";

test.each([
  ["http://h:18080", "http://h:18080"],
  ["http://h:18080/?showIncomplete=true", "http://h:18080"],
  ["https://h/spark/history/", "https://h/spark/history"],
  ["http://h:4040/SQL/execution/?id=3", "http://h:4040"],
  ["http://h/history/local-17/jobs/job/?id=3", "http://h", "local-17"],
  ["http://h/history/application_17_0042/2/stages/", "http://h", "application_17_0042", "2"],
  [
    "https://h/gateway/history/history/spark-a1/SQL/execution/?id=24#top",
    "https://h/gateway/history",
    "spark-a1",
    undefined,
    24,
  ],
  ["http://h/api/v1/applications/app-1/1/logs", "http://h", "app-1", "1"],
])("%s is read", (text, server, application = undefined, attempt = undefined, query = undefined) =>
  expect(readAddress(text)).toEqual({ server, application, attempt, query }),
);

test("a page behind a prefix gives the last attempt or its own, with its query first, and leaves no file", async () => {
  const [{ address, requests }, TMPDIR] = [await startStandIn(), scratchFolder()];
  const { stdout } = await run(["explain", `${address}/history/app-1/jobs/`], { TMPDIR });
  expect([stdout, readdirSync(TMPDIR)]).toEqual([expect.stringMatching(/^new-leads: 3 queries[^]*#query-2 /), []]);
  expect((await run(["explain", `${address}/history/app-1/1/SQL/execution/?id=0`])).stdout).toContain("#query-0 ");
  expect(requests.flatMap(({ url }) => /app-1\/\d\/logs/.exec(url) ?? [])).toEqual(["app-1/2/logs", "app-1/1/logs"]);
});

test("the server's own address lists its applications, the latest first", async () => {
  const { address } = await startStandIn();
  const { status, stderr } = await run(["explain", `${address}/`]);
  expect([status, stderr]).toEqual([
    2,
    expect.stringMatching(/app-3 .* running[^]*app-2 [^]*app-1\/2 [^]*Give the address/),
  ]);
});

test.each([
  [{ JOINSIGHT_TOKEN: SECRET }, "", { authorization: `Bearer ${SECRET}` }],
  [{ JOINSIGHT_HEADER: `Cookie: id=${SECRET}` }, "", { cookie: `id=${SECRET}` }],
  [{}, `me:${SECRET}@`, { authorization: `Basic ${btoa(`me:${SECRET}`)}` }],
])("a credential is sent, and never printed: %j %s", async (env, login, headers) => {
  const { address, requests } = await startStandIn();
  for (const id of ["app-2", "app-9"]) {
    const page = `${address.replace("//", `//${login}`)}/history/${id}/?token=${SECRET}`;
    expect(JSON.stringify(await run(["explain", "--format", "json", page], env))).not.toContain(SECRET);
  }
  expect(requests.map((request) => request.headers)).toMatchObject([headers, headers, headers]);
});

test("a private authority is trusted once it is named, and no token is sent before", async () => {
  const certificate = newCertificate();
  const { address, requests } = await startStandIn(undefined, certificate);
  const call = ["explain", `${address}/history/app-2/`];
  const refused = await run(call, { JOINSIGHT_TOKEN: SECRET });
  expect([refused.status, refused.stderr, requests]).toEqual([2, expect.stringContaining("not trusted"), []]);
  expect((await run(call, { NODE_EXTRA_CA_CERTS: certificate.path })).stdout).toMatch(/^new-leads: 3 queries/);
});

test("a redirect is followed on the same server, and to no other", async () => {
  const other = await startStandIn();
  const { origin } = await startStandIn(({ url }, response) => {
    const location = url.startsWith("/old") ? url.replace("/old", "/spark") : url.startsWith("/away") && other.address;
    return location && response.writeHead(302, { location }).end();
  });
  expect((await run(["explain", `${origin}/old/history/app-2`])).status).toBe(0);
  const { stderr } = await run(["explain", `${origin}/away/history/app-2`], { JOINSIGHT_TOKEN: SECRET });
  expect([stderr, other.requests]).toEqual([expect.stringContaining(`${other.origin}, which was not contacted`), []]);
});

test("a proxy is used, unless NO_PROXY names the host", async () => {
  const [server, proxy] = [await startStandIn(), await startStandIn()];
  const args = ["explain", `${server.address}/history/app-2`];
  expect((await run(args, { HTTP_PROXY: proxy.origin })).status).toBe(0);
  expect([server.requests.length, proxy.requests.length]).toEqual([0, 2]);
  await run(args, { HTTP_PROXY: proxy.origin, NO_PROXY: "127.0.0.1" });
  expect([server.requests.length, proxy.requests.length]).toEqual([2, 2]);
});

const onLog = (answer) => (request, response) => request.url.endsWith("/logs") && answer(response);

test.each([
  [
    "a login page",
    (_, response) => response.writeHead(200, { "content-type": "text/html" }).end("<form>"),
    /web page.*JOINSIGHT_TOKEN/,
  ],
  ["401", (_, response) => response.writeHead(401).end(), /refused access \(401\)/],
  ["404", (_, response) => response.writeHead(404).end(), /no such application/],
  ["another service", (_, response) => response.end("ok"), /No History Server answers/],
  ["silence", () => true, /sent nothing for 1 s/],
  ["a cut connection", onLog((response) => (response.write("PK", () => response.destroy()), true)), /cut off/],
  ["half a zip", onLog(async (response) => response.end((await zipOf("after")).subarray(0, 900))), /cut off/],
  ["a running application", undefined, /still running/],
])("%s gets a message that names it", async (_, intercept, message) => {
  const { address } = await startStandIn(intercept);
  const page = `${address}/history/${intercept ? "app-2" : "app-3"}`;
  const env = { JOINSIGHT_TIMEOUT: message.source.includes("nothing") ? "1" : "" };
  expect(await run(["explain", page], env)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test("a zip on standard input can be imported", async () => {
  const out = scratchFolder();
  cli(["import", "-", "--out", out], await zipOf("before"));
  expect(readdirSync(out).sort()).toEqual(["query-0.plan", "query-2.plan"]);
});
