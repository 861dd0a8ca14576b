import { existsSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { httpFixture } from "../support/http-fixture.js";
import { listening } from "../support/listening.js";
import { scratch } from "../support/scratch.js";
import { agent, FAULTY, HANDSHAKE, isRunning, NODE, STATELESS, suiteOf } from "./support.js";

const SERVER = { command: NODE, args: ["server.mjs"] };
const TARGET = { transport: "stdio", ...SERVER };
const succeeds = [{ kind: "executionError", equals: false }];
const calling = (tool: string, more = {}) => ({
  id: tool,
  act: { method: "tools/call", tool },
  assert: succeeds,
  ...more,
});

test.for([HANDSHAKE, STATELESS])(
  "the official client inspects, generates, runs and explains in %s",
  async (revision) => {
    const { call, raw, toolNames, client } = await agent("testing", {
      revision,
      project: scratch({ "server.mjs": FAULTY }),
    });
    expect(client.getServerVersion().name).toBe("mcp-workbench-server");
    expect(await toolNames()).toEqual(["inspect_server", "generate_spec", "run_spec", "explain_failure"]);

    const { content, structuredContent: inspection } = await raw("inspect_server", { ...TARGET, args: "server.mjs" });
    expect(content.map(({ text }) => text)).toEqual([
      expect.stringContaining("8 tools"),
      JSON.stringify(inspection, null, 2),
    ]);
    expect(inspection).toMatchObject({
      serverName: "kit",
      serverVersion: "1",
      protocolVersion: HANDSHAKE,
      capabilities: { tools: true, resources: false, prompts: false, completions: false, logging: false },
    });
    expect(inspection.tools[0].name).toBe("get_count");

    const generated = await call("generate_spec", { ...TARGET, args: ["server.mjs", "two words"] });
    expect(generated).toMatchObject({ testCount: 9, skippedCount: 5, warnings: ["id: TODO"] });

    const specText = generated.yaml.replace(/ +skip: true\n +skipReason: Replace TODO.*\n/, "");
    const progress = [];
    const report = await call(
      "run_spec",
      { specText, specPath: "ignored" },
      { onprogress: (each) => progress.push(each) },
    );
    expect(report).toMatchObject({ success: false, total: 9, passed: 3, failed: 2, skipped: 4 });
    expect(report.failures.map(({ testId }) => testId)).toEqual(["tool-get-broken", "tool-get-item"]);
    expect(report.tests[2].rawResult.content[0].text).toContain('["two words"]');
    expect(progress[0].message).toBe("0 of 9 done");

    const explanation = await call("explain_failure", { runResult: report });
    expect(explanation.summary).toBe("1 assertion failure, 1 placeholder failure");
    expect(explanation.causes[0].examples[0].reason).toContain("Unexpected token");
    expect(explanation.recommendations).toEqual([
      expect.stringContaining("expected values"),
      expect.stringContaining("real values"),
    ]);
  },
);

test("causes come from codes and sent values, and a timeout holds for one request", async () => {
  const project = scratch({ "server.mjs": FAULTY, "workbench.config.yaml": "defaults: { startupTimeout: 50000 }" });
  const { call } = await agent("testing", { project });
  const causesOf = async (args) => {
    const report = await call("run_spec", args);
    // As from `run --json`, which has no causes in it.
    const plain = { ...report, tests: report.tests.map(({ cause: _, ...test }) => test) };
    const { causes } = await call("explain_failure", { runResult: plain });
    return [report.failures.map(({ cause }) => cause), causes.map(({ type, count }) => `${count} ${type}`)];
  };
  const spec = suiteOf(
    SERVER,
    calling("hang", { timeout: 50 }),
    calling("get_broken", { id: "todo-placeholder-token" }),
    { id: "method", act: { method: "prompts/list" }, assert: [{ kind: "status", equals: "success" }] },
    calling("crash"),
  );
  expect(await causesOf({ specPath: project.write("suite.yaml", spec) })).toEqual([
    ["protocol", "assertion", "discovery", "protocol"],
    ["2 protocol", "1 assertion", "1 discovery"],
  ]);
  expect((await causesOf({ specText: suiteOf(SERVER, calling("get_cuont")) }))[0]).toEqual(["discovery"]);
  const masking = suiteOf(SERVER, calling("get_broken")).replace("{", '{"redact":["line"],');
  expect((await call("run_spec", { specText: masking })).failures[0].reason).toContain("401st [REDACTED]");
  const later = await call("run_spec", { specText: suiteOf(SERVER, calling("get_broken")) });
  expect(later.failures[0].reason).toContain("401st line");
  const { origin } = await listening((_, response) => response.writeHead(401).end());
  expect(await causesOf({ specText: suiteOf({ url: origin }) })).toEqual([["auth"], ["1 auth"]]);

  const { url } = await httpFixture(({ method }) => method === "tools/call");
  const slow = await call("run_spec", {
    specText: suiteOf({ url }, calling("t"), { id: "next", timeout: 50_000, act: { method: "tools/list" } }),
    timeoutMs: 300,
  });
  expect(slow.tests.map(({ status, problem }) => [status, problem?.code])).toEqual([
    ["error", "timeout"],
    ["passed", undefined],
  ]);
});

test("a run lists the tools once, before its first call, and explains a refusal by that list", async () => {
  const source = FAULTY.replace("({ method }) =>", '({ method }) => fs.appendFileSync("asked", method + " ") ||');
  const { call, project } = await agent("testing", { project: scratch({ "server.mjs": source }) });
  const listsAfter = async (...tests) => {
    project.write("asked", "");
    await call("run_spec", { specText: suiteOf(SERVER, ...tests) });
    return project.read("asked").match(/\S+\/list/g) ?? [];
  };
  expect(await listsAfter(calling("get_count"))).toEqual(["tools/list"]);
  expect(await listsAfter(calling("get_cuont"), calling("hang", { timeout: 50 }))).toEqual(["tools/list"]);
  expect(await listsAfter(calling("get_cuont"), calling("get_broken"))).toEqual(["tools/list"]);
});

test("no failure is explained as a pass, and bad calls name their cause in one text block", async () => {
  const { call, raw, refused } = await agent("testing", { env: { MCP_WORKBENCH_LANG: "ko" } });
  const run = (counts) => ({
    runResult: { total: 1, passed: 0, failed: 0, skipped: 0, errors: 0, durationMs: 1, tests: [], ...counts },
  });
  expect(await call("explain_failure", run({ passed: 1 }))).toMatchObject({
    summary: "All tests passed",
    causes: [],
    recommendations: [],
  });
  expect((await call("explain_failure", run({ skipped: 1 }))).summary).toBe("No tests ran");
  expect((await call("explain_failure", run({ failed: 2 }))).summary).toBe("2 unknown failures");
  const summaryOf = async (errors: string[], more = {}) => {
    const bare = { testId: "t", status: "error", durationMs: 1, assertionResults: [], ...more };
    return (await call("explain_failure", run({ tests: errors.map((error) => ({ ...bare, error })) }))).summary;
  };
  expect(await summaryOf(["HTTP 401", "Method not found", "It timed out", "Unexpected token in the 401st line"])).toBe(
    "1 auth failure, 1 discovery failure, 1 protocol failure, 1 unknown failure",
  );
  expect(await summaryOf(["HTTP 401"], { problem: { code: "closed" } })).toBe("1 protocol failure");
  expect((await raw("explain_failure", run({ passed: 1 }))).content[0].text).toContain("통과 1");

  for (const [name, args, cause] of [
    ["explain_failure", { runResult: { total: 1 } }, "runResult.passed"],
    ["run_sepc", {}, 'Did you mean "run_spec"?'],
    ["run_spec", {}, "Give specText or specPath."],
    ["run_spec", { specPath: "absent.yaml" }, "there is no such file"],
    ["run_spec", { specPath: "." }, "is not a file"],
    ["run_spec", { specText: "apiVersion: mcp-workbench.dev/v0alpha1\ntsets: []" }, "spec.yaml:2:1"],
    ["inspect_server", { command: "x" }, "transport"],
    ["inspect_server", { transport: "stdio", comand: "x" }, '"comand"'],
    ["inspect_server", { transport: "streamable-http" }, "needs a url"],
    ["inspect_server", { transport: "stdio", command: "./absent" }, "the command was not found"],
    ["generate_spec", { ...TARGET, include: ["tools"], exclude: ["tools"] }, "nothing to generate"],
  ]) {
    const result = await raw(name, args);
    expect(result).toEqual({ isError: true, content: [{ type: "text", text: expect.stringContaining(cause) }] });
  }

  const { url } = await httpFixture();
  const headers = { Authorization: "Bearer s3cret-value-123" };
  const { yaml } = await call("generate_spec", { transport: "streamable-http", url, headers });
  expect(yaml).toContain("headersFromEnv");
  expect(yaml).not.toContain("s3cret");
  expect((await refused("inspect_server", { transport: "streamable-http", url: "ftp://a.invalid" })).text).toContain(
    "http://",
  );
});

test("a cancelled run cancels its call and stops its server", async () => {
  const source = FAULTY.replace("hang: () => SILENCE", 'hang: () => (fs.writeFileSync("hanging", ""), SILENCE)');
  const { raw, project, toolNames } = await agent("testing", { project: scratch({ "server.mjs": source }) });
  const cancellation = new AbortController();
  const run = raw("run_spec", { specText: suiteOf(SERVER, calling("hang")) }, { signal: cancellation.signal });
  await vi.waitUntil(() => existsSync(project.path("hanging")), 30_000);
  cancellation.abort();
  await expect(run).rejects.toThrow();
  await vi.waitUntil(() => existsSync(project.path("cancelled")) && !isRunning(project.read("server.pid")), 20_000);
  expect(await toolNames()).toHaveLength(4);
});
