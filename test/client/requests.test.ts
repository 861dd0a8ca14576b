import { describe, expect, onTestFinished, test } from "vitest";
import { ExactNumber } from "../../src/faces/library/index.js";
import { DEMO, startDemoHttp } from "../support/demo.js";
import { httpFixture, said } from "../support/http-fixture.js";
import { referenceServer } from "../support/servers.js";
import { testTogether } from "../support/together.js";
import { connected, eventually, startTraced, traced } from "../support/traced.js";

const CALL = ["call", "t"];
const ERAS = ["2025-11-25", "2026-07-28"];
const demo = [process.execPath, DEMO];
const sentBy = (connection, method) =>
  connection.log
    .since(0)
    .flatMap(({ from, text }) => (from === "client" && JSON.parse(text).method === method ? [JSON.parse(text)] : []));

describe("timeouts", () => {
  // The server is in this process, so a busy machine delays its progress and the client's clock alike.
  const ticking = () =>
    httpFixture((it) => {
      if (it.method !== "tools/call") return false;
      const stream = it.stream();
      if (!it.params.arguments.ticks) return true;
      let progress = 0;
      const timer = setInterval(() => {
        const params = { progressToken: it.params._meta.progressToken, progress: ++progress };
        stream.write(`data: ${JSON.stringify({ jsonrpc: "2.0", method: "notifications/progress", params })}\n\n`);
      }, 20);
      return stream.on("close", () => clearInterval(timer));
    });

  test("progress keeps only its own call alive, up to the overall limit", async () => {
    const connection = await connected(await ticking());
    const seen = [];
    const options = { timeoutMs: 1000, maxTimeMs: 2200, onProgress: ({ progress }) => seen.push(progress) };
    const calls = [true, false].map((ticks) =>
      connection.callTool("t", { ticks }, options).catch(({ message }) => message),
    );
    expect(await Promise.all(calls)).toEqual([
      'tools/call "t" timed out: it had not finished after 2.2 s.',
      'tools/call "t" timed out: no answer came within 1 s.',
    ]);
    expect(seen.slice(0, 3)).toEqual([1, 2, 3]);
  });

  test("a call that is given up is cancelled, its late answer is ignored, and the connection goes on", async () => {
    const connection = await connected(`serve({
      tools: { hang: () => SILENCE, t: () => text("next") },
      handlers: { "notifications/cancelled": ({ requestId }) => send({ id: requestId, result: text("late") }) },
    })`);
    await expect(connection.callTool("hang", {}, { timeoutMs: 50 })).rejects.toMatchObject({ code: "timeout" });
    await expect(connection.callTool("hang", {}, { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
      code: "cancelled",
    });
    expect(await connection.callTool("t")).toEqual(said("next"));
    expect(sentBy(connection, "notifications/cancelled").map(({ params }) => params.requestId)).toEqual(
      sentBy(connection, "tools/call")
        .slice(0, 2)
        .map(({ id }) => id),
    );
    expect(connection.findings).toEqual([]);
  });

  test("a crash settles every open request, and later ones", async () => {
    const connection = await connected(`serve({ tools: { hang: () => SILENCE, crash: () => process.exit(3) } })`);
    const outcomes = await Promise.all(
      ["hang", "hang", "crash"].map((name) => connection.callTool(name).catch(({ code }) => code)),
    );
    expect(outcomes).toEqual(["closed", "closed", "closed"]);
    await expect(connection.ping()).rejects.toThrow("exited with code 3");
  });
});

describe("the server's own requests", () => {
  test("have ids of their own, and are answered before the handshake and during a call", async () => {
    const run = await traced(
      [...CALL, "--strict", "--protocol-version", "legacy"],
      `const early = ask("ping", {}, 0);
      serve({ tools: { t: async (_, { id }) => {
        const answers = await Promise.all([early, ask("ping", {}, 1), ask("ping", {}, "1"), ask("ping", {}, id), ask("what", {}, "x")]);
        return text(JSON.stringify(answers.map((answer) => [answer.id, answer.result ?? answer.error.code])));
      } } })`,
    );
    expect(run.json).toEqual([
      [0, {}],
      [1, {}],
      ["1", {}],
      [run.sent("tools/call")[0].id, {}],
      ["x", -32601],
    ]);
    expect(run.code).toBe(0);
  });

  test.for(ERAS)("are answered from the same flags in %s", async (era) => {
    const call = async (...words) =>
      (await traced(["call", ...words, "--protocol-version", era, "--strict"], demo)).stdout;
    const answers = await Promise.all([
      call("list_roots", "--root", "file:///projects/a"),
      call("summarize", "text=long", "--sampling", "In short."),
      call("ask_name", "--elicit", '{"name":"Tester"}'),
    ]);
    expect(answers).toEqual(["file:///projects/a", "In short.", "Tester"].map((part) => expect.stringContaining(part)));
  });
});

describe("input_required", () => {
  const asking = (run) => `serveStateless({ tools: { t: (_, { params }) => ${run} } })`;
  const ROOTS = `{ resultType: "input_required", requestState: "opaque", inputRequests: { where: { method: "roots/list" } } }`;

  test("repeats the request under a new id, with the answers and the state", async () => {
    const run = await traced(
      [...CALL, "--root", "file:///a"],
      asking(`params.requestState ? { resultType: "complete", ...text("ok") } : ${ROOTS}`),
    );
    const [first, second] = run.sent("tools/call");
    expect(second.params).toMatchObject({
      requestState: "opaque",
      inputResponses: { where: { roots: [{ uri: "file:///a" }] } },
    });
    expect(second.id).not.toBe(first.id);
    expect(run.stdout).toBe("ok\n");
  });

  testTogether(
    "that leads nowhere is a failure that says so",
    [
      ["no fixture", [], ROOTS, /needs an answer to roots\/list.*--root/s],
      ["no end", ["--root", ".", "--limit", "rounds=2"], ROOTS, /after 2 round trips/],
      ["no question", [], `{ resultType: "input_required" }`, /neither inputRequests nor requestState/],
      ["an unknown type", [], `{ resultType: "later" }`, /resultType "later" is not valid/],
    ],
    async ([, flags, result, message]) => {
      expect(await traced([...CALL, ...flags], asking(`(${result})`))).toMatchObject({
        code: 1,
        stdout: "",
        stderr: expect.stringMatching(message),
      });
    },
  );
});

describe("tasks", () => {
  const extension = (get) => `let input;
    const task = { taskId: "k", status: "working", pollIntervalMs: 10 };
    serveStateless({
      capabilities: { tools: {}, extensions: { "io.modelcontextprotocol/tasks": {} } },
      tools: { t: () => ({ resultType: "task", ...task }) },
      handlers: { "tasks/get": () => ({ ...task, ...(${get}) }), "tasks/update": (params) => ((input = params), {}), "tasks/cancel": () => ({}) },
    })`;

  test("a call waits for a task of 2025-11-25", async () => {
    const run = await traced(
      ["call", "simulate-research-query", "topic=quince", "--strict"],
      referenceServer("everything"),
    );
    expect(run.stdout).toContain("quince");
    expect([run.code, run.sent("tasks/result").length]).toEqual([0, 1]);
  });

  test("a call waits for a task of the 2026 extension", async () => {
    const run = await traced(["call", "count_words", "text=a b c", "delayMs=50", "--strict", "--json"], demo);
    expect(run.json.content[0].text).toContain("3");
    expect(run.sent("tasks/get")).not.toEqual([]);
    expect(run.code).toBe(0);
  });

  testTogether(
    "every end of a task is told",
    [
      [
        "asks for input",
        `input ? { status: "completed", result: text(input.inputResponses.q.action) } : { status: "input_required", inputRequests: { q: { method: "elicitation/create", params: {} } } }`,
        0,
        "decline",
      ],
      ["fails", `{ status: "failed", error: { code: -32603, message: "out of ink" } }`, 1, "out of ink"],
      [
        "is cancelled",
        `{ status: "cancelled", statusMessage: "shutting down" }`,
        1,
        "cancelled the task of this call: shutting down",
      ],
      ["completes with nothing", `{ status: "completed" }`, 1, "neither result nor error"],
    ],
    async ([, get, code, message]) => {
      const run = await traced([...CALL, "--elicit", "decline"], extension(get));
      expect(run.stdout + run.stderr).toContain(message);
      expect(run.code).toBe(code);
    },
  );

  test("Ctrl-C cancels the task", async () => {
    const run = startTraced(CALL, extension("{}"));
    await eventually(() => expect(run.sent("tasks/get")).not.toEqual([]));
    run.child.kill("SIGINT");
    expect((await run.done).code).toBe(130);
    expect(run.sent("tasks/cancel")).toMatchObject([{ params: { taskId: "k" } }]);
  });
});

describe("lists", () => {
  const pages = (page) => `const entry = (name) => ({ name, inputSchema: { type: "object" } });
    serve({ handlers: { "tools/list": ({ cursor }) => (${page}) } })`;

  testTogether(
    "are read to their end, or say why not",
    [
      [
        "an empty cursor",
        [],
        `cursor === "" ? { tools: [entry("b")] } : { tools: [entry("a")], nextCursor: "" }`,
        ["a", "b"],
        undefined,
      ],
      [
        "a repeated cursor",
        [],
        `{ tools: [entry(cursor ?? "a")], nextCursor: "b" }`,
        ["a", "b"],
        'repeated the cursor "b"',
      ],
      [
        "endless pages",
        ["--limit", "pages=2"],
        `{ tools: [entry(cursor ?? "a")], nextCursor: (cursor ?? "") + "b" }`,
        ["a", "b"],
        "more than 2 pages",
      ],
      [
        "too many entries",
        ["--limit", "listItems=1"],
        `{ tools: [entry("a"), entry("b")] }`,
        ["a"],
        "more than 1 entries",
      ],
      [
        "a page that fails",
        [],
        `cursor ? Promise.reject(rpcError(-32603, "lost")) : { tools: [entry("a")], nextCursor: "b" }`,
        ["a"],
        "lost",
      ],
      ["no array", [], `{ tools: null }`, undefined, '"tools" is not an array'],
    ],
    async ([, flags, page, names, problem]) => {
      const { code, json } = await traced(["inspect", "--json", ...flags], pages(page));
      expect(json.tools?.map(({ name }) => name)).toEqual(names);
      expect(json.incomplete?.tools.message).toEqual(problem && expect.stringContaining(problem));
      expect(code).toBe(problem ? 1 : 0);
    },
  );

  test("keep the good entries and name the bad", async () => {
    const { stdout, stderr } = await traced(["inspect"], pages(`{ tools: [entry("a"), 7, entry("a")] }`));
    expect(stdout).toContain("Tools (2)");
    expect(stderr).toContain('Entry 2 of tools/list has no "name"');
  });

  test("that kill the server are never shown as empty, and the crash is told once", async () => {
    const server = `serve({ capabilities: { tools: {}, prompts: {} }, handlers: { "tools/list": () => process.exit(4) } })`;
    const { code, stdout } = await traced(["inspect"], server);
    expect(stdout).toMatch(/Tools \(incomplete\).*exited with code 4.*Prompts \(incomplete\).*was not sent/s);
    expect([code, stdout.match(/code 4/g).length]).toEqual([1, 1]);
  });

  test("and calls are not sent without their capability", async () => {
    const run = await traced(["prompt", "p"], "serve()");
    expect(run.stderr).toContain('does not declare the "prompts" capability');
    const inspected = await traced(["inspect"], "serve({ capabilities: {} })");
    expect([run.sent("prompts/list"), inspected.sent("tools/list"), inspected.code]).toEqual([[], [], 0]);
  });

  test("are asked for again after a failure", async () => {
    const connection = await connected(`let asked = 0; ${pages(`asked++ ? { tools: [entry("a")] } : {}`)}`);
    expect((await connection.list("tools")).problem).toBeDefined();
    expect((await connection.list("tools")).items).toHaveLength(1);
  });
});

const WAYS = ERAS.flatMap((era) => ["stdio", "HTTP"].map((transport) => [`${era} on ${transport}`, era, transport]));

testTogether("subscriptions, list changes, logs and completion work", WAYS, async ([, protocolVersion, transport]) => {
  const http = transport === "HTTP" && (await startDemoHttp());
  if (http) onTestFinished(http.stop);
  const connection = await connected(http ? { url: http.url } : demo, { protocolVersion });
  const heard = new Set();
  connection.onNotification(({ method }) => heard.add(method));
  const before = (await connection.list("resources")).items.length;
  const subscription = await connection.subscribe({ listChanges: true, resources: ["note://notes/1"] });
  await connection.setLogLevel("info");
  await connection.callTool("create_note", { title: "a", content: "b" });
  await connection.callTool("update_note", { id: 1, content: "c" });
  await connection.callTool("count_down", { steps: 1, intervalMs: 1 });
  const expected = ["resources/list_changed", "resources/updated", "message", "progress"].map(
    (name) => `notifications/${name}`,
  );
  await eventually(() => expect([...heard]).toEqual(expect.arrayContaining(expected)));
  expect((await connection.list("resources")).items).toHaveLength(before + 1);
  await subscription.close();
  const { completion } = await connection.complete(
    { type: "ref/prompt", name: "greet" },
    { name: "style", value: "fo" },
  );
  expect(completion.values).toEqual(["formal"]);
  expect(connection.findings).toEqual([]);
});

test("numbers keep their digits from the command line to the wire, the terminal, the trace and the library", async () => {
  const big = "12345678901234567890";
  const server = `serve({ tools: { t: { inputSchema: { type: "object", properties: { n: { type: "integer" } } }, run: (_, { id, line }) => {
    console.log('{"jsonrpc":"2.0","id":' + id + ',"result":{"content":[],"structuredContent":' + /"arguments":(\\{.*?\\})/.exec(line)[1] + "}}");
    return SILENCE;
  } } } })`;
  for (const words of [[`n=${big}`], [`{"n":${big}}`, "--json"]]) {
    const run = await traced([...CALL, ...words], server);
    expect(run.stdout).toContain(`"n": ${big}`);
    expect(run.traceText().match(new RegExp(`"n":${big}`, "g"))).toHaveLength(2);
  }
  const args = { n: new ExactNumber(big) };
  expect((await (await connected(server)).callTool("t", args)).structuredContent).toEqual(args);
});
