import { EventEmitter, once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../../src/services/client/connect.js";
import { DEMO } from "../support/demo.js";
import { kitServer } from "../support/servers.js";

const ADA = { result: { action: "accept", content: { name: "Ada" } } };

async function open([command, ...args], options) {
  const connection = await connect({ command, args }, options);
  onTestFinished(() => connection.close());
  return connection;
}

/** A responder that leaves the answering to the test. */
function person() {
  const asked = [];
  const events = new EventEmitter();
  const elicitation = (params, signal) =>
    new Promise((answer) => {
      asked.push({ params, signal, answer });
      events.emit("asked");
    });
  const arrival = async (index) => {
    while (!asked[index]) await once(events, "asked");
    return asked[index];
  };
  return { responders: { elicitation }, question: (index = 0) => arrival(index) };
}

test.each(["auto", "legacy"])(
  "%s: no clock runs while a responder works, and cancelling withdraws the question",
  async (protocolVersion) => {
    const { responders, question } = person();
    const server = await open([process.execPath, DEMO], { protocolVersion, responders });
    expect(server.info.clientCapabilities.elicitation).toEqual({ form: {}, url: {} });
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
    onTestFinished(() => void vi.useRealTimers());
    const greeting = server.callTool("ask_name");
    const first = await question();
    expect(first.params.message).toBe("What is your name?");
    vi.advanceTimersByTime(3_600_000);
    first.answer(ADA);
    expect((await greeting).content[0].text).toBe("Hello, Ada!");
    vi.useRealTimers();

    const cancelling = new AbortController();
    const cancelled = server.callTool("ask_name", {}, { signal: cancelling.signal });
    const second = await question(1);
    cancelling.abort();
    await expect(cancelled).rejects.toMatchObject({ code: "cancelled" });
    expect(second.signal.aborted).toBe(true);
  },
);

const ASKING = `serve({ tools: {
  ask: async () => text(JSON.stringify(await ask("elicitation/create", { message: "?" }, "q"))),
  ask_and_hang: async () => { await ask("elicitation/create", { message: "?" }, "q"); return SILENCE; },
  withdraw: () => { notify("notifications/cancelled", { requestId: "q" }); return text(""); },
} });`;

test("a fixture outranks a responder, and an undeclared capability reaches none", async () => {
  const responders = { elicitation: async () => ADA };
  const answerWith = async (options) =>
    JSON.parse((await (await open(kitServer(ASKING), { responders, ...options })).callTool("ask")).content[0].text);
  expect(await answerWith({})).toMatchObject(ADA);
  expect(await answerWith({ fixtures: { elicitation: { action: "cancel" } } })).toMatchObject({
    result: { action: "cancel" },
  });
  expect(await answerWith({ capabilities: { elicitation: undefined } })).toMatchObject({ error: { code: -32601 } });
});

test("the clock runs again after the answer", async () => {
  const server = await open(kitServer(ASKING), { responders: { elicitation: async () => ADA } });
  await expect(server.callTool("ask_and_hang", {}, { timeoutMs: 200 })).rejects.toMatchObject({ code: "timeout" });
});

test("a question is withdrawn when the server cancels it, and when the connection closes", async () => {
  const { responders, question } = person();
  const server = await open(kitServer(ASKING), { responders });
  server.callTool("ask").catch(() => {});
  const first = await question();
  await server.callTool("withdraw");
  expect(first.signal.aborted).toBe(true);
  server.callTool("ask").catch(() => {});
  const second = await question(1);
  expect(second.signal.aborted).toBe(false);
  await server.close();
  expect(second.signal.aborted).toBe(true);
});

test("a task's question reaches the responder", async () => {
  const kit = new URL("../fixtures/stateless-kit.mjs", import.meta.url);
  const source = `import { serveStateless } from "${kit}";
    let given;
    const task = { taskId: "t", pollIntervalMs: 10 };
    serveStateless({
      capabilities: { tools: {}, extensions: { "io.modelcontextprotocol/tasks": {} } },
      tools: { slow: () => ({ ...task, resultType: "task", status: "working" }) },
      handlers: {
        "tasks/update": ({ inputResponses }) => { given = inputResponses.who; return {}; },
        "tasks/get": () => given
          ? { ...task, status: "completed", result: text(given.content.name) }
          : { ...task, status: "input_required", inputRequests: { who: { method: "elicitation/create", params: {} } } },
      },
    });`;
  const server = await open(kitServer(source), { responders: { elicitation: async () => ADA } });
  expect((await server.callTool("slow")).content[0].text).toBe("Ada");
});

test("a task's question is withdrawn when the server cancels the task", async () => {
  const kit = new URL("../fixtures/stateless-kit.mjs", import.meta.url);
  const source = `import { serveStateless } from "${kit}";
    let polls = 0;
    const task = { taskId: "t", pollIntervalMs: 10 };
    serveStateless({
      capabilities: { tools: {}, extensions: { "io.modelcontextprotocol/tasks": {} } },
      tools: { slow: () => ({ ...task, resultType: "task", status: "working" }) },
      handlers: {
        "tasks/get": () => ++polls > 3
          ? { ...task, status: "cancelled", statusMessage: "Too late" }
          : { ...task, status: "input_required", inputRequests: { who: { method: "elicitation/create", params: {} } } },
      },
    });`;
  const { responders, question } = person();
  const server = await open(kitServer(source), { responders });
  await expect(server.callTool("slow")).rejects.toThrow("The server cancelled the task of this call: Too late");
  expect((await question()).signal.aborted).toBe(true);
});
