import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { API_VERSION, call, give, OBLIGING, problemsIn, project, SERVER } from "./support.js";

const PING = { method: "ping" };
const statuses = (report) => report.tests.map(({ status }) => status);

test("each act sends what the format says, on one connection", async () => {
  const { save, run, read } = project(`
    const same = (extra) => ({ _meta, ...params }) => ({ ...extra, params });
    serve({
      capabilities: { tools: {}, resources: {}, prompts: {}, completions: {} },
      onMessage: ({ method, params }) => method === "initialize" && fs.appendFileSync("opened", JSON.stringify(params)),
      handlers: {
        "tools/list": same({ tools: [] }), "resources/list": same({ resources: [], nextCursor: "more" }),
        "prompts/list": same({ prompts: [] }), "tools/call": same({ content: [] }), "resources/read": same({ contents: [] }),
        "prompts/get": same({ messages: [] }), "completion/complete": same({ completion: { values: [] } }),
        "orchard/pick": same({}), ping: () => ({ extra: 1 }),
      },
    });`);
  const completion = { ref: { type: "ref/prompt", name: "p" }, argument: { name: "a", value: "" } };
  const acts = [
    ...["tools", "resources", "prompts"].map((list) => [{ method: `${list}/list`, cursor: "c2" }, { cursor: "c2" }]),
    [call("t"), { name: "t", arguments: {} }],
    [{ method: "resources/read", uri: "note://1" }, { uri: "note://1" }],
    [
      { method: "prompts/get", name: "p", args: { n: 5 } },
      { name: "p", arguments: { n: "5" } },
    ],
    [{ method: "completion/complete", ...completion }, completion],
    [{ method: "orchard/pick", params: { n: 1 } }, { n: 1 }],
    [PING, undefined],
  ];
  const client = { protocolVersion: "2025-03-26", clientInfo: { name: "mine", version: "9" } };
  save(
    acts.map(([act], index) => ({ id: `act-${index}`, act })),
    { client },
  );
  const { code, report } = await run();
  expect(report.tests.map(({ rawResult }) => rawResult.params)).toEqual(acts.map(([, params]) => params));
  expect(report.tests.at(-1).rawResult).toEqual({});
  expect(JSON.parse(read("opened"))).toEqual({ ...client, capabilities: {} });
  expect(code).toBe(0);
});

const ASKING = `let capabilities;
  serve({
    onMessage: ({ method, params }) => { if (method === "initialize") capabilities = params.capabilities; },
    tools: { ask: async () => {
      const requests = {
        "roots/list": {}, "sampling/createMessage": { messages: [], maxTokens: 5 },
        "elicitation/create": { message: "?", requestedSchema: { type: "object", properties: {} } }, "orchard/pick": {},
      };
      const answers = [];
      for (const [method, params] of Object.entries(requests)) {
        const { result, error } = await ask(method, params);
        answers.push(result ?? error.code);
      }
      return { content: [], answers, capabilities };
    } },
  });`;

test("fixtures declare their capabilities and answer the server", async () => {
  const { save, run } = project(ASKING);
  const roots = [{ uri: "file:///orchard", name: "orchard" }];
  const sampling = { role: "assistant", content: { type: "text", text: "Yes" }, model: "stub" };
  const elicitation = { action: "accept", content: { name: "x" } };
  save([{ id: "a", act: call("ask") }], { fixtures: { roots, sampling, elicitation } });
  const { answers, capabilities } = (await run()).tests.a.rawResult;
  expect(answers).toEqual([{ roots }, { ...sampling, stopReason: "endTurn" }, elicitation, -32601]);
  expect(capabilities).toMatchObject({ roots: { listChanged: false }, sampling: {}, elicitation: {} });
});

test("capabilities without fixtures are sent as written, and refuse", async () => {
  const { save, run } = project(ASKING);
  const capabilities = { roots: { listChanged: true }, sampling: {}, elicitation: {} };
  save([{ id: "a", act: call("ask") }], { client: { capabilities } });
  const answers = [-32601, -32603, { action: "decline" }, -32601];
  expect((await run()).tests.a.rawResult).toEqual({ content: [], answers, capabilities });
});

test("cwd follows the command's folder, and env is laid over the inherited one", async () => {
  const { save, command, path } = project(
    `serve({ tools: { where: () => text([process.cwd(), process.env.OURS, process.env.INHERITED]) } });`,
    { "inner/keep": "" },
  );
  const server = { ...SERVER, args: ["../server.mjs"], cwd: "inner", env: { OURS: "file" }, envPassthrough: ["UNSET"] };
  save([{ id: "a", act: call("where") }], { server }, "elsewhere/suite.yaml");
  const { json } = await command(["run", "elsewhere/suite.yaml", "--json"], { OURS: "shell", INHERITED: "shell" });
  expect(json.tests[0].rawResult.content[0].text).toBe(`${path("inner")},file,shell`);
});

test("a timeout or a crash is an error, even where a JSON-RPC error is expected", async () => {
  const { save, run } = project(`console.log("Listening..."); console.error("starting"); ${OBLIGING}`);
  const assert = [
    { kind: "protocolError", equals: true },
    { kind: "status", equals: "error" },
  ];
  save([
    { id: "expected", act: call("refuse"), assert },
    { id: "unasserted", act: call("refuse") },
    { id: "timeout", act: call("hang"), timeout: 50, assert },
    { id: "still-usable", act: PING },
    { id: "crash", act: call("crash"), assert },
    { id: "after", act: PING, assert },
  ]);
  const { code, report, tests } = await run();
  expect(statuses(report)).toEqual(["passed", "error", "error", "passed", "error", "error"]);
  expect(report).toMatchObject({ passed: 2, failed: 0, errors: 4, skipped: 0, total: 6 });
  expect(tests.expected.error).toContain("Out of order");
  expect(JSON.stringify(tests.crash.problem)).toContain("fatal: out of cheese");
  expect(JSON.stringify(report.findings)).toContain("Listening...");
  expect(code).toBe(1);
});

test("filters combine, skip wins over them, and one that matches nothing fails", async () => {
  const { save, run, command } = project();
  save([
    { id: "a", tags: ["x"], act: PING },
    { id: "b", tags: ["y"], act: PING },
    { id: "c", tags: ["z"], act: PING },
    { id: "d", tags: ["x"], act: PING, skip: true },
    { id: "e", tags: ["x"], act: PING },
  ]);
  const { code, report, tests } = await run(["--tags", "x,y", "--ids", "a,b,c,d"]);
  expect([code, ...statuses(report)]).toEqual([0, "passed", "passed", "skipped", "skipped", "skipped"]);
  expect(tests.d).toMatchObject({ durationMs: 0, assertionResults: [], skipReason: expect.stringContaining("skip") });
  for (const filter of [
    ["--ids", "q"],
    ["--tags", "q"],
    ["--ids", "a", "--tags", "y"],
  ]) {
    const refused = await command(["run", "suite.yaml", "--json", ...filter]);
    expect(refused).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(/matches/) });
  }
});

test.for([
  ["failed", [{ kind: "status", equals: "success" }]],
  ["error", []],
])("--bail stops at a test that is %s, and lists the rest as skipped", async ([status, assert]) => {
  const { save, run } = project();
  save([
    { id: "a", act: give({}) },
    { id: "b", act: call("refuse"), assert },
    { id: "c", act: PING },
  ]);
  const { code, report } = await run(["--bail"]);
  expect([code, report.total, ...statuses(report)]).toEqual([1, 3, "passed", status, "skipped"]);
});

test("headersFromEnv overrides headers, and a variable that is not set is named", async () => {
  const seen: Record<string, unknown>[] = [];
  const http = createServer(async (request, response) => {
    const { id, method, params } = JSON.parse(Buffer.concat(await request.toArray()).toString() || "{}");
    if (id === undefined) return response.writeHead(request.method === "POST" ? 202 : 405).end();
    if (method === "ping") seen.push(request.headersDistinct);
    const opening = {
      protocolVersion: params?.protocolVersion,
      capabilities: {},
      serverInfo: { name: "h", version: "1" },
    };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ jsonrpc: "2.0", id, result: method === "initialize" ? opening : {} }));
  });
  await new Promise<void>((resolve) => http.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void http.close());
  const { save, run, command } = project();
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`;
  const headers = { authorization: "from the file", "X-Team": 7 };
  save([{ id: "a", act: PING }], { server: { url, headers, headersFromEnv: { Authorization: "ORCHARD_AUTH" } } });

  const [unset] = problemsIn((await command(["run", "suite.yaml", "--json"])).stderr);
  expect(unset.message).toBe("The environment variable ORCHARD_AUTH is not set.");
  expect((await run([], { ORCHARD_AUTH: "as-it-is\r" })).code).toBe(0);
  const sent = { authorization: ["as-it-is"], "x-team": ["7"], "mcp-protocol-version": ["2025-11-25"] };
  // The test's ping, and the one that ends every run.
  expect(seen).toMatchObject([sent, sent]);
});

test("the terminal shows the line, expected against actual and stderr, and one cause once", async () => {
  const { write, command } = project();
  write(
    "suite.yaml",
    `apiVersion: ${API_VERSION}
server: ${JSON.stringify(SERVER)}
tests:
  - id: city
    act: { method: tools/call, tool: give, args: { content: [], city: Busan-Haeundae } }
    assert:
      - { kind: status, equals: success }
      - { kind: equals, path: $.city, value: Seoul-Jongno, label: the city }
  - id: down
    act: { method: tools/call, tool: refuse }
    assert:
      - { kind: executionError, equals: false }
      - { kind: contentType }
      - { kind: snapshot }
  - { id: later, skip: true, act: { method: ping } }
  - { id: lost, act: { method: tools/call, tool: crash } }
`,
  );
  const [plain, korean] = await Promise.all(
    [[], ["-v", "--lang", "ko"]].map((flags) => command(["run", "suite.yaml", ...flags])),
  );
  expect(plain.stdout).toContain(`
      the city: Expected $.city to equal "Seoul-Jongno", got "Busan-Haeundae".
        --> suite.yaml:8:9
         8 │       - { kind: equals, path: $.city, value: Seoul-Jongno, label: the city }
           │         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
        expected: "Seoul-Jongno"
        actual:   "Busan-Haeundae"
`);
  expect(plain.stdout.match(/Out of order/g)).toHaveLength(1);
  expect(plain.stdout).toContain("stderr: the database is down");
  expect(plain.stdout).toContain("contentType, snapshot: There is no result to check.");
  expect(plain.stdout.match(/^ {2}\S \w+/gm)).toEqual(["  ✗ city", "  ✗ down", "  ○ later", "  ! lost"]);
  expect(plain.stdout).not.toContain("✓ status");
  expect(korean.stdout).toContain("✓ status");
  expect(korean.stdout).toContain("contentType, snapshot: 검사할 결과가 없습니다.");
});
