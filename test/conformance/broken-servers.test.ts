import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import {
  type ConformanceOptions,
  checkConformance,
  isSuccess,
  type ProgressEvent,
  type Report,
} from "../../src/faces/library/index.js";
import { serveOverHttp } from "../fixtures/scripted.mjs";
import { brokenRules, type ModelOptions, modelOnHttp, modelOnStdio } from "../support/model-server.js";
import { scratch } from "../support/scratch.js";
import { freePort, kitServer } from "../support/servers.js";

const HANDSHAKE = { revisions: ["2025-11-25"] };
const PINNED = { protocolVersion: "2025-11-25" } as const;

const testOf = (report: Report, id: string) => report.tests.find(({ testId }) => testId === id);
const onStdio = (fault: string, options: ConformanceOptions = PINNED, model: ModelOptions = HANDSHAKE) =>
  checkConformance(modelOnStdio({ ...model, faults: [fault] }), options);
const onKit = (body: string, options?: ConformanceOptions) => {
  const [command, ...args] = kitServer(body);
  return checkConformance({ command, args }, options);
};

describe("a server that is broken from the start is diagnosed, and checked as far as it can be", () => {
  test.each([
    ["banner", "stdio/stdout-only-messages"],
    ["pretty-printed", "stdio/one-line-per-message"],
    ["constant-id", "jsonrpc/response-id"],
    ["refuses-initialize", "lifecycle/initialize-result"],
  ])("%s", async (fault, rule) => {
    const report = await onStdio(fault, {});
    expect(brokenRules(report)).toEqual([rule]);
    expect(testOf(report, "tools/unknown-tool")?.status).toBe("passed");
    expect(isSuccess(report)).toBe(false);
  });

  test.each(["content-length", "no-newline"])("%s, after which nothing can be read", async (fault) => {
    const report = await onStdio(fault);
    expect(brokenRules(report)).toContain("stdio/one-line-per-message");
    expect(testOf(report, "tools/unknown-tool")).toMatchObject({ status: "skipped" });
    expect(testOf(report, "(cut short)")?.status).toBe("error");
  });

  test.each([
    ["discovery-without-versions", "discover/result-shape"],
    ["discover/implemented", "discover/implemented"],
  ])("%s, though the handshake would work", async (fault, rule) => {
    const { url } = await modelOnHttp({ revisions: ["2026-07-28", "2025-11-25"], faults: [fault] });
    const report = await checkConformance({ url });
    expect(brokenRules(report)).toEqual([rule]);
    expect(report.suites.map(({ name }) => name)).toEqual(["2026-07-28", "2025-11-25"]);
    expect(testOf(report, "tools/list-answered")?.status).toBe("passed");
  });

  test("it fails even if the broken rule is not selected", async () => {
    const report = await onKit(
      `const no = () => { throw rpcError(-32603, "down") }; serve({ handlers: { initialize: no, "tools/list": no } })`,
      { ...PINNED, only: ["tools"] },
    );
    expect(report).toMatchObject({ passed: 0, errors: 1 });
  });

  test("one that offers only a version that does not exist", async () => {
    const report = await onKit(
      `serve({ handlers: { initialize: () => ({ protocolVersion: "1.0", capabilities: {}, serverInfo: { name: "a", version: "1" } }) } })`,
      { only: ["lifecycle"] },
    );
    expect(brokenRules(report)).toContain("lifecycle/version-counter-offer");
  });
});

describe("one fault is not told as several", () => {
  const onScript = async (script: object, options: ConformanceOptions) => {
    const { url, stop } = await serveOverHttp({ revision: "2025-11-25", capabilities: { tools: {} }, ...script });
    return checkConformance({ url }, options).finally(stop);
  };

  test.each(["No", { code: "NOT_FOUND", message: "No" }])("the error %j", async (error) => {
    const on = { "prompts/get": [{ error }], "tools/call": [{ error }] };
    const only = ["jsonrpc/error-shape", "prompts/unknown-name", "tools/unknown-tool"];
    const report = await onScript({ capabilities: { tools: {}, prompts: {} }, on }, { ...PINNED, only });
    expect(brokenRules(report)).toEqual(["jsonrpc/error-shape"]);
  });

  test("an answer to initialize without a version", async () => {
    const on = { initialize: [{ result: {}, without: ["protocolVersion"] }] };
    const report = await onScript({ on }, { only: ["lifecycle/initialize-result", "jsonrpc/batch-received"] });
    expect(brokenRules(report)).toEqual(["lifecycle/initialize-result"]);
    expect(report.suites).toHaveLength(1);
  });

  test("a list that hangs, which is waited for once", async () => {
    const only = ["jsonrpc/request-answered", "cancellation"];
    const report = await onScript({ on: { "tools/list": [] } }, { ...PINNED, timeoutMs: 2000, only });
    expect(report.findings.filter(({ message }) => message.startsWith("tools/list got no"))).toMatchObject([
      { rule: "jsonrpc/request-answered" },
    ]);
    expect(testOf(report, "cancellation/race-tolerated")?.skipReason).toBe("tools/list has timed out before.");
  });

  test("a tool that gives no answer", async () => {
    const inputSchema = { type: "object", properties: { a: { type: "string" } }, required: ["a"] };
    const on = {
      "tools/list": [{ result: { tools: [{ name: "work", inputSchema }] } }],
      "tools/call": [{ end: true }],
    };
    const report = await onScript({ on }, { ...PINNED, allowTools: ["work"], only: ["tools/input-validated"] });
    expect(report.tests).toMatchObject([
      { testId: "jsonrpc/request-answered", status: "failed" },
      { testId: "tools/input-validated", status: "skipped" },
    ]);
  });

  test("a tool that kills the server fails the run whatever the filter", async () => {
    const filter = { only: ["tools"], ignore: ["jsonrpc"], allowTools: ["crash"] };
    const report = await onKit("serve({ tools: { crash: () => process.exit(1) } })", { ...PINNED, ...filter });
    expect(report.findings).toContainEqual(
      expect.objectContaining({ message: expect.stringContaining('"crash" ended the server') }),
    );
    expect(isSuccess(report)).toBe(false);
  });

  test("a run in which every rule is skipped fails, and gives a reason", async () => {
    const report = await onKit("serve()", { ...PINNED, only: ["prompts/unknown-name"] });
    expect(testOf(report, "(nothing judged)")?.problem?.evidence?.[0]?.text).toContain("does not declare prompts");
    expect(isSuccess(report)).toBe(false);
  });

  test("a cancellation that ends the server", async () => {
    const report = await onKit(
      `process.stdin.on("data", (text) => String(text).includes("notifications/cancelled") && process.exit(1)); serve({})`,
      { ...PINNED, only: ["cancellation/invalid-ignored", "jsonrpc/request-answered"] },
    );
    expect(brokenRules(report)).toEqual(["cancellation/invalid-ignored"]);
  });

  test("a subscription that is never acknowledged", async () => {
    const script = { revision: "2026-07-28", capabilities: { tools: { listChanged: true } } };
    const report = await onScript(
      { ...script, on: { "subscriptions/listen": [] } },
      { protocolVersion: "2026-07-28", only: ["subscriptions"] },
    );
    expect(brokenRules(report)).toEqual(["subscriptions/ack-first"]);
  });
});

describe("a server that cannot be checked is one setup error", () => {
  const expectSetupError = (report: Report, text: RegExp) => {
    expect(report).toMatchObject({ total: 1, errors: 1, findings: [] });
    expect(report.tests[0].problem?.unreachable).toBe(true);
    expect(JSON.stringify(report.tests[0].problem)).toMatch(text);
  };

  test("no such program", async () => {
    expectSetupError(await checkConformance({ command: "mcpwb-no-such-program" }), /mcpwb-no-such-program/);
  });

  test("it exits with a complaint", async () => {
    const report = await onKit(`console.log("usage: server DIR"); console.error("DIR is missing"); process.exit(2)`);
    expectSetupError(report, /exited with code 2.*DIR is missing/);
  });

  test("it never answers", async () => {
    expectSetupError(
      await onKit("process.stdin.resume()", { startupTimeoutMs: 300 }),
      /startupTimeoutMs.*Content-Length/,
    );
  });

  test("it only repeats its input", async () => {
    expectSetupError(await onKit("process.stdin.pipe(process.stdout)"), /came back/);
  });

  test("nothing listens, or the path is wrong", async () => {
    expectSetupError(await checkConformance({ url: `http://127.0.0.1:${await freePort()}/mcp` }), /ECONNREFUSED/);
    expectSetupError(await checkConformance({ url: `${(await modelOnHttp()).url}/wrong` }), /HTTP 404/);
    expectSetupError(await checkConformance({ url: new URL("/", (await modelOnHttp()).url).href }), /web page/);
  });

  test.each([
    ["2026-07-28", "2025-11-25"],
    ["2025-06-18", "2025-11-25"],
    ["legacy", "2026-07-28"],
  ] as const)("%s is asked of a server of %s", async (protocolVersion, spoken) => {
    const { url } = await modelOnHttp({ revisions: [spoken] });
    expectSetupError(await checkConformance({ url }, { protocolVersion }), /does not speak revision/);
  });
});

describe("a probe that harms the server", () => {
  test("is reported with stderr, and the rest go on in a fresh process", async () => {
    const report = await onStdio("dies-of-unknown-method");
    expect(brokenRules(report)).toEqual(["jsonrpc/request-answered"]);
    expect(testOf(report, "jsonrpc/method-not-found")?.skipReason).toContain("symptom of jsonrpc/request-answered");
    expect(report.findings[0]).toMatchObject({
      message: expect.stringContaining("An unknown method ended the server"),
      evidence: expect.arrayContaining([{ label: "stderr", text: "Error: it was too much" }]),
    });
    expect(testOf(report, "prompts/missing-argument")?.status).toBe("passed");
  });

  test("malformed input that ends the server is an error, and silence about it a skip", async () => {
    const options = { ...PINNED, only: ["jsonrpc/parse-error"] };
    expect((await onStdio("dies-of-bad-json", options)).tests).toMatchObject([
      { status: "failed", assertionResults: [{ message: "Text that is not JSON ended the server." }] },
    ]);
    expect((await onStdio("drops-bad-json", options)).tests).toMatchObject([
      { status: "skipped" },
      { testId: "(nothing judged)" },
    ]);
  });

  test("silence is proved by later requests, not by the timeout", async () => {
    const report = await onStdio("ignores-unknown-method", {
      ...PINNED,
      timeoutMs: 3_600_000,
      only: ["jsonrpc/method-*"],
    });
    expect(report.findings[0].evidence?.[1].text).toContain("later requests were answered");
  });

  test("an HTTP server that goes away cuts the check short", async () => {
    const { url, close } = await modelOnHttp(HANDSHAKE);
    const onEvent = (event: ProgressEvent) =>
      event.type === "started" && event.testId === "prompts/missing-argument" && close();
    const report = await checkConformance({ url }, { onEvent });
    expect(testOf(report, "(cut short)")?.error).toContain("could not be reached again");
    expect(testOf(report, "lifecycle/ping")?.status).toBe("passed");
  });
});

describe("tool calls", () => {
  test("none is made outside --allow-tools, whatever the server claims or the config gives", async () => {
    const tripwire = scratch().path("tripped");
    const { url } = await modelOnHttp({ tripwire });
    const toolArguments = { tripwire: {} };
    const [bare] = await Promise.all([
      checkConformance({ url }, { toolArguments }),
      checkConformance({ url }, { toolArguments, allowTools: ["f*", "confirm"] }),
      checkConformance(modelOnStdio({ tripwire }), {
        toolArguments,
        allowTools: ["f*"],
        protocolVersion: "2026-07-28",
      }),
    ]);
    expect(existsSync(tripwire)).toBe(false);
    for (const id of ["tools/input-validated", "tools/result-shape"]) {
      expect(testOf(bare, id)?.skipReason).toMatch(/allowTools \(forecast,count,tripwire\)$/);
    }
    await checkConformance({ url }, { allowTools: ["tripwire"], only: ["tools/result-shape"] });
    expect(existsSync(tripwire)).toBe(true);
  });

  test("a tool that has taken the invented name is not called", async () => {
    const tripwire = scratch().path("tripped");
    const report = await onKit(
      `serve({ tools: { "mcp-workbench-no-such-name": () => fs.writeFileSync(${JSON.stringify(tripwire)}, "") } })`,
      { ...PINNED, only: ["tools/unknown-tool"] },
    );
    expect([report.passed, existsSync(tripwire)]).toEqual([1, false]);
  });

  test.each(["2026-07-28", "2025-11-25"])("a tool that logs is tried at a higher level in %s", async (revision) => {
    const { url } = await modelOnHttp({ revisions: [revision], faults: ["logging/level-respected"] });
    const report = await checkConformance({ url }, { allowTools: ["count"], only: ["logging"] });
    expect(brokenRules(report)).toEqual(["logging/level-respected"]);
  });

  test("a pattern that matches no tool is an error", async () => {
    const { url } = await modelOnHttp(HANDSHAKE);
    for (const only of [["tools"], ["tools/input-validated"]]) {
      const report = await checkConformance({ url }, { allowTools: ["forcast"], only });
      expect(testOf(report, "--allow-tools")?.problem?.help).toBe('Did you mean "forecast"?');
    }
  });
});

describe("a protected server", () => {
  const token = "model-token";

  test("without credentials has its authorization checked, which is no pass for the rest", async () => {
    const { url } = await modelOnHttp({ token, faults: ["auth/challenge-scope"] });
    const report = await checkConformance({ url });
    expect(brokenRules(report)).toEqual(["auth/challenge-scope"]);
    expect(testOf(report, "auth/resource-metadata")?.status).toBe("passed");
    expect(testOf(report, "(cut short)")?.problem?.help).toContain("with headers");
    expect(isSuccess(await checkConformance({ url }, { only: ["auth"] }))).toBe(true);
  });

  test("that challenges with 403 is told so", async () => {
    const { url } = await modelOnHttp({ token, faults: ["forbids-anonymous"] });
    expect(brokenRules(await checkConformance({ url }))).toEqual(["auth/unauthorized-401"]);
  });

  test("with a fixed token is not held to OAuth", async () => {
    const { url } = await modelOnHttp({ token, faults: ["fixed-token"] });
    const report = await checkConformance({ url, headers: { Authorization: `Bearer ${token}` } }, { only: ["auth"] });
    expect(report.findings).toEqual([]);
    expect(testOf(report, "auth/resource-metadata")?.skipReason).toContain("no sign of OAuth");
  });

  test("of 2025-03-26 is not held to later metadata when its revision cannot be asked", async () => {
    const { url } = await modelOnHttp({ token, faults: ["auth/metadata-discoverable"] });
    const report = await checkConformance({ url }, { only: ["auth"] });
    expect(report.findings).toEqual([]);
    expect(testOf(report, "auth/resource-metadata")?.skipReason).toContain("2025-03-26");
  });

  test.each([[[]], [["redirects-metadata"]]])(
    "has metadata on another origin fetched only if allowed %j",
    async (faults) => {
      const other = await modelOnHttp({ token });
      const { origin } = new URL(other.url);
      const { url } = await modelOnHttp({ token, faults, metadataOrigin: origin });
      const target = { url, headers: { Authorization: `Bearer ${token}` } };
      const only = ["auth/resource-metadata"];
      expect((await checkConformance(target, { only })).tests[0].skipReason).toContain(`allowOrigins ${origin}`);
      expect(other.requests).toEqual([]);
      expect((await checkConformance(target, { only, allowOrigins: [origin] })).tests[0].status).toBe("passed");
      expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
    },
  );
});

test("an interruption gives what was checked so far, and no pass", async () => {
  const interruption = new AbortController();
  const onEvent = (event: ProgressEvent) =>
    event.type === "started" && event.testId === "tools/list-order" && interruption.abort();
  const report = await checkConformance(modelOnStdio(), { signal: interruption.signal, onEvent });
  expect(report).toMatchObject({ interrupted: true, findings: [], errors: 0, suites: [{ name: "2026-07-28" }] });
  expect(testOf(report, "jsonrpc/method-not-found")?.status).toBe("passed");
  expect(testOf(report, "tools/list-order")?.status).toBe("skipped");
});
