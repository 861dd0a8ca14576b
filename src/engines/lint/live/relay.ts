// A host reaches the server through us. So the server's variables, headers and tokens stay out of the host and off the
// disk, and we see what the two said.
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import type { Problem } from "../../../base/report/problem.js";
import { type ConnectOptions, signedIn } from "../../../services/client/connect.js";
import { type HttpTarget, isHttpTarget, type StdioTarget, type Target } from "../../../wire/target/target.js";
import { TrafficLog } from "../../../wire/trace/traffic-log.js";
import type { SignedInTarget } from "../../../wire/transport/http-client.js";
import { listenOnLoopback } from "../../../wire/transport/listen.js";
import { within } from "../../../wire/transport/timers.js";
import { proxyHttp } from "../../recording/record/http-proxy.js";
import type { Recorder } from "../../recording/record/recorder.js";
import { proxyStdio, type StdioProxy } from "../../recording/record/stdio-proxy.js";
import type { Setting } from "./live-host.js";

export interface Relay {
  /** What the host is told of the server. */
  server: Setting["server"];
  /** Why the server could not be reached, which is no fault of the host. */
  problem?: Problem;
  close(): Promise<void>;
}

// What the host starts in place of the server. It joins its pipes to one request.
const bridge = (url: string): string => `
const request = require("node:http").request(${JSON.stringify(url)}, { method: "POST" }, (response) => {
  response.on("error", () => {}).on("close", () => process.stdout.write("", () => process.exit()));
  response.pipe(process.stdout, { end: false });
});
request.on("error", () => process.exit(1)).flushHeaders();
process.stdin.pipe(request);
`;

export function openRelay(target: Target, recorder: Recorder, home: string, options: ConnectOptions): Promise<Relay> {
  return isHttpTarget(target) ? httpRelay(target, recorder, options) : stdioRelay(target, recorder, home);
}

async function httpRelay(target: HttpTarget, recorder: Recorder, options: ConnectOptions): Promise<Relay> {
  const { credentials } = (await signedIn(target, options)) as SignedInTarget;
  const token = await credentials?.authorization(new TrafficLog(recorder.limits, recorder.redactor));
  const headers = { ...target.headers, ...(token && { Authorization: token }) };
  const { url, close } = await proxyHttp({ ...target, headers }, 0, recorder, (problem) => {
    relay.problem ??= problem;
  });
  const relay: Relay = { server: { url, isSse: target.transport === "sse" }, close };
  return relay;
}

async function stdioRelay(target: StdioTarget, recorder: Recorder, home: string): Promise<Relay> {
  const [path, script] = [`/${randomUUID()}`, join(home, "server.cjs")];
  const started: Promise<StdioProxy | undefined>[] = [];
  const listener = await listenOnLoopback(0, (request, response) => {
    if (request.url !== path) return void response.writeHead(404).end();
    response.flushHeaders();
    const fail = (problem: Problem): undefined => {
      relay.problem ??= problem;
    };
    const starting = proxyStdio(
      target,
      { stdin: request, stdout: response, stderr: new PassThrough().resume() },
      recorder,
    );
    starting
      .then(({ ended }) => ended)
      .catch(fail)
      .finally(() => response.end());
    started.push(starting.catch(fail));
  });
  const relay: Relay = {
    server: { command: process.execPath, args: [script] },
    async close() {
      await listener.close();
      for (const proxy of await Promise.all(started)) if (proxy) await stop(proxy, recorder.limits.exitMs);
    },
  };
  writeFileSync(script, bridge(listener.origin + path));
  return relay;
}

/** Its stdin has been closed. */
async function stop({ ended, signal }: StdioProxy, exitMs: number): Promise<void> {
  const over = ended.catch(() => true);
  for (const next of ["SIGTERM", "SIGKILL"] as const) if (!(await within(exitMs, over))) signal(next);
  await over;
}
