import { createServer, request } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { checkConformance, connect, isSuccess, renderReport } from "../../src/faces/library/index.js";
import { serveOverHttp } from "../fixtures/scripted.mjs";
import { brokenRules, modelOnHttp } from "../support/model-server.js";
import { scratch } from "../support/scratch.js";
import { kitServer } from "../support/servers.js";

const PINNED = { protocolVersion: "2025-11-25" } as const;
const HANDSHAKE = { revisions: ["2025-11-25"] };

function kit(body: string) {
  const [command, ...args] = kitServer(body);
  return { command, args };
}

async function scripted(on: object) {
  const { url, stop } = await serveOverHttp({ revision: "2025-11-25", capabilities: { tools: {} }, on });
  onTestFinished(stop);
  return { url };
}

describe("one cause is one finding", () => {
  test("a crash on malformed input, with the line of stderr that explains it", async () => {
    const server = kit(`
      const die = () => { console.error("ready\\n".repeat(30) + "panic: bad frame\\n" + "  --flag\\n".repeat(40)); process.exit(1); };
      process.on("unhandledRejection", die);
      serve({ onMessage: ({ method }) => typeof method === "number" && die() });`);
    const report = await checkConformance(server, { ...PINNED, only: ["jsonrpc/parse-error", "*/invalid-request"] });
    expect(report.findings).toMatchObject([{ rule: "jsonrpc/parse-error", level: "error" }]);
    expect(report.findings[0].evidence).toMatchObject([
      { label: "sent" },
      { label: "arrived" },
      { label: "stderr", text: expect.stringMatching(/^panic: bad frame\n/) },
      { label: "symptoms", text: expect.stringContaining("jsonrpc/invalid-request") },
    ]);
    expect(isSuccess(report)).toBe(false);
  });

  test("an answered notification, in any command, with a link to the agreed revision", async () => {
    const server = kit(`serve({ onMessage: ({ id }) => id === undefined && send({ result: null }) })`);
    const options = { protocolVersion: "2024-11-05" } as const;
    const connection = await connect(server, options);
    await connection.listTools().finally(() => connection.close());
    const report = await checkConformance(server, { ...options, only: ["jsonrpc/notif*", "jsonrpc/res*"] });
    const expected = [{ rule: "jsonrpc/notification-unanswered", url: expect.stringContaining("/2024-11-05/") }];
    expect(connection.findings).toMatchObject(expected);
    expect(report.findings).toMatchObject(expected);
  });

  test("a notification that is answered under an invented id", async () => {
    const server = kit(`serve({ onMessage: ({ id }) => id === undefined && send({ id: "none", result: {} }) })`);
    const report = await checkConformance(server, { ...PINNED, only: ["jsonrpc/notif*", "jsonrpc/res*"] });
    expect(brokenRules(report)).toEqual(["jsonrpc/notification-unanswered"]);
  });

  test("a result that is null, which is still told if its cause is not selected", async () => {
    const server = kit(`serve({ handlers: { ping: () => null } })`);
    const both = await checkConformance(server, { ...PINNED, only: ["lifecycle/ping", "jsonrpc/result-object"] });
    expect(brokenRules(both)).toEqual(["jsonrpc/result-object"]);
    expect((await checkConformance(server, { ...PINNED, only: ["lifecycle/ping"] })).findings).toMatchObject([
      { message: "ping was answered with a result that is not an object. Expected a result." },
    ]);
  });

  test("a feature that is declared and not served", async () => {
    const only = ["lifecycle/declared-lists", "resources"];
    const report = await checkConformance(kit("serve({ capabilities: { resources: {} } })"), { ...PINNED, only });
    expect(brokenRules(report)).toEqual(["lifecycle/declared-lists"]);
  });

  test("a stream that ends without its response", async () => {
    const server = await scripted({ "mcp-workbench/no-such-method": [{ end: true }] });
    const only = ["jsonrpc/method-not-found", "http/stream-has-response"];
    expect(brokenRules(await checkConformance(server, { ...PINNED, only }))).toEqual(["jsonrpc/request-answered"]);
  });
});

test("DNS rebinding is claimed only where a request for a foreign host is served", async () => {
  const model = { ...HANDSHAKE, faults: ["http/origin-validated"] };
  const [open, guarded] = [await modelOnHttp(model), await modelOnHttp({ ...model, token: "model-token" })];
  const front = createServer((incoming, response) => {
    const { method, headers } = incoming;
    if (!headers.host?.startsWith("127.")) return void response.writeHead(403).end();
    incoming.pipe(
      request(open.url, { method, headers }, (back) => back.pipe(response.writeHead(back.statusCode, back.headers))),
    );
  });
  await new Promise((resolve) => front.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => front.close().closeAllConnections());
  const targets = [
    { url: open.url },
    { url: `http://127.0.0.1:${front.address().port}/mcp` },
    { url: guarded.url, headers: { Authorization: "Bearer model-token" } },
  ];
  const reports = await Promise.all(targets.map((each) => checkConformance(each, { only: ["http/origin-validated"] })));
  expect(reports.map(brokenRules)).toEqual(Array(3).fill(["http/origin-validated"]));
  expect(reports.map((report) => JSON.stringify(report).includes("rebinding"))).toEqual([true, false, false]);
});

test("a fault of two revisions shows one whole exchange", async () => {
  const { url } = await modelOnHttp({ revisions: ["2026-07-28", "2025-11-25"], faults: ["http/origin-validated"] });
  const { findings } = await checkConformance({ url }, { only: ["http/origin-validated"] });
  expect(findings).toMatchObject([{ count: 2, evidence: [{ label: "sent" }, { label: "arrived" }] }]);
});

test("an answer past a limit of ours is no finding, and no pass", async () => {
  const server = await scripted({ ping: [{ result: { _meta: { padding: "x".repeat(5000) } } }] });
  const report = await checkConformance(server, { ...PINNED, only: ["lifecycle/ping"], limits: { frameBytes: 2000 } });
  expect(report.findings).toEqual([]);
  expect(report.tests.some(({ problem }) => problem?.code === "limit")).toBe(true);
});

test("a valid schema that we cannot follow is our limit", async () => {
  const $defs = {
    tree: { $id: "tree", $dynamicAnchor: "node", items: { $dynamicRef: "#node" } },
    shortTree: { $id: "short-tree", $dynamicAnchor: "node", $ref: "tree", maxItems: 2 },
  };
  const server = kit(`serve({ tools: { a: { inputSchema: ${JSON.stringify({ type: "object", $defs })} } } })`);
  const { findings } = await checkConformance(server, { ...PINNED, only: ["tools/schemas-*"] });
  expect(findings).toMatchObject([{ rule: "tools/schemas-unchecked", level: "note" }]);
});

test("a minor finding is one line, and a note fails neither --strict nor a baseline that lists it", async () => {
  const { url } = await modelOnHttp({ ...HANDSHAKE, faults: ["tools/unknown-tool"] });
  const baseline = scratch().write("old.json", '{"schemaVersion":1,"accepted":[{"rule":"tools/unknown-tool"}]}');
  const report = await checkConformance({ url }, { only: ["tools/unknown-tool"], strict: true, baseline });
  expect(isSuccess(report)).toBe(true);
  expect(await renderReport(report)).toMatch(/note \[tools\/unknown-tool\] [^\n]+\n\n/);
});
