import { expect, test } from "vitest";
import { normalizeContract } from "../../src/engines/contract/contract.js";
import { takeContract } from "../../src/engines/contract/take.js";
import { type ConformanceOptions, checkConformance, isSuccess } from "../../src/faces/library/index.js";
import { hostileServer } from "../faults/hostile.js";
import { brokenRules, modelOnHttp } from "../support/model-server.js";
import { kitServer } from "../support/servers.js";

const onKit = (body: string, options: ConformanceOptions) => {
  const [command, ...args] = kitServer(body);
  return checkConformance({ command, args }, options);
};

/** A server of a few lines. `answer` gets each message and returns a result, or an error code. */
const onScript = (answer: string, options: ConformanceOptions, delayMs = 0) => {
  const script = `const answer = ${answer};
    const state = {}, opening = { capabilities: { tools: {} }, serverInfo: { name: "a", version: "1" } };
    setTimeout(() => require("readline").createInterface(process.stdin).on("line", (line) => {
      const message = JSON.parse(line), value = answer(message);
      const outcome = typeof value === "number" ? { error: { code: value, message: "No" } } : { result: value };
      if (message.id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id: message.id, ...outcome }));
    }), ${delayMs});`;
  return checkConformance({ command: process.execPath, args: ["-e", script] }, options);
};

test.concurrent.for([0, 1500])("a process that settles on an era is checked in both, starting in %i ms", async (ms) => {
  const settling = `({ method, params }) => {
    const isModern = params?._meta?.["io.modelcontextprotocol/protocolVersion"] !== undefined;
    if (method !== "server/discover") state.isModern ??= isModern;
    if (state.isModern === false)
      return { initialize: { ...opening, protocolVersion: "2025-11-25" }, ping: {}, "tools/list": { tools: [] } }[method] ?? -32601;
    const result = { "server/discover": { ...opening, supportedVersions: ["2026-07-28"] }, "tools/list": { tools: [] } }[method];
    return result ? { ...result, resultType: "complete", ttlMs: 0, cacheScope: "private" } : -32601;
  }`;
  const only = ["jsonrpc/notification-unanswered", "jsonrpc/result-*", "caching", "lifecycle/version-counter-offer"];
  const report = await onScript(settling, { only, newestOnly: true }, ms);
  expect(report.suites.map(({ name }) => name)).toEqual(["2026-07-28", "2025-11-25"]);
  expect([report.findings, isSuccess(report)]).toEqual([[], true]);
});

test("an error that only an earlier probe brought about is a note", async () => {
  const upset = `({ method, id }) => {
    if (id === undefined && method !== "notifications/initialized") state.isUpset = true;
    return { initialize: { ...opening, protocolVersion: "2025-11-25" }, ping: {} }[method] ?? (state.isUpset ? -32603 : -32601);
  }`;
  const only = ["jsonrpc/notification-unanswered", "jsonrpc/method-not-found"];
  const report = await onScript(upset, { only, protocolVersion: "2025-11-25", strict: true });
  expect(report.findings).toMatchObject([
    { rule: "jsonrpc/method-not-found", level: "note", message: expect.stringMatching(/-32603.*fresh connection/) },
  ]);
  expect(isSuccess(report)).toBe(true);
});

test("a fault of a superseded revision is a warning, unless it is asked for or the newest has it too", async () => {
  const server = (isAlways: boolean) => `({ method, params }) => {
    if (method === "initialize") {
      state.revision = params.protocolVersion === "2025-06-18" ? "2025-06-18" : "2025-11-25";
      return { ...opening, protocolVersion: state.revision };
    }
    return { ping: {}, "tools/list": { tools: ${isAlways} || state.revision === "2025-06-18" ? [{ name: "a" }] : [] } }[method] ?? -32601;
  }`;
  const only = ["tools/*-shape", "tools/input-schema*"];
  const [all, asked, always] = await Promise.all([
    onScript(server(false), { only }),
    onScript(server(false), { only, protocolVersion: "2025-06-18" }),
    onScript(server(true), { only }),
  ]);
  expect(all.findings).toMatchObject([{ level: "warning", help: expect.stringContaining("superseded") }]);
  expect(asked.findings).toMatchObject([{ level: "error", rule: all.findings[0].rule }]);
  expect(always.findings).toMatchObject([{ level: "error" }]);
  expect([all, asked].map(isSuccess)).toEqual([true, false]);
});

test("an exit on malformed input is inherited only if it is an SDK's", async () => {
  const options = { protocolVersion: "2025-11-25", only: ["jsonrpc/parse-error"] } satisfies ConformanceOptions;
  const exiting = (code: number) =>
    onKit(
      `process.stdin.on("data", (text) => String(text).includes(",]") && process.exit(${code})); serve({})`,
      options,
    );
  const [orderly, crash] = await Promise.all([exiting(0), exiting(1)]);
  expect(orderly.findings).toMatchObject([{ level: "warning", inherited: ["Java"] }]);
  expect([brokenRules(crash), isSuccess(crash)]).toEqual([["jsonrpc/parse-error"], false]);
});

test("the lists are handed out once, as a snapshot has them, and only if they are whole", async () => {
  const handedOut = async (url: string) => {
    const contracts = [];
    await checkConformance(
      { url },
      { only: ["tools/list-*", "pagination"], onContract: (each) => contracts.push(each) },
    );
    return contracts.map(normalizeContract);
  };
  const { url } = await modelOnHttp();
  expect(await handedOut(url)).toEqual([await takeContract({ url }, { findsRevisions: false })]);
  expect(await handedOut((await modelOnHttp({ faults: ["prompts/list-answered"] })).url)).toEqual([]);
});

test("an HTTP server that dies while its era is sought is not blamed for initialize", async () => {
  const { tests, findings } = await checkConformance((await hostileServer("dies", "tools/list", "json")).target);
  expect([findings, tests.map(({ error }) => error)]).toEqual([
    [],
    ["tools/list got no answer, and the server could not be reached again."],
  ]);
});
