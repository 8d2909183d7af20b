// A stand-in for a History Server, on loopback, for what the real one cannot be made to do.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { onTestFinished } from "vitest";
import { ZipFile } from "yazl";
import { scratchFolder } from "./cli";

export function zipOf(run) {
  const zip = new ZipFile();
  zip.addBuffer(gunzipSync(readFileSync(`examples/new-leads/${run}.gz`)), "log");
  zip.end();
  return buffer(zip.outputStream);
}

const attempt = (startTimeEpoch, more) => ({ startTimeEpoch, duration: 9000, completed: true, ...more });

/** By id: what is listed, and the example's run that is its log. */
const APPLICATIONS = {
  "app-3": [[attempt(3e12, { completed: false })], undefined],
  "app-2": [[attempt(2e12)], "after"],
  "app-1": [[attempt(1e12, { attemptId: "2" }), attempt(9e11, { attemptId: "1" })], "before"],
};
const listed = (id) => ({ id, name: "new-leads", attempts: APPLICATIONS[id][0] });

/** For loopback, and its own authority. `path` is the certificate's. */
export function newCertificate() {
  const folder = scratchFolder();
  const [path, keyPath] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const kind = "req -x509 -newkey rsa:2048 -nodes -subj /CN=stand-in -addext subjectAltName=IP:127.0.0.1".split(" ");
  execFileSync("openssl", [...kind, "-out", path, "-keyout", keyPath], { stdio: "pipe" });
  return { path, cert: readFileSync(path), key: readFileSync(keyPath) };
}

/** `intercept` may answer a request first. Gives the address, which has a prefix, and the requests so far. */
export async function startStandIn(intercept = () => false, certificate = undefined) {
  const requests = [];
  const server = certificate ? createSecureServer({ cert: certificate.cert, key: certificate.key }) : createServer();
  server.on("request", async (request, response) => {
    requests.push(request);
    if (await intercept(request, response)) return;
    const [, id, logs] = /\/spark\/api\/v1\/applications(?:\/(app-\d))?(?:\/\d)?(\/logs)?(\?.*)?$/.exec(
      request.url,
    ) ?? ["", "none"];
    if (id && !APPLICATIONS[id]) return void response.writeHead(404).end();
    if (!logs) return void response.end(JSON.stringify(id ? listed(id) : Object.keys(APPLICATIONS).map(listed)));
    const run = APPLICATIONS[id][1];
    response.writeHead(run ? 200 : 500).end(run && (await zipOf(run)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const origin = `${certificate ? "https" : "http"}://127.0.0.1:${server.address().port}`;
  return { origin, address: `${origin}/spark`, requests };
}
