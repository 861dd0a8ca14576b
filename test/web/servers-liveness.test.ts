import { expect, onTestFinished, test, vi } from "vitest";
import { joinWords } from "../../src/base/text/command-words.js";
import { PATIENCE_MS, QUIET_MS } from "../../src/faces/web/servers/liveness.js";
import { Server } from "../../src/faces/web/servers/server.js";
import { startDemoHttp } from "../support/demo.js";
import { type Exchange, httpFixture, TOOLS } from "../support/http-fixture.js";
import { kitServer } from "../support/servers.js";
import { PATIENTLY, startWorkspace } from "../support/ui-servers.js";
import { follow } from "./traffic-support.js";

const LISTEN = "subscriptions/listen";

function acknowledge(exchange: Exchange) {
  const _meta = { "io.modelcontextprotocol/subscriptionId": exchange.id };
  const params = { _meta, notifications: exchange.params.notifications };
  const frame = { jsonrpc: "2.0", method: "notifications/subscriptions/acknowledged", params };
  exchange.stream().write(`data: ${JSON.stringify(frame)}\n\n`);
  return true;
}

test("a process that dies shows with its exit code and stderr, and its lists stay", async () => {
  const ui = await startWorkspace();
  const dying =
    'serve({ tools: { t() {} }, handlers: { ping() { console.error("out of cheese"); process.exit(7); } } })';
  const { id: serverId } = await ui.connect({ command: joinWords(kitServer(dying)), protocol: "legacy" });
  await ui.until(({ lists }) => lists.tools.count === 1);
  await expect(ui.call("servers.ping", { serverId })).rejects.toMatchObject({ code: "closed" });
  const { problem, info } = await ui.until(({ state }) => state === "failed");
  expect(problem.message).toBe("The server exited with code 7.");
  expect(problem.evidence).toContainEqual({ label: "stderr", text: "out of cheese" });
  expect(info.serverInfo.name).toBe("kit");
  expect(await ui.call("servers.list", { serverId, list: "tools" })).toMatchObject({ items: [{ name: "t" }] });
});

/** A server of the app in this process, whose quiet spells pass only when the test says so. */
async function onOurClock(url: string, protocolVersion = "auto") {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const beforePing = vi.fn();
  const plan = { target: { url }, protocolVersion };
  const server = new Server("1", plan, { prepare: (target) => target, options: {}, beforePing });
  onTestFinished(async () => {
    vi.useRealTimers();
    await server.disconnect();
  });
  const until = (isReady: (view) => unknown) =>
    new Promise((resolve) => {
      const look = () => isReady(server.view) && resolve(server.view);
      server.changes.add(look);
      look();
    });
  await server.connect();
  await until(({ lists }) => lists.tools.version > 0);
  return { server, beforePing, until };
}

test.each(["2026-07-28", "legacy"])("an endpoint that dies shows before any quiet spell, in %s", async (revision) => {
  const demo = await startDemoHttp();
  onTestFinished(demo.stop);
  const { until } = await onOurClock(demo.url, revision);
  // A server that is asked to stop ends its streams in good order, which is no sign of death.
  await demo.crash();
  expect((await until(({ state }) => state === "failed")).problem.code).toBe("network");
});

test("a ping goes only after a quiet spell, and silence is a doubt that passes", async () => {
  let answer = (exchange: Exchange): unknown => exchange.error({ code: -32601, message: "No pings here" });
  const fixture = await httpFixture((exchange) => exchange.method === "ping" && answer(exchange));
  const { server, beforePing, until } = await onOurClock(fixture.url);
  for (const _ of [1, 2, 3]) {
    vi.advanceTimersByTime(QUIET_MS - 1);
    await server.connection.callTool("t");
  }
  expect(beforePing).not.toHaveBeenCalled();
  vi.advanceTimersByTime(QUIET_MS);
  expect(beforePing).toHaveBeenCalledOnce();
  expect(await server.check()).toBeUndefined();

  const held = new Promise<Exchange>((resolve) => {
    answer = (exchange) => resolve(exchange) ?? true;
  });
  vi.advanceTimersByTime(QUIET_MS + PATIENCE_MS);
  expect(server.view).toMatchObject({ state: "connected", doubt: { code: "timeout" } });
  (await held).result({});
  await until(({ doubt }) => !doubt);
  await server.connection.callTool("t");

  answer = (exchange) => exchange.status(429);
  await server.check();
  expect(server.view).toMatchObject({ state: "connected", doubt: { message: expect.stringContaining("429") } });
  answer = (exchange) => exchange.status(502);
  vi.advanceTimersByTime(QUIET_MS);
  expect((await until(({ state }) => state === "failed")).problem.message).toContain("HTTP 502");
});

test("a flood of list changes is joined, and the last one is not missed", async () => {
  const ui = await startWorkspace();
  const flooding = `let [count, readings] = [0, 0];
    const tools = () => Array.from({ length: count }, (_, index) => ({ name: "t" + index, inputSchema: { type: "object" } }));
    serve({ capabilities: { tools: { listChanged: true } }, handlers: {
      "tools/list": () => (fs.writeFileSync("readings", String(++readings)), { tools: tools() }),
      ping() { while (count++ < 499) notify("notifications/tools/list_changed"); return {}; },
    } })`;
  const { id: serverId } = await ui.connect({ command: joinWords(kitServer(flooding)), protocol: "legacy" });
  await ui.until(({ lists }) => lists.tools.count === 0);
  await ui.call("servers.ping", { serverId });
  await ui.until(({ lists }) => lists.tools.count === 500);
  expect(Number(ui.project.read("readings"))).toBeLessThan(20);
});

test("a subscription that is refused is said, and a list that fails has no count", async () => {
  const refuse = (exchange: Exchange) => exchange.error({ code: -32603, message: `${exchange.method} is broken` });
  const fixture = await httpFixture((exchange) => exchange.method !== "server/discover" && refuse(exchange), {
    stateless: true,
  });
  const ui = await startWorkspace(["--url", fixture.url]);
  const { state, subscriptionProblem, lists } = await ui.until(
    (view) => view.subscriptionProblem && view.lists.tools.version > 0,
  );
  expect([state, lists.tools.count]).toEqual(["connected", undefined]);
  expect(subscriptionProblem.message).toContain(`${LISTEN} is broken`);
});

test("a subscription that drops is made again, and what changed meanwhile is read", async () => {
  const tools = [...TOOLS.tools];
  const fixture = await httpFixture(
    (exchange) =>
      (exchange.method === LISTEN && acknowledge(exchange)) ||
      (exchange.method === "tools/list" && exchange.result({ resultType: "complete", tools })),
    { stateless: true },
  );
  const ui = await startWorkspace(["--url", fixture.url]);
  await ui.until(({ lists }) => lists.tools.count === 1);
  tools.push({ ...tools[0], name: "new" });
  (await vi.waitUntil(() => fixture.sent(LISTEN)[0], PATIENTLY)).response.end();
  await ui.until(({ lists, subscriptionProblem }) => lists.tools.count === 2 && !subscriptionProblem);
  expect(fixture.sent(LISTEN)).toHaveLength(2);
});

test("a server that forgot its session has its lists read again", async () => {
  let { tools } = TOOLS;
  const fixture = await httpFixture((exchange) => exchange.method === "tools/list" && exchange.result({ tools }));
  const ui = await startWorkspace(["--url", fixture.url]);
  const { id: serverId } = await ui.until(({ lists }) => lists.tools.count === 1);
  tools = [];
  fixture.sessions.clear();
  await ui.call("servers.ping", { serverId });
  await ui.until(({ lists }) => lists.tools.count === 0);
  const { events } = ui.start("servers.watchFindings", { serverId });
  await expect.poll(() => events.at(-1)?.map(({ rule }) => rule), PATIENTLY).toContain("http/session-expired");
  await follow(ui, { serverId }).row({ kind: "finding", name: "http/session-expired" });
});
