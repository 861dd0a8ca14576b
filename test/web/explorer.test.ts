import { expect, test } from "vitest";
import { startDemoHttp } from "../support/demo.js";
import { greeting, httpFixture } from "../support/http-fixture.js";
import { startUi } from "../support/ui.js";
import { PATIENTLY, redirectAfter, startProtected, startWorkspace } from "../support/ui-servers.js";

/** A command-line client, with no token. It gives the status and the body. */
function clientOf({ origin }: { origin: string }) {
  const send = async (path: string, init?: RequestInit) => {
    const response = await fetch(`${origin}/api/${path}`, init);
    return [response.status, await response.json()];
  };
  return {
    get: (path: string) => send(path),
    post: (path: string, body: unknown = {}) => send(path, { method: "POST", body: JSON.stringify(body) }),
  };
}

const saying = (words: string) => ({ error: expect.stringContaining(words) });

test("the documented routes work against the demo server, until it dies", async ({ onTestFinished }) => {
  const [ui, demo] = await Promise.all([startUi(), startDemoHttp()]);
  onTestFinished(demo.stop);
  const { get, post } = clientOf(ui);
  expect(await get("status")).toMatchObject([
    200,
    { connected: false, server_info: null, capabilities: null, error: null },
  ]);
  for (const path of ["tools", "resources", "prompts"])
    expect(await get(path)).toEqual([400, { error: "Not connected" }]);
  for (const path of ["tools/call", "resources/read", "prompts/get"])
    expect(await post(path)).toEqual([400, { error: "Not connected" }]);
  expect(await post("disconnect")).toEqual([200, { status: "already disconnected" }]);

  expect(await post("connect", { url: demo.url, protocol: "legacy", auth_type: null })).toMatchObject([
    200,
    { status: "connected", server_info: { name: expect.stringContaining("demo") } },
  ]);
  expect((await get("status"))[1]).toMatchObject({ protocol_version: "2025-11-25", transport: "streamable-http" });
  expect(await post("disconnect")).toEqual([200, { status: "disconnected" }]);
  await post("connect", { url: demo.url });
  expect((await get("status"))[1]).toMatchObject({ connected: true, protocol_version: "2026-07-28", error: null });
  expect(await get("ping")).toEqual([200, { alive: true, error: null }]);

  const [[, { tools }], [, { resources, resourceTemplates }], [, { prompts }]] = await Promise.all(
    ["tools", "resources", "prompts"].map(get),
  );
  expect(tools).toContainEqual(expect.objectContaining({ name: "create_note", _meta: null }));
  expect(resourceTemplates[0]).toHaveProperty("uriTemplate");
  expect(await post("tools/call", { name: "get_weather", arguments: { city: "Seoul" } })).toMatchObject([
    200,
    { isError: false, content: [{ type: "text", text: expect.stringContaining("Seoul"), annotations: null }] },
  ]);
  expect(await post("tools/call", { name: "get_weather" })).toMatchObject([200, { isError: true }]);
  const { uri } = resources[0];
  expect(await post("resources/read", { uri })).toMatchObject([200, { contents: [{ uri, _meta: null }] }]);
  const values = Object.fromEntries(
    prompts[0].arguments.filter((each) => each.required).map(({ name }) => [name, "x"]),
  );
  expect((await post("prompts/get", { name: prompts[0].name, arguments: values }))[1].messages[0].role).toBe("user");
  expect(await post("prompts/get", { name: "nothing" })).toEqual([500, saying("nothing")]);
  expect(await post("tools/call", {})).toEqual([400, saying("name")]);
  expect(await post("resources/read", {})).toEqual([400, saying("uri")]);

  await demo.stop();
  expect((await get("status"))[1]).toMatchObject({ connected: false, server_info: null, ...saying(demo.url) });
  expect((await get("ping"))[1].alive).toBe(false);
});

test("a bad connect is a 400 that keeps the connection, and a failed one names its first cause", async () => {
  const [ui, server, locked] = await Promise.all([startUi(), httpFixture(), httpFixture((each) => each.status(401))]);
  const { get, post } = clientOf(ui);
  const { url } = server;
  await post("connect", { url, auth_type: "bearer", auth_value: "first-secret" });
  expect(server.sent("initialize")[0].headers.authorization).toBe("Bearer first-secret");
  const mistakes = [
    [{ command: "node", kind: "command" }, "url"],
    [[], "JSON object"],
    [{ url: "file:///etc/hosts" }, "http://"],
    [{ url, auth_type: "basic" }, "auth_type"],
    [{ url, auth_type: "bearer", auth_value: " " }, "token is empty"],
    [{ url, auth_type: "header", auth_value: "v" }, "no name"],
    [{ url, auth_type: "header", header_name: "X", auth_value: "a\r\nb" }, "line break"],
  ];
  for (const [body, words] of mistakes) expect(await post("connect", body)).toEqual([400, saying(words)]);
  expect((await get("status"))[1].connected).toBe(true);

  await post("connect", { url, auth_type: "header", header_name: "X-Key", auth_value: "second" });
  expect(server.sent("initialize")[1].headers).toMatchObject({ "x-key": "second" });
  expect(await post("connect", { url: locked.url })).toEqual([502, saying("HTTP 401")]);
  expect((await get("status"))[1]).toMatchObject({ connected: false, ...saying("HTTP 401") });
  await expect.poll(() => server.sent("DELETE"), PATIENTLY).toHaveLength(2);
});

test("a connect that times out is a 504, and is given up", async () => {
  const [ui, silent] = await Promise.all([startUi(["--startup-timeout", "300"]), httpFixture(() => true)]);
  const { get, post } = clientOf(ui);
  expect(await post("connect", { url: silent.url })).toEqual([504, saying("timed out")]);
  await expect.poll(() => silent.seen.every(({ response }) => response.destroyed), PATIENTLY).toBe(true);
  expect((await get("status"))[1].connected).toBe(false);
});

test("lists are paged and say when they fail, and numbers stay exact", async () => {
  const server = await httpFixture((exchange) => {
    const { method, params, id, body } = exchange;
    if (method === "initialize") {
      const result = { ...greeting(params.protocolVersion), capabilities: { tools: {}, prompts: {} } };
      return exchange.result(result, { "Mcp-Session-Id": "own" });
    }
    if (method === "tools/list") {
      const tools = [{ name: params?.cursor ?? "first", inputSchema: { type: "object" } }];
      return exchange.result({ tools, nextCursor: params?.cursor ? undefined : "second" });
    }
    if (method === "prompts/list") return exchange.error({ code: -32603, message: "no database" });
    if (method !== "tools/call") return false;
    const answer = `{"jsonrpc":"2.0","id":${id},"result":{"content":[],"structuredContent":${/\{"n":\d+\}/.exec(body)}}}`;
    return exchange.status(200, { "Content-Type": "application/json" }, answer);
  });
  server.sessions.add("own");
  const ui = await startUi();
  const { get, post } = clientOf(ui);
  await post("connect", { url: server.url });
  expect((await get("tools"))[1].tools).toMatchObject([{ name: "first", description: null }, { name: "second" }]);
  expect(await get("prompts")).toEqual([200, { prompts: [], ...saying("no database") }]);
  expect(await get("resources")).toEqual([200, { resources: [], resourceTemplates: [] }]);
  const body = '{"name":"first","arguments":{"n":9007199254740993}}';
  const answer = await fetch(`${ui.origin}/api/tools/call`, { method: "POST", body });
  expect(await answer.text()).toContain('{"n":9007199254740993}');
});

test("the routes see neither the app's servers nor its tokens, and sign in by themselves", async () => {
  const [ui, server] = await Promise.all([startWorkspace(), startProtected()]);
  const { get, post } = clientOf(ui);
  const connecting = ui.connect({ url: server.url, auth: "oauth" });
  const { page } = await ui.nextSignIn();
  expect((await get("status"))[1].authorization_url).toBeNull();
  await fetch(await redirectAfter(page));
  const { id: serverId } = await connecting;
  expect(await get("tools")).toEqual([400, { error: "Not connected" }]);
  expect(await post("connect", { url: server.url })).toEqual([502, saying("HTTP 401")]);

  const [status, { authorization_url: own }] = await post("connect", { url: server.url, auth_type: "oauth" });
  expect(status).toBe(202);
  expect((await get("status"))[1]).toMatchObject({ connected: false, authorization_url: own });
  await fetch(await redirectAfter(own));
  await expect.poll(async () => (await get("status"))[1].connected, PATIENTLY).toBe(true);
  expect((await post("connect", { url: server.url, auth_type: "oauth" }))[0]).toBe(200);
  expect(await post("oauth/forget")).toEqual([200, { status: "forgotten" }]);
  expect((await post("connect", { url: server.url, auth_type: "oauth" }))[0]).toBe(202);

  await ui.call("servers.ping", { serverId });
  expect(server.pages).toBe(2);
  expect(new Set(ui.signIns.flat().map((each) => each.page))).toEqual(new Set([page]));
});
