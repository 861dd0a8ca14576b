import { describe, expect, test } from "vitest";
import { type Connection, checkConformance } from "../../src/faces/library/index.js";
import { REVISIONS } from "../../src/wire/protocol/revisions.js";
import { RULE_IDS, RULES } from "../../src/wire/protocol/rules/index.js";
import { serveOverHttp } from "../fixtures/scripted.mjs";
import { EXTENSION_FAULTS, RELATED, TASK } from "./extension-faults.js";
import { WIRE_FAULTS } from "./wire-faults.js";
import {
  acknowledge,
  answering,
  arrival,
  calling,
  cancellingAt,
  DONE,
  failing,
  listing,
  log,
  notify,
  playScenario,
  progress,
  type Scenario,
  STATELESS,
  tagged,
  toolWith,
} from "./wire-script.js";

// It takes the other HTTP transport, and so is in extensions.test.ts.
const SSE_FAULT = { rule: "sse/message-event" };

describe("a server that breaks one rule", () => {
  test.for(WIRE_FAULTS)("$rule: $says", async (fault) => {
    let { findings } = await playScenario(fault);
    if (RULES[fault.rule].minor) {
      expect(findings).toEqual([]);
      const { on, http, revision = "2025-11-25" } = fault;
      const { url, stop } = await serveOverHttp({ revision, capabilities: { tools: {} }, on, http });
      const options = { protocolVersion: revision, only: [fault.rule, "tools/schemas-valid"] };
      ({ findings } = await checkConformance({ url }, options).finally(stop));
    }
    expect(findings.map(({ rule }) => rule)).toEqual([fault.rule]);
    expect(findings[0].message).toContain(fault.says);
    if (!RULES[fault.rule].advice) expect(findings[0].evidence?.length).toBeGreaterThan(0);
  });

  test("exists for every wire rule", () => {
    const checked = RULE_IDS.filter((id) => RULES[id].by === "wire" && !RULES[id].unchecked);
    expect(new Set([...WIRE_FAULTS, ...EXTENSION_FAULTS, SSE_FAULT].map(({ rule }) => rule))).toEqual(new Set(checked));
  });
});

const text = (value: string) => ({ type: "text", text: value });
const counted = { outputSchema: { type: "object", required: ["count"] } };

const relisting = async (server: Connection) => {
  await server.list("tools");
  await server.list("tools", { fresh: true });
  await server.ping();
};

/** What looks like a fault, and is none. */
const INNOCENT: Record<string, Scenario> = {
  "an old server that refuses the discover probe with a code of its own": {
    on: { "server/discover": [{ error: { code: -32000, message: "Not initialized" } }] },
    options: { protocolVersion: "auto" },
  },
  "an old server that answers the discover probe with an empty result": {
    stdio: true,
    on: { "server/discover": [DONE] },
    options: { protocolVersion: "auto" },
  },
  "a stateless server that refuses initialize": {
    revision: STATELESS,
    on: { initialize: [{ error: { code: -32000, message: "Use 2026-07-28" } }] },
    options: { protocolVersion: "legacy-first" },
  },
  "any answer to a request that is malformed on purpose": {
    ...calling({ send: { id: "unreadable", error: { code: -32600, message: "Bad" } } }, { result: { content: null } }),
    act: (server) => server.requestRaw("tools/call", "no object"),
  },
  "half a character that the client itself sent": {
    ...answering("tools/call", { content: [text("\ud83d")] }),
    act: (server) => server.callTool("work", { text: "\ud83d" }),
  },
  "a field of a later revision, in a form that the official clients read": {
    revision: "2025-03-26",
    ...listing({ icons: [{ src: "no URI" }], _meta: { "odd key": 1 } }),
  },
  "data with an id of its own that is a float": calling({
    raw: '{"jsonrpc":"2.0","result":{"content":[],"row":{"id":$idAsText.0}},"id":"$id"}',
    end: true,
  }),
  "a failure without structured content": {
    on: { ...listing(counted).on, ...answering("tools/call", { isError: true }).on },
  },
  "a call that follows a change of the tools": {
    on: { "tools/list 1": listing(counted).on["tools/list"], ping: [notify("tools/list_changed"), DONE] },
    act: async (server) => {
      await server.list("tools");
      await server.ping();
      await server.callTool("work");
    },
  },
  "a wrapped value that is given as plain text": answering("tools/call", {
    structuredContent: { result: "hi" },
    content: [text("hi")],
  }),
  "a wrapped list that is given block by block": answering("tools/call", {
    structuredContent: { result: [1, "a"] },
    content: [text("1"), text("a")],
  }),
  "schemas that are valid, though beyond our validator": listing(
    { name: "a", inputSchema: { type: "object", $schema: "https://dialect.invalid/schema" } },
    { name: "b", inputSchema: { type: "object", properties: { p: { $ref: "https://schemas.invalid/p" } } } },
    { name: "c", inputSchema: { type: "object", properties: { p: { pattern: "(?P<name>a)" } } } },
  ),
  "progress of a task after the request that began it": {
    stdio: true,
    ...calling({ result: { task: TASK }, without: ["content"] }, progress(1)),
    act: async (server) => {
      await server.requestRaw("tools/call", { name: "work", task: {}, _meta: { progressToken: "p" } });
      await arrival(server, "notifications/progress");
    },
  },
  "progress that starts again when a call is repeated with input": {
    revision: STATELESS,
    on: {
      "tools/call 1": [progress(1), { result: { resultType: "input_required", requestState: "s" } }],
      "tools/call 2": [progress(1), DONE],
    },
  },
  "an answer that crosses its cancellation": {
    revision: STATELESS,
    stdio: true,
    on: { "tools/call": [progress(1)], "notifications/cancelled": [{ ...DONE, for: "tools/call" }] },
    act: cancellingAt("notifications/progress"),
  },
  "a change that is announced just after it shows": {
    stdio: true,
    on: {
      "tools/list 2": [{ result: { tools: [toolWith({ name: "new" })] } }],
      ping: [notify("tools/list_changed"), DONE],
    },
    act: relisting,
  },
  "a change when there is no stream to announce it on": {
    http: { getStatus: 405 },
    on: { "tools/list 2": [{ result: { tools: [] } }] },
    act: relisting,
  },
  "an update of a part of a subscribed resource": {
    ...calling(notify("resources/updated", { uri: "a:b/c" }), DONE),
    act: async (server) => {
      await server.subscribe({ resources: ["a:b"] });
      await server.callTool("work");
    },
  },
  "a subscription that the server ends with an answer": {
    revision: STATELESS,
    on: { "subscriptions/listen": [acknowledge, notify("tools/list_changed", tagged), DONE] },
    act: (server) => server.requestRaw("subscriptions/listen", { notifications: { toolsListChanged: true } }),
  },
  "log messages at the level that was asked for": {
    revision: STATELESS,
    ...calling(log("info"), log("error"), DONE),
    act: async (server) => {
      await server.setLogLevel("info");
      await server.callTool("work");
    },
  },
};

describe("no false alarm", () => {
  test.for(Object.entries(INNOCENT))("%s", async ([, scenario]) => {
    expect((await playScenario(scenario)).findings).toEqual([]);
  });

  test.for(REVISIONS.flatMap((revision) => [true, false].map((stdio) => ({ revision, stdio }))))(
    "a correct server of $revision (stdio: $stdio)",
    async (scenario) => {
      const { findings, exercised } = await playScenario(scenario);
      expect(findings).toEqual([]);
      expect([...exercised]).toEqual(expect.arrayContaining(["tools/list-shape", "tools/result-shape"]));
      for (const unseen of ["prompts/get-shape", "progress/increasing", "tools/output-conforms"] as const) {
        expect(exercised.has(unseen)).toBe(false);
      }
      expect(exercised.has("jsonrpc/result-type")).toBe(scenario.revision === STATELESS);
      expect(exercised.has("stdio/stdout-only-messages")).toBe(scenario.stdio);
    },
  );
});

describe("a finding", () => {
  test("names the tool, the place, both frames and the clause of the negotiated revision", async () => {
    const { findings } = await playScenario({ revision: "2025-06-18", ...answering("tools/call", { isError: null }) });
    expect(findings).toEqual([
      expect.objectContaining({
        level: "error",
        tool: "work",
        pointer: "/isError",
        url: "https://modelcontextprotocol.io/specification/2025-06-18/schema#calltoolresult",
        evidence: [
          { label: "sent", text: expect.stringContaining('"method":"tools/call"') },
          { label: "received", text: expect.stringContaining('"isError":null') },
        ],
      }),
    ]);
  });

  test("quotes the entry when it is deep in a long frame, and masks its secrets", async () => {
    const padding = { name: "long", description: "x".repeat(1000) };
    const { findings } = await playScenario(listing(padding, { title: 7, password: "hunter2-hunter2" }));
    expect(findings[0].evidence?.at(-1)).toEqual({ label: "at /tools/1", text: expect.stringContaining('"title":7') });
    expect(JSON.stringify(findings)).not.toContain("hunter2");
  });

  test("is made for the outcome of a task as for any other result", async () => {
    const { findings } = await playScenario({
      on: {
        ...listing(counted).on,
        "tools/call": [{ result: { task: TASK }, without: ["content"] }],
        "tasks/result": [{ result: { content: [], _meta: RELATED } }],
      },
      act: async (server) => {
        await server.list("tools");
        await server.requestRaw("tools/call", { name: "work", task: {} });
        await failing(server.requestRaw("tasks/result", { taskId: "t" }));
      },
    });
    expect(findings).toMatchObject([{ rule: "tools/output-conforms", tool: "work" }]);
  });
});
