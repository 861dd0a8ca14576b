import { existsSync } from "node:fs";
import { json } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { parseContract, readContract } from "../src/engines/contract/read.js";
import { takeContract } from "../src/engines/contract/take.js";
import { diffSnapshots } from "../src/faces/library/index.js";
import { HANDSHAKE_REVISIONS, REVISIONS } from "../src/wire/protocol/revisions.js";
import { workbench } from "./support/cli.js";
import { startDemoHttp } from "./support/demo.js";
import { listening } from "./support/listening.js";
import { scratch } from "./support/scratch.js";
import { kitServer } from "./support/servers.js";

const PINNED = ["--protocol-version", "2025-11-25"];

function kitTarget(body: string) {
  const [command, ...args] = kitServer(body);
  return { command, args };
}

describe("snapshot", () => {
  test("is the same bytes however the server orders, dates and versions things", async () => {
    const server = kitServer(`
      const turn = (list) => (process.env.TURN ? list.toReversed() : list);
      const object = (value) => Object.fromEntries(turn(Object.entries(value)));
      const schema = object({ type: "object", required: ["z", "a"], properties: object({ z: { enum: [2, 1] }, a: {} }) });
      const capabilities = object({ tools: {}, resources: {} });
      serve({ tools: object({ b: { inputSchema: schema }, B: { description: "key " + process.env.API_TOKEN } }), handlers: {
        initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities, serverInfo: { name: "s", version: String(process.pid) } }),
        "resources/list": () => ({ resources: [{ uri: "a://b", name: "b", size: process.pid, annotations: { lastModified: new Date() } }] }),
      } });`);
    const { dir, read } = scratch();
    const [written, printed] = await Promise.all([
      workbench(["snapshot", "-o", "out/a.json", ...PINNED, "--", ...server], {
        cwd: dir,
        env: { API_TOKEN: "first-secret" },
      }),
      workbench(["snapshot", ...PINNED, "--", ...server], { env: { TURN: "1", API_TOKEN: "second-secret" } }),
    ]);
    expect(written).toMatchObject({ code: 0, stdout: "" });
    expect(read("out/a.json")).toBe(printed.stdout);
    expect(printed.json).toEqual({
      contractVersion: 1,
      serverName: "s",
      apps: true,
      protocolVersion: "2025-11-25",
      capabilities: { resources: {}, tools: {} },
      instructions: null,
      tools: [
        { name: "B", description: "key [REDACTED]", inputSchema: { type: "object" } },
        {
          name: "b",
          inputSchema: { type: "object", required: ["z", "a"], properties: { a: {}, z: { enum: [2, 1] } } },
        },
      ],
      prompts: [],
      resources: [{ name: "b", uri: "a://b" }],
      resourceTemplates: [],
    });
    expect(parseContract(printed.stdout, "a.json")).toEqual(printed.json);
  });

  test("writes nothing if no list can be read", async () => {
    const server = kitServer(`serve({ handlers: { "tools/list": () => ({ tools: [], nextCursor: "again" }) } });`);
    const { dir, path } = scratch();
    const { code, stderr } = await workbench(["snapshot", "-o", "a.json", "--", ...server], { cwd: dir });
    expect([code, existsSync(path("a.json"))]).toEqual([1, false]);
    expect(stderr).toContain("tools/list is incomplete");
  });

  test.each([
    ["resources", "tools"],
    ["tools", "resources"],
  ])("records broken %s as unknown, and diff compares the %s", async (broken, sound) => {
    const server = (works: boolean, name = "a") =>
      kitServer(`serve({ capabilities: { tools: {}, resources: {} }, handlers: {
        "${sound}/list": () => ({ ${sound}: [{ name: "${name}", uri: "a://${name}", inputSchema: { type: "object" } }] }),
        "${broken}/list": ${works} && (() => ({ ${broken}: [{ name: "b", uri: "a://b", inputSchema: { type: "object" } }] })),
      } });`);
    const { path, read } = scratch();
    const { code, stderr } = await workbench(["snapshot", "-o", path("a.json"), ...PINNED, "--", ...server(false)]);
    expect([code, JSON.parse(read("a.json")).unknown]).toEqual([0, [broken]]);
    expect(stderr).toMatch(/contract\/list-unknown.*-32601/s);

    const partial = readContract(path("a.json"));
    const [command, ...args] = server(true, "c");
    const whole = await takeContract({ command, args }, { protocolVersion: "2025-11-25" });
    const rules = async (before, after) => (await diffSnapshots(before, after)).findings.map(({ rule }) => rule);
    expect(await diffSnapshots(partial, partial)).toMatchObject({
      failed: 0,
      skipped: 1,
      findings: [{ level: "warning" }],
    });
    expect(await rules(partial, whole)).toEqual(
      expect.arrayContaining(["diff/list-unknown", expect.stringMatching(/removed|renamed/)]),
    );
    expect(await rules(whole, { ...whole, unknown: [broken], [broken]: [] })).toEqual(["diff/list-broken"]);
  });

  test.for(["a cut stream", 408, 429, 503, 524])("keeps the saved contract when a list meets %s", async (mishap) => {
    let isUnlucky = false;
    const { origin } = await listening(async (request, response) => {
      if (request.method !== "POST") return response.writeHead(405).end();
      const { id, method } = await json(request);
      if (id === undefined) return response.writeHead(202).end();
      if (isUnlucky && method === "tools/list") {
        const body = mishap === 429 ? JSON.stringify({ jsonrpc: "2.0", id, error: { code: 1, message: "Busy" } }) : "";
        if (typeof mishap === "number")
          return response.writeHead(mishap, { "Content-Type": "application/json" }).end(body);
        return response.writeHead(200, { "Content-Type": "text/event-stream" }).end("data: {");
      }
      const [capabilities, serverInfo] = [
        { tools: {}, prompts: {} },
        { name: "a", version: "1" },
      ];
      const result = { protocolVersion: "2025-11-25", capabilities, serverInfo, tools: [], prompts: [] };
      response
        .writeHead(200, { "Content-Type": "application/json" })
        .end(JSON.stringify({ jsonrpc: "2.0", id, result }));
    });
    const { path, read } = scratch();
    const take = () => workbench(["snapshot", "-o", path("a.json"), ...PINNED, "--url", origin]);
    expect((await take()).code).toBe(0);
    const saved = read("a.json");
    isUnlucky = true;
    expect([(await take()).code, read("a.json")]).toEqual([1, saved]);
    const { code, stdout } = await workbench(["diff", path("a.json"), "--json", ...PINNED, "--url", origin]);
    expect([code, stdout.includes("diff/list-broken")]).toEqual([1, false]);
    if (mishap !== 429) return;
    const checked = await workbench(["conformance", "--only", "headers", "--json", ...PINNED, "--url", origin]);
    expect([checked.code, checked.json.findings]).toEqual([1, []]);
  });
});

describe("revisions", () => {
  const answering = (choose: string, log = "") =>
    kitTarget(`${log}
      serve({ handlers: { initialize: ({ protocolVersion: asked }) => ({ protocolVersion: (${choose})(asked), capabilities: {} }) } });`);

  test("of both eras are found over HTTP", async ({ onTestFinished }) => {
    const { url, stop } = await startDemoHttp();
    onTestFinished(stop);
    expect((await takeContract({ url })).revisions).toEqual(REVISIONS);
  });

  test("that an answer has settled are not asked for", async () => {
    const { path, read } = scratch();
    const log = `fs.appendFileSync(${JSON.stringify(path("starts"))}, "x");`;
    const target = answering(`(asked) => (asked === "2024-11-05" ? asked : "2025-06-18")`, log);
    expect((await takeContract(target)).revisions).toEqual(["2025-06-18", "2024-11-05"]);
    expect(read("starts")).toBe("xxx");
  });

  test("that are refused are left out", async () => {
    const target = answering(`(asked) => { if (asked < "2025-06") throw rpcError(-32602, "Too old"); return asked; }`);
    expect((await takeContract(target)).revisions).toEqual(HANDSHAKE_REVISIONS.slice(0, 2));
  });

  test("are not guessed when the server dies of the question", async () => {
    const target = answering(`(asked) => (asked === "2025-06-18" ? process.exit(3) : asked)`);
    await expect(takeContract(target)).rejects.toThrow("speaks revision 2025-06-18 could not be found out");
  });
});

describe("reading", () => {
  test("an mcp-breakbench baseline leaves all but the tools unknown", () => {
    const tool = { name: "a", title: null, description: "A", input_schema: {}, output_schema: null, annotations: null };
    const file = scratch().write("b.json", `\ufeff${JSON.stringify({ schema_version: "1", tools: [tool] })}`);
    expect(readContract(file)).toEqual({
      contractVersion: 1,
      origin: "breakbench",
      tools: [{ name: "a", description: "A", inputSchema: {} }],
    });
  });

  test("the output of inspect gives what a snapshot does, but for the revisions", async () => {
    const server = kitServer("serve({ tools: { b() {}, a() {} } });");
    const [inspected, taken] = await Promise.all(
      ["inspect", "snapshot"].map((command) => workbench([command, "--json", ...PINNED, "--", ...server])),
    );
    expect(parseContract(inspected.stdout, "i.json")).toEqual({ ...taken.json, origin: "inspect" });
  });

  test.each([
    ['{"contractVersion": 2, "other": 1}', "has contractVersion 2, and this release reads only 1"],
    ['{"schema_version": "2", "tools": []}', 'has schema_version "2"'],
    ['{"contractVersion": 1, "tools": [], "promts": []}', 'Unknown key "promts"'],
    ['{"contractVersion": 1, "tools": [{}]}', 'Item 1 of "tools" has no "name" string'],
    ['{"contractVersion": 1}', 'The key "tools" is missing'],
    ['{"tools": [{"name": "a", "inputSchema": {}}]}', 'has no "input_schema"'],
    ['{"tools": [], "system_error": {"kind": "TRANSPORT_ERROR"}}', "may be incomplete"],
    ['{"protocolVersion": "x", "serverCapabilities": {}, "tools": [], "incomplete": {}}', "is incomplete"],
    ["[]", "is not a snapshot"],
    ['{"contractVersion": 1,}', "is not valid JSON"],
  ])("%s is refused", (text, message) => {
    expect(() => parseContract(text, "c.json")).toThrow(message);
  });
});
