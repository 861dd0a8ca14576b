import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { get } from "node:http";
import { createInterface } from "node:readline";
import { inflateSync } from "node:zlib";
import { Client, type ClientOptions, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, onTestFinished, test } from "vitest";
import { VERSION } from "../src/base/util/version.js";
import { DEMO, startDemoHttp } from "./support/demo.js";

const STATELESS = "2026-07-28";
const VERSION_KEY = "io.modelcontextprotocol/protocolVersion";
const CLIENT = { name: "demo-test", version: "1.0.0" };
const _meta = { [VERSION_KEY]: STATELESS, "io.modelcontextprotocol/clientCapabilities": { roots: {} } };

const rpc = (id: number, method: string, params?: object) => ({ jsonrpc: "2.0", id, method, params });
const initialize = (protocolVersion = "2025-11-25") =>
  rpc(0, "initialize", { protocolVersion, capabilities: {}, clientInfo: CLIENT });
const text = (value: unknown) => [{ type: "text", text: value }];

async function httpUrl() {
  const { url, stop } = await startDemoHttp();
  onTestFinished(stop);
  return url;
}

describe.each([
  ["stdio", "2025-11-25"],
  ["stdio", STATELESS],
  ["http", "2025-11-25"],
  ["http", STATELESS],
])("the official client on %s in %s", (transport, revision) => {
  const stateless = revision === STATELESS;

  async function connect(options: ClientOptions = {}) {
    const versionNegotiation = { mode: stateless ? { pin: STATELESS } : ("legacy" as const) };
    const client = new Client(CLIENT, { ...options, versionNegotiation });
    const listening = new EventTarget();
    const ready = transport === "http" && !stateless ? once(listening, "open") : undefined;
    const watchedFetch = async (url: string | URL, init?: RequestInit) => {
      const response = await fetch(url, init);
      if (init?.method === "GET") listening.dispatchEvent(new Event("open"));
      return response;
    };
    await client.connect(
      transport === "http"
        ? new StreamableHTTPClientTransport(new URL(await httpUrl()), { fetch: watchedFetch })
        : new StdioClientTransport({ command: process.execPath, args: [DEMO] }),
    );
    onTestFinished(() => client.close());
    // Announcements travel on the GET stream, which the client opens in the background.
    await ready;
    const { tools } = await client.listTools();
    const call = (name: string, input = {}) => client.callTool({ name, arguments: input });
    return { client, tools, call };
  }

  test("describes itself, and serves weather, an image, the welcome note and the prompt", async () => {
    const { client, tools, call } = await connect();
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    expect(client.getServerVersion()).toMatchObject({ name: "mcp-workbench-demo", version: VERSION });
    expect(client.getInstructions()).toContain("note://welcome");
    const effects = tools.map(({ name, annotations }) => [
      name,
      annotations?.readOnlyHint ? "reads" : annotations?.destructiveHint ? "destroys" : "adds",
    ]);
    expect(Object.fromEntries(effects)).toEqual({
      get_weather: "reads",
      create_note: "adds",
      get_note: "reads",
      update_note: "destroys",
      delete_note: "destroys",
      list_roots: "adds",
      summarize: "adds",
      ask_name: "adds",
      count_down: "reads",
      count_words: "reads",
      draw_swatch: "reads",
    });

    const seoul = { city: "Seoul", temperature: 11, condition: "sunny", humidity: 67 };
    expect(await call("get_weather", { city: "Seoul" })).toMatchObject({
      structuredContent: seoul,
      content: text(JSON.stringify(seoul)),
    });
    expect((await call("get_weather", { city: "서울" })).structuredContent).toMatchObject({ city: "서울" });
    expect(await call("get_weather")).toMatchObject({ isError: true, content: text(expect.stringContaining("city")) });
    await expect(call("no_such_tool")).rejects.toMatchObject({ code: -32602 });

    const [image] = (await call("draw_swatch", { color: "#ff8000" })).content;
    expect(image).toMatchObject({ type: "image", mimeType: "image/png" });
    const png = Buffer.from(image.data, "base64");
    expect(png.toString("latin1", 1, 4)).toBe("PNG");
    expect(png.includes(Buffer.from("PLTE\xff\x80\x00", "latin1"))).toBe(true);
    expect(inflateSync(png.subarray(png.indexOf("IDAT") + 4))).toHaveLength(32 * 5);

    expect((await client.readResource({ uri: "note://welcome" })).contents).toMatchObject([
      { text: expect.stringContaining("Welcome") },
    ]);
    expect((await client.getPrompt({ name: "greet", arguments: { name: "Tester" } })).messages).toEqual([
      { role: "user", content: { type: "text", text: "Greet Tester in a friendly style." } },
    ]);
    await expect(client.getPrompt({ name: "greet" })).rejects.toMatchObject({ code: -32602 });
    const styles = await client.complete({
      ref: { type: "ref/prompt", name: "greet" },
      argument: { name: "style", value: "f" },
    });
    expect(styles.completion.values).toEqual(["formal", "friendly"]);
    await expect(client.listPrompts({ cursor: "made-up" })).rejects.toMatchObject({ code: -32602 });
  });

  test("keeps notes, and announces changes to those who asked", async () => {
    const { client, call } = await connect();
    const heard: string[] = [];
    client.setNotificationHandler("notifications/resources/list_changed", () => void heard.push("list"));
    client.setNotificationHandler("notifications/resources/updated", ({ params }) => void heard.push(params.uri));
    const uri = "note://notes/1";
    if (stateless) await client.listen({ resourcesListChanged: true, resourceSubscriptions: [uri] });
    else await client.subscribeResource({ uri });

    const first = { title: "First", content: "one" };
    expect((await call("create_note", first)).structuredContent).toEqual({ id: 1, uri, ...first });
    expect((await call("create_note", first)).structuredContent).toMatchObject({ id: 2 });
    await call("update_note", { id: 2, content: "nobody subscribed" });
    await call("update_note", { id: 1, content: "changed" });
    await call("delete_note", { id: 2 });
    await expect.poll(() => heard, { timeout: 30_000 }).toEqual(["list", "list", uri, "list"]);

    expect((await call("get_note", { id: 1 })).structuredContent).toMatchObject({ content: "changed" });
    expect((await client.readResource({ uri })).contents).toMatchObject([{ text: "changed" }]);
    expect((await client.listResources()).resources.map((resource) => resource.uri)).toEqual(["note://welcome", uri]);
    const ids = await client.complete({
      ref: { type: "ref/resource", uri: "note://notes/{id}" },
      argument: { name: "id", value: "" },
    });
    expect(ids.completion.values).toEqual(["1"]);
    for (const tool of ["get_note", "update_note", "delete_note"]) {
      expect(await call(tool, { id: 2, content: "" })).toMatchObject({
        isError: true,
        content: text(expect.stringContaining("no note with id 2")),
      });
    }
    await expect(client.readResource({ uri: "note://notes/2" })).rejects.toThrow("not found");
  });

  test("asks the client for roots, a summary and a name", async () => {
    const { client, call } = await connect({ capabilities: { roots: {}, sampling: {}, elicitation: {} } });
    const roots = [{ uri: "file:///project", name: "Project" }];
    client.setRequestHandler("roots/list", () => ({ roots }));
    client.setRequestHandler("sampling/createMessage", ({ params }) => ({
      role: "assistant",
      model: "echo",
      content: params.messages[0].content,
    }));
    const answers = [{ action: "accept", content: { name: "Tester" } }, { action: "decline" }, { action: "cancel" }];
    client.setRequestHandler("elicitation/create", () => answers.shift());

    expect((await call("list_roots")).structuredContent).toEqual({ roots });
    expect((await call("summarize", { text: "A tale" })).content).toEqual(
      text("Summarize this in one sentence:\n\nA tale"),
    );
    expect((await call("ask_name")).content).toEqual(text("Hello, Tester!"));
    expect((await call("ask_name")).content).toEqual(text("The user declined to give a name."));
    expect((await call("ask_name")).content).toEqual(text("The user dismissed the question."));
  });

  test("names the capability that a client lacks", async () => {
    const { call } = await connect();
    for (const [tool, capability] of [
      ["list_roots", "roots"],
      ["summarize", "sampling"],
      ["ask_name", "elicitation"],
    ]) {
      const outcome = await call(tool, { text: "A tale" }).catch((error) => error);
      expect(outcome).toMatchObject(
        stateless
          ? { code: -32021, data: { requiredCapabilities: { [capability]: {} } } }
          : { isError: true, content: text(expect.stringContaining(capability)) },
      );
    }
  });

  test("logs at the level asked for, reports progress and survives a cancellation", async () => {
    const { client, call } = await connect();
    const logs: unknown[] = [];
    client.setNotificationHandler("notifications/message", ({ params }) => void logs.push(params.data));
    for (const level of ["error", "info"] as const) {
      if (!stateless) await client.setLoggingLevel(level);
      const _meta = stateless ? { "io.modelcontextprotocol/logLevel": level } : {};
      const result = await client.callTool({ name: "count_down", arguments: { intervalMs: 0 }, _meta });
      expect(result.content).toEqual(text("Counted down from 3."));
    }
    await expect.poll(() => logs, { timeout: 30_000 }).toEqual(["2 left", "1 left", "0 left"]);

    const cancel = new AbortController();
    const reports: unknown[] = [];
    const onprogress = (report: unknown) => {
      reports.push(report);
      cancel.abort(new Error("enough"));
    };
    const long = { name: "count_down", arguments: { steps: 100, intervalMs: 300 } };
    await expect(client.callTool(long, { signal: cancel.signal, onprogress })).rejects.toThrow("enough");
    expect(reports[0]).toEqual({ progress: 1, total: 100, message: "99 left" });
    expect((await call("count_words", { text: "no task here", delayMs: 0 })).content).toEqual(text("3 words"));
  });

  if (stateless) {
    test("runs count_words as a task for a client that supports tasks", async () => {
      const tasks = new TasksClientExtension();
      await connect({ extensions: [tasks] });
      const quick = await tasks.callTool({ name: "count_words", arguments: { text: "one two" } });
      expect(await tasks.waitFor(quick.task.taskId)).toMatchObject({
        status: "completed",
        result: { content: text("2 words") },
      });
      const slow = await tasks.callTool({ name: "count_words", arguments: { text: "", delayMs: 60_000 } });
      await tasks.cancel(slow.task.taskId);
      expect(await tasks.get(slow.task.taskId)).toMatchObject({ status: "cancelled" });
    });
  }
});

describe("raw stdio", () => {
  function start() {
    const child = spawn(process.execPath, [DEMO]);
    const closed = once(child, "close");
    onTestFinished(() => void child.kill());
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    const send = (message: unknown) =>
      child.stdin.write(`${typeof message === "string" ? message : JSON.stringify(message)}\n`);
    const next = async () => JSON.parse((await lines.next()).value);
    const ask = (message: unknown) => {
      send(message);
      return next();
    };
    return { child, closed, send, next, ask };
  }

  test("answers malformed lines, and stray messages do not choose the era", async () => {
    const { send, ask } = start();
    expect(await ask("{oops")).toMatchObject({ id: null, error: { code: -32700 } });
    expect(await ask("x".repeat(11 * 1024 * 1024))).toMatchObject({
      error: { message: "Parse error: the line is too long" },
    });
    expect(await ask({ jsonrpc: "2.0", id: 1 })).toMatchObject({ id: 1, error: { code: -32600 } });
    expect(await ask([rpc(1, "ping")])).toMatchObject({ id: null, error: { code: -32600 } });
    expect(await ask(rpc(2, "ping"))).toEqual({ jsonrpc: "2.0", id: 2, result: {} });
    expect(await ask(rpc(3, "tools/list"))).toMatchObject({ error: { code: -32602 } });
    send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 9 } });
    expect(await ask(rpc(4, "tools/list", { _meta }))).toMatchObject({ id: 4, result: { resultType: "complete" } });
  });

  test("checks every stateless request", async () => {
    const { ask } = start();
    const answer = (inputResponses: unknown) =>
      ask(rpc(1, "tools/call", { name: "list_roots", inputResponses, _meta }));
    expect(await answer({ unasked: {} })).toMatchObject({ result: { resultType: "input_required" } });
    expect(await answer({ roots: { roots: 5 } })).toMatchObject({ error: { code: -32602 } });
    expect(await answer("roots")).toMatchObject({ error: { code: -32602 } });
    expect(await ask(rpc(2, "tools/list", { _meta: { ..._meta, [VERSION_KEY]: "2099-01-01" } }))).toMatchObject({
      error: { code: -32022, data: { supported: [STATELESS], requested: "2099-01-01" } },
    });
    expect(await ask(rpc(3, "resources/read", { uri: "note://none", _meta }))).toMatchObject({
      error: { code: -32602 },
    });
  });

  test("falls back from discovery to 2025-03-26, with its batches and error codes", async () => {
    const { ask } = start();
    expect(await ask(rpc(1, "server/discover", { _meta }))).toMatchObject({
      result: { supportedVersions: [STATELESS] },
    });
    expect(await ask(initialize("2025-03-26"))).toMatchObject({ result: { protocolVersion: "2025-03-26" } });
    const answers = await ask([rpc(2, "ping"), rpc(3, "resources/read", { uri: "note://none" }), 7]);
    expect(Object.fromEntries(answers.map(({ id, result, error }) => [id, result ?? error.code]))).toEqual({
      2: {},
      3: -32002,
      null: -32600,
    });
  });

  test("sends nothing more for a cancelled call", async () => {
    const { send, next, ask } = start();
    const countDown = (id: number, steps: number, meta: object) =>
      rpc(id, "tools/call", { name: "count_down", arguments: { steps, intervalMs: 20 }, _meta: meta });
    expect(await ask(countDown(1, 100, { ..._meta, progressToken: 1 }))).toMatchObject({ params: { progress: 1 } });
    send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 1 } });
    // Progress may be in flight until the answer to a later request shows that the cancellation was read.
    send(rpc(2, "prompts/list", { _meta }));
    while ((await next()).id !== 2);
    expect(await ask(countDown(3, 5, _meta))).toMatchObject({ id: 3, result: {} });
  });

  test("answers what was piped in, and exits without waiting for a long call", async () => {
    const { child, closed, send, next } = start();
    send(rpc(1, "tools/call", { name: "count_down", arguments: { steps: 100, intervalMs: 1000 }, _meta }));
    send(rpc(2, "prompts/list", { _meta }));
    child.stdin.end();
    expect(await next()).toMatchObject({ id: 2, result: { prompts: [{ name: "greet" }] } });
    expect(await closed).toEqual([0, null]);
  });

  test.each(["SIGINT", "SIGTERM"] as const)("ends subscriptions and exits on %s", async (signal) => {
    const { child, closed, next, ask } = start();
    await ask(rpc(1, "subscriptions/listen", { notifications: { resourcesListChanged: true }, _meta }));
    child.kill(signal);
    expect(await next()).toMatchObject({ id: 1, result: { resultType: "complete" } });
    expect(await closed).toEqual([0, null]);
  });
});

describe("raw HTTP", () => {
  const accept = "application/json, text/event-stream";
  async function post(url: string, message: unknown, headers = {}) {
    const response = await fetch(url, {
      method: "POST",
      headers: { accept, "content-type": "application/json", ...headers },
      body: JSON.stringify(message),
    });
    return { status: response.status, headers: response.headers, body: await response.text() };
  }
  const openSession = async (url: string) => ({
    "mcp-session-id": (await post(url, initialize())).headers.get("mcp-session-id") ?? "",
    "mcp-protocol-version": "2025-11-25",
  });

  test("refuses a foreign Origin or Host, another path and a missing parameter header", async () => {
    const url = await httpUrl();
    expect((await post(url, initialize(), { origin: "https://site.invalid" })).status).toBe(403);
    expect((await post(url, initialize(), { origin: "http://localhost:5173" })).status).toBe(200);
    const [foreignHost] = await once(get(url, { headers: { host: "site.invalid" } }), "response");
    expect(foreignHost.resume().statusCode).toBe(403);
    expect((await post(`${url}/other`, initialize())).status).toBe(404);

    const weather = rpc(1, "tools/call", { name: "get_weather", arguments: { city: "Seoul" }, _meta });
    const headers = { "mcp-protocol-version": STATELESS, "mcp-method": "tools/call", "mcp-name": "get_weather" };
    expect(await post(url, weather, headers)).toMatchObject({ status: 400, body: expect.stringContaining("-32020") });
    expect((await post(url, weather, { ...headers, "mcp-param-city": "Seoul" })).status).toBe(200);
  });

  test("requires a session, resumes one stream of it and ends it", async () => {
    const url = await httpUrl();
    const session = await openSession(url);
    expect((await post(url, rpc(1, "ping"))).status).toBe(400);
    const { body } = await post(url, rpc(2, "resources/read", { uri: "note://none" }), session);
    expect(body).toContain("-32002");
    await post(url, rpc(3, "ping"), session);

    const primer = /^id: (\S+)\ndata: \n/.exec(body)?.[1] ?? "";
    const replayed = await (await fetch(url, { headers: { ...session, accept, "last-event-id": primer } })).text();
    expect(replayed.match(/"id":\d+/g)).toEqual(['"id":2']);

    expect((await fetch(url, { method: "DELETE", headers: session })).status).toBe(200);
    expect((await post(url, rpc(4, "ping"), session)).status).toBe(404);
  });

  test("ends the least recently used of 100 sessions to make room", async () => {
    const url = await httpUrl();
    const sessions = [];
    while (sessions.length < 100) sessions.push(await openSession(url));
    await post(url, rpc(1, "ping"), sessions[0]);
    await openSession(url);
    const pings = await Promise.all(sessions.slice(0, 3).map((session) => post(url, rpc(2, "ping"), session)));
    expect(pings.map(({ status }) => status)).toEqual([200, 404, 200]);
  });
});

describe("the command line", () => {
  const run = (...flags: string[]) => spawnSync(process.execPath, [DEMO, ...flags], { encoding: "utf8" });

  test("prints its help and version", () => {
    expect(run("--help")).toMatchObject({ status: 0, stdout: expect.stringContaining("--http [port]") });
    expect(run("--version")).toMatchObject({ status: 0, stdout: `${VERSION}\n` });
  });

  test.each([
    ["--htp", "unknown option '--htp'"],
    ["--http 65536", "from 0 to 65535"],
    ["--port", "argument missing"],
    ["--http 1 --port 2", "different ports"],
    ["extra", "too many arguments"],
  ])("refuses %s in one line", (flags, reason) => {
    const { status, stdout, stderr } = run(...flags.split(" "));
    expect([status, stdout, stderr.split("\n")]).toEqual([1, "", [expect.stringContaining(reason), ""]]);
  });

  test("announces its URL in one line, refuses a taken port and exits on a signal", async () => {
    const child = spawn(process.execPath, [DEMO, "--port", "0"]);
    onTestFinished(() => void child.kill());
    const printed: string[] = [];
    const lines = createInterface({ input: child.stderr }).on("line", (line) => printed.push(line));
    await once(lines, "line");
    const port = /http:\/\/127\.0\.0\.1:(\d+)\/mcp$/.exec(printed[0])?.[1] ?? "";
    expect(run("--http", port)).toMatchObject({
      status: 1,
      stderr: `error: Port ${port} is already in use. Choose another, or give 0 to take a free one.\n`,
    });
    child.kill("SIGINT");
    expect(await once(child, "close")).toEqual([0, null]);
    expect(printed).toHaveLength(1);
  });
});
