import { load } from "js-yaml";
import { expect, test } from "vitest";
import { suiteFromTrace } from "../../src/engines/recording/suite/from-trace.js";
import { workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { kitServer } from "../support/servers.js";
import { OPEN_HTTP, post } from "./client-faults.js";
import { answered, asked, call, called, HELLO, handshake, hosted, request, result, text, traceOf } from "./support.js";

const SHOP = `
const fresh = () => crypto.randomUUID();
const [token, orders] = [fresh(), new Map()];
const readOnly = (run) => ({ annotations: { readOnlyHint: true }, run });
serve({ tools: {
  login: readOnly(() => ({ content: [], structuredContent: { accessToken: token } })),
  order: ({ item, token: given }) => {
    if (given !== token) throw rpcError(-32602, "Wrong token");
    const id = fresh();
    orders.set("orders/" + id, item);
    return text(JSON.stringify({ order: { id, item, createdAt: Date.now(), receipt: "R" + fresh() } }));
  },
  look: readOnly(({ path }) => text(orders.get(path) + " as of " + new Date().toISOString() + ", in " + performance.now() + " ms")),
  total: readOnly(() => text("Orders: " + orders.size)),
  dice: readOnly(() => ({ content: [], structuredContent: { sides: 6, thrown: Math.random() } })),
} });`;

test("a suite from a recording passes on a server whose ids, tokens and times are all new", async () => {
  const { dir, read } = scratch();
  const host = hosted(["record", "-o", "t", "--", ...kitServer(SHOP)], dir);
  const use = async (name: string, args = {}) => (await host.ask("tools/call", { name, arguments: args })).result;
  await host.ask("initialize", HELLO);
  host.send({ method: "notifications/initialized" });
  await host.ask("tools/list");
  const token = (await use("login")).structuredContent.accessToken;
  const { order } = JSON.parse((await use("order", { item: "Plums", token })).content[0].text);
  await use("look", { path: `orders/${order.id}` });
  for (const name of ["total", "dice", "dice", "nothing"]) await use(name);
  host.child.stdin.end();
  await host.done;

  const run = async (...flags: string[]) => {
    const generated = await workbench(["generate", "--from", "t", "-o", "s.yaml", "--overwrite", "--json", ...flags], {
      cwd: dir,
    });
    const { json } = await workbench(["run", "s.yaml", "--json"], { cwd: dir });
    expect(json, read("s.yaml")).toMatchObject({ failed: 0, errors: 0, total: 7, skipped: generated.json.skipped });
    return { ...generated.json, tests: Object.fromEntries(load(read("s.yaml")).tests.map((each) => [each.id, each])) };
  };
  const allowed = await run("--allow-tools", "order,nothing");
  expect(allowed.skipped).toBe(0);
  expect(allowed.yaml).not.toMatch(new RegExp(`${token}|${order.id}|REDACTED`));
  expect(allowed.tests).toMatchObject({
    "tool-order": {
      storeAs: "tool_order",
      act: { args: { token: "${{ tool_login.structuredContent.accessToken }}" } },
    },
    "tool-look": { act: { args: { path: "orders/${{ tool_order.content[0].text.order.id }}" } } },
    "tool-nothing": { assert: [{ kind: "error", code: -32602 }] },
  });
  const values = (id: string) => allowed.tests[id].assert.flatMap(({ value }) => value ?? []);
  expect(["tool-order", "tool-look", "tool-total", "tool-dice"].map(values)).toEqual([
    [
      { type: "text", text: { $any: "string" } },
      { order: { id: { $any: "uuid" }, item: "Plums", createdAt: { $any: "timestamp" }, receipt: expect.anything() } },
    ],
    [{ type: "text", text: { $matches: "^Plums as of \\S+, in \\S+\\s+\\S+$" } }],
    [{ type: "text", text: "Orders: 1" }],
    [{ sides: 6, thrown: { $any: "number" } }],
  ]);

  const careful = await run();
  expect(careful.skipped).toBe(3);
  expect(careful.tests["tool-order"].skipReason).toContain("--allow-tools order");
  expect(careful.notes).toEqual([expect.stringContaining("tool-order is skipped")]);
});

const suiteOf = async (events: object[]) => {
  const { yaml, notes } = await suiteFromTrace(traceOf(events), { allowTools: ["*"] });
  return { ...load(yaml), yaml, notes };
};

test("skips what cannot be sent again, and says why", async () => {
  const elicited = (id: number, action: string) => [asked(id, "elicitation/create", {}), answered(id, { action })];
  const { tests, notes } = await suiteOf([
    ...handshake(),
    ...called(1, "make", {}, "Made job-17 for you."),
    ...called(2, "poll", { job: "job-17" }, "Done"),
    ...called(3, "login", { password: "shown-in-the-trace" }, "Hello, shown-in-the-trace"),
    call(4, "ask"),
    ...elicited(1, "accept"),
    ...elicited(2, "decline"),
    result(4, text("x")),
    call(5, "hang"),
  ]);
  expect(tests.map(({ skipReason }) => skipReason)).toEqual([
    undefined,
    expect.stringContaining("within the text of tool-make"),
    expect.stringContaining("masked value"),
    expect.stringContaining("several answers"),
  ]);
  expect(JSON.stringify(tests)).not.toContain("shown-in-the-trace");
  expect(notes).toContain("Left out 1 request with no final answer in the trace.");
});

test("advises --allow-tools only for a test that it would set free", async () => {
  const notesOn = async (args: object, allowTools?: string[]) => {
    const read = [request(2, "resources/read", { uri: "a://b" }), result(2, { contents: [] })];
    const trace = traceOf([...handshake(), ...called(1, "login", args, "Hello"), ...read]);
    const flags = allowTools ? ["--allow-tools", ...allowTools] : [];
    return (await workbench(["generate", "--from", trace, "--stdout", ...flags])).stderr;
  };
  expect(await notesOn({})).toContain("later tests. To have them, allow it with --allow-tools.");
  expect(await notesOn({ password: "hunter2-hunter2" }, ["login"])).toContain("later tests.\n");
});

test("captures a small id only from a key and into a key that name one, and follows a task to its result", async () => {
  const { tests } = await suiteOf([
    ...handshake(),
    ...called(1, "make", {}, { content: [], structuredContent: { id: 2, size: 3 } }),
    call(2, "use", { itemId: 2, limit: 2, otherId: 3 }, { task: { ttl: 1 } }),
    result(2, { task: { taskId: "t", status: "working" } }),
    request(3, "tasks/result", { taskId: "t" }),
    result(3, text("Used up")),
  ]);
  expect(tests[1].act.args).toEqual({ itemId: "${{ tool_make.structuredContent.id }}", limit: 2, otherId: 3 });
  expect(tests[1].assert.at(-1).value).toEqual([{ type: "text", text: "Used up" }]);
});

test("asks for the host's credentials by variable", async () => {
  const headers = [
    ["authorization", "[REDACTED]"],
    ["user-agent", "host"],
  ];
  const { server } = await suiteOf([OPEN_HTTP, ...post(1, headers, call(1, "a"), result(1, text("x")))]);
  expect(server).toEqual({ ...OPEN_HTTP.target, headersFromEnv: { authorization: "MCP_AUTHORIZATION" } });
  await expect(suiteOf(handshake())).rejects.toThrow("could be a test");
});

test("writes a valid file from a host that sent anything at all", async () => {
  const odd = [
    call(1, { toString: 1 }, "{}"),
    call(2, " ", JSON.parse('{"__proto__": {"a": "${{ x"}}')),
    request(3, "prompts/get", { name: "p", arguments: { n: 1 } }),
    request(4, "resources/read", { uri: 7 }),
    request(5, "completion/complete", { ref: { type: "other" } }),
    call(6, "${{ env.HOME }}", { uri: "a://b/$", more: "$id-1234" }),
  ];
  const outcomes = [
    null,
    { content: 5, isError: "no" },
    { messages: [1] },
    { contents: [{ text: "" }] },
    {},
    text("{}"),
  ];
  const { yaml } = await suiteOf([
    ...handshake({ roots: true, tasks: {} }),
    ...called(0, "make", {}, { content: [], structuredContent: { 'a "b" }}': "odd-key", id: "id-1234" } }),
    ...odd.flatMap((each, index) => [each, result(index + 1, outcomes[index])]),
  ]);
  const { code, stdout, stderr } = await workbench(["validate", scratch().write("s.yaml", yaml)]);
  expect([code, stderr], yaml).toEqual([0, ""]);
  expect(stdout).toContain("7 tests");
  expect(load(yaml).tests[6].act.args.more).not.toContain("$${{");
});
