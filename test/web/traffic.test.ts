import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { isProblemRow } from "../../src/faces/web/traffic/summary.js";
import { workbench } from "../support/cli.js";
import { DEMO } from "../support/demo.js";
import { httpFixture } from "../support/http-fixture.js";
import { kitServer } from "../support/servers.js";
import { logOf, PATIENTLY, SERVER } from "./traffic-support.js";

const stdio = (body: string) => ["--", ...kitServer(body)];
const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);

test("each request is paired with its answer in either direction, and says how it went", async () => {
  const log = await logOf(
    stdio(`serve({ tools: {
      asks: async (_, { id }) => text(JSON.stringify(await ask("ping", undefined, id))),
      fails: () => ({ ...text("no"), isError: true }),
      hangs: () => SILENCE,
      neither: (_, { id }) => (send({ id }), SILENCE),
      strays: () => (send({ id: 999, result: {} }), text("")),
      typed: { outputSchema: { type: "object", required: ["n"] }, run: () => ({ ...text("{}"), structuredContent: {} }) },
      crashes: () => (console.error("out of memory"), process.exit(3)),
    } })`),
  );
  const asks = await log.callTool("asks");
  const answered = await log.row({ id: asks.id, status: "ok" });
  const { events, opening, answer } = await log.detail(answered);
  expect(answered).toMatchObject({ subject: "asks", topic: "tools", bytes: events[answer.event].text.length });
  expect(JSON.parse(events[opening.event].text).method).toBe("tools/call");
  // The server's own request had the same id.
  expect(JSON.parse(events[answer.event].text).result.content).toHaveLength(1);
  await log.row({ name: "ping", from: "server", status: "ok" });

  await log.row({ id: (await log.callTool("fails")).id, status: "toolError" });
  await log.row({ id: (await log.callTool("unknown")).id, status: "error", code: -32602 });
  await log.row({ id: (await log.callTool("neither")).id, status: "malformed", level: "error" });
  await log.callTool("strays");
  expect(rulesOf(await log.detail(await log.row({ kind: "response" })))).toEqual(["jsonrpc/response-id"]);

  // This check ends after later traffic may have come.
  const typed = await log.row({ id: (await log.callTool("typed")).id, level: "error" });
  expect(rulesOf(await log.detail(typed))).toEqual(["tools/output-conforms"]);

  const cancelled = await log.callTool("hangs");
  cancelled.cancel();
  expect((await log.detail(await log.row({ id: cancelled.id, status: "cancelled" }))).reason).toContain("cancelled");

  await log.call("servers.ping", SERVER);
  await log.row({ name: "ping", from: "client", isHousekeeping: true, status: "ok" });
  await log.resend(asks.id, "ping").done;
  await log.row({ name: "ping", isResent: true, isHousekeeping: undefined });

  const waiting = await log.callTool("hangs");
  await log.callTool("crashes");
  await log.row({ id: waiting.id, status: "unanswered" });
  await log.row({ kind: "stderr", subject: "out of memory" });
  await log.row({ kind: "exit", status: "failed", code: 3 });
  expect(isProblemRow(await log.row({ name: "server/discover", status: "error" }))).toBe(false);

  await log.call("servers.reconnect", SERVER);
  await log.row({ name: "initialize", connection: 2, status: "ok" });
});

test("a connection that never opens keeps its rows and findings", async () => {
  const log = await logOf(
    stdio(`console.log("Usage: server FILE"); console.log('{"jsonrpc": '); process.exitCode = 2;`),
  );
  const banner = await log.row({ kind: "stray", subject: "Usage: server FILE", level: "error" });
  expect(rulesOf(await log.detail(banner))).toEqual(["stdio/stdout-only-messages"]);
  expect(isProblemRow(await log.row({ kind: "exit", code: 2 }))).toBe(true);
  expect((await log.detail(await log.row({ subject: '{"jsonrpc": ' }))).events[0].text).toBe('{"jsonrpc": ');
  expect(isProblemRow(await log.row({ kind: "request", status: "unanswered" }))).toBe(true);
});

test("an HTTP exchange is on the row of its message, with an error page, a cut stream and a cancellation", async () => {
  const server = await httpFixture(
    (it) => {
      if (it.params?.name === "gateway") return it.status(502, { "Content-Type": "text/html" }, "<h1>Bad gateway</h1>");
      if (it.params?.name === "ends") return it.stream().end(": nothing\n\n");
      if (it.params?.name === "waits") return it.stream().write(": waiting\n\n") || true;
    },
    { stateless: true },
  );
  const log = await logOf(["--url", server.url, "--header", "X-Api-Key: k!y", "--header", "X-Team: blue"]);
  const gateway = await log.row({ id: (await log.callTool("gateway")).id, status: "http", code: 502 });
  await vi.waitFor(async () => expect((await log.detail(gateway)).events).toHaveLength(5), PATIENTLY);
  const [request, , response, body] = (await log.detail(gateway)).events;
  expect(Object.fromEntries(request.headers)).toMatchObject({ "X-Api-Key": "[REDACTED]", "X-Team": "blue" });
  expect([response.status, body.text]).toEqual([502, "<h1>Bad gateway</h1>"]);
  expect(await log.search("k!y")).toEqual([]);
  expect(await log.search("blue bad gateway")).toEqual([gateway.id]);
  expect(await log.exported()).not.toContain("k!y");

  await log.row({ id: (await log.callTool("ends")).id, status: "unanswered" });
  const waits = await log.callTool("waits");
  await vi.waitFor(async () => expect((await log.detail(waits)).events.at(-1).kind).toBe("sse"), PATIENTLY);
  waits.cancel();
  await log.row({ id: waits.id, status: "cancelled" });
});

test("a request whose stream is resumed is waiting again, and is no problem once it is answered", async () => {
  const resumed = [];
  const server = await httpFixture((it) => {
    if (it.method === "tools/call") return it.stream().end("id: e1\nretry: 1\ndata:\n\n");
    if (it.headers["last-event-id"] === "e1") return resumed.push(it.stream());
  });
  const log = await logOf(["--protocol-version", "legacy", "--url", server.url]);
  const { id } = await log.callTool("t");
  await vi.waitUntil(() => resumed.length > 0, PATIENTLY);
  expect((await log.detail({ id })).summary.status).toBe("pending");
  resumed[0].end(`data: ${server.sent("tools/call")[0].frame({ result: { content: [] } })}\n\n`);
  const { events } = await log.detail(await log.row({ id, status: "ok" }));
  expect(events.flatMap(({ method }) => method ?? [])).toEqual(["POST", "GET"]);
  await log.row({ name: "GET", code: 405 });
  expect(log.rows().filter(isProblemRow)).toEqual([]);
});

test("secrets are masked everywhere, and a resend sends the real value or nothing", async () => {
  const log = await logOf(
    stdio(`serve({ tools: { login: (args) => {
      fs.appendFileSync("got", JSON.stringify(args) + "\\n");
      console.error("using " + process.env.SERVICE_TOKEN);
      process.stdout.write('{"jsonrpc":"2.0","method":"x/y","params":{"city":"\\\\uc11c\\\\uc6b8"}}\\n');
      return text(JSON.stringify({ password: "in-the-text" }));
    } } })`),
    { env: { SERVICE_TOKEN: "from-the-environment" } },
  );
  const { id, done } = await log.callTool("login", { user: "kim", password: "p!1", secrets: ["s!1", "s!2"] });
  await done;
  const details = await Promise.all(
    [{ id, status: "ok" }, { kind: "stderr" }].map(async (wanted) => log.detail(await log.row(wanted))),
  );
  const draft = await log.call("traffic.draft", { source: SERVER, id });
  const shown = JSON.stringify([log.watching.events, details, draft, await log.exported()]);
  for (const secret of ["p!1", "s!1", "in-the-text", "from-the-environment"]) {
    expect(shown).not.toContain(secret);
    expect(await log.search(secret)).toEqual([]);
  }
  expect(await log.search("KIM redacted")).toEqual([id]);
  expect(await log.search("서울")).toEqual([(await log.row({ name: "x/y" })).id]);

  const masked = { user: "kim", password: "[REDACTED]", secrets: ["[REDACTED]", "[REDACTED]"] };
  expect(draft).toEqual({ method: "tools/call", params: { name: "login", arguments: masked }, hasSecrets: true });
  const resend = (change: object, more?: object) =>
    log.resend(id, "tools/call", { name: "login", arguments: { ...masked, ...change } }, more).done;
  expect(await resend({ user: "lee" })).toEqual({ masks: [] });
  const unknown = { user: "[REDACTED]", password: "[REDACTED]!", secrets: ["[REDACTED]"] };
  expect(await resend(unknown)).toEqual({ masks: ["/arguments/user", "/arguments/password", "/arguments/secrets/0"] });
  await resend(unknown, { sendsMasks: true });
  expect(
    log.project
      .read("got")
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => JSON.parse(line)),
  ).toEqual([{ user: "lee", password: "p!1", secrets: ["s!1", "s!2"] }, unknown]);
});

test("a flood drops the oldest rows, shows the answer that follows it, and leaves an export that can be judged", async () => {
  const log = await logOf([
    ...["--limit", "uiLogBytes=100000"],
    ...stdio(`
      const progress = ({ params }, progress) => notify("notifications/progress", { ...params._meta, progress });
      serve({ tools: {
        floods: (_, request) => { for (let n = 1; n <= 3000; n++) progress(request, n); return text("done"); },
        brief: (_, request) => { for (let n = 1; n <= 100; n++) progress(request, n); return text("done"); },
        large: () => text("x".repeat(70_000)),
      } })`),
  ]);
  const { id } = await log.row({ name: "tools/list", status: "ok" });
  const call = (name: string) => log.resend(id, "tools/call", { name }).done;
  await call("floods");
  const answered = await log.row({ subject: "floods", status: "ok" });
  expect(answered.id).toBeGreaterThan(3000);
  expect(log.rows().length).toBeLessThan(200);
  expect(log.rows().length).toBe(log.rows().at(-1).id - log.state().firstId + 1);
  await expect(log.detail({ id })).rejects.toMatchObject({ message: "That row is no longer in the log." });

  // This leaves some of a call's progress without the call.
  await call("brief");
  await call("large");
  await log.row({ subject: "large", status: "ok" });
  expect(log.rows()[0].name).toBe("notifications/progress");
  const file = log.project.write("export.ndjson", await log.exported());
  const { code, json } = await workbench(["conformance", "--from", file, "--json"]);
  expect([code, rulesOf(json)]).toEqual([0, ["tools/result-size"]]);
});

test("the probes that a slow server of the stateless era refuses are no problems", async () => {
  const slowDemo = `setTimeout(() => import(${JSON.stringify(pathToFileURL(DEMO).href)}), 1500)`;
  const log = await logOf(["--", process.execPath, "--input-type=module", "--eval", slowDemo]);
  await log.row({ name: "server/discover", status: "ok" });
  expect(isProblemRow(await log.row({ name: "ping", code: -32601 }))).toBe(false);
  expect(isProblemRow(await log.row({ name: "initialize", code: -32022 }))).toBe(false);
});
