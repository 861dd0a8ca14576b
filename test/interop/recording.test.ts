import { describe, expect, onTestFinished, test } from "vitest";
import { asHost, ours, useDemo } from "../recording/sdk-host.js";
import { listening, STATELESS } from "../recording/support.js";
import { workbench } from "../support/cli.js";
import { DEMO, startDemoHttp } from "../support/demo.js";
import { scratch } from "../support/scratch.js";
import { everythingOverHttp, referenceServer } from "../support/servers.js";

async function useEverything(client) {
  const call = (name: string, args = {}, options = {}) => client.callTool({ name, arguments: args }, options);
  return [
    await call("echo", { message: "quince 🙂 ${{ env.HOME }}" }),
    await client.listTools(),
    await call("get-sum", { a: 2, b: 3 }),
    await call("get-structured-content", { location: "Chicago" }),
    await call("get-tiny-image"),
    await call("trigger-long-running-operation", { duration: 0.2, steps: 2 }, { onprogress() {} }),
    await call("trigger-sampling-request", { prompt: "What is a quince?" }),
    await call("trigger-elicitation-request"),
    await call("get-sum", { a: "two" }),
    await client.getPrompt({ name: "args-prompt", arguments: { city: "Seoul" } }),
    await client.complete({
      ref: { type: "ref/prompt", name: "completable-prompt" },
      argument: { name: "department", value: "E" },
    }),
    await client.listResources(),
    // It has the time of day in it.
    (await client.readResource({ uri: "demo://resource/dynamic/text/1" })).contents[0].uri,
  ];
}

async function demoOverHttp() {
  const { url, stop } = await startDemoHttp();
  onTestFinished(stop);
  return url;
}

describe("the official client", () => {
  test.for([
    ["server-everything on stdio", () => referenceServer("everything"), "legacy", useEverything],
    ["server-everything on Streamable HTTP", () => everythingOverHttp("streamableHttp"), "auto", useEverything],
    ["server-everything on HTTP+SSE", () => everythingOverHttp("sse"), "legacy", useEverything],
    ["the demo server on stdio, with a handshake", () => [process.execPath, DEMO], "legacy", useDemo],
    ["the demo server on HTTP, in 2026-07-28", demoOverHttp, { pin: STATELESS }, useDemo],
  ])("sees the same from %s, through record, and from replay", async ([_, start, mode, act]) => {
    const { dir, path, read } = scratch();
    const trace = path("trace.ndjson");
    const direct = await asHost(await start(), mode, act);
    expect(direct.asked.map(({ method }) => method)).toEqual(["sampling/createMessage", "elicitation/create"]);

    const server = await start();
    const proxy = Array.isArray(server) ? undefined : await listening(["record", "-o", trace, "--url", server]);
    expect(await asHost(proxy?.url ?? ours("record", "-o", trace, "--", ...server), mode, act)).toEqual(direct);
    await proxy?.stop();

    const checked = await workbench(["conformance", "--from", trace, "--json"]);
    const faults = checked.json.findings.filter(({ rule, level }) => level === "error" || rule.startsWith("client/"));
    expect([checked.code, faults]).toEqual([0, []]);

    const generated = await workbench(["generate", "--from", trace, "--allow-tools", "*", "-o", "s.yaml"], {
      cwd: dir,
    });
    expect(generated.stderr).toBe("");
    const { json } = await workbench(["run", "s.yaml", "--json"], { cwd: dir });
    expect(
      json.tests.filter(({ status }) => status !== "passed"),
      read("s.yaml"),
    ).toEqual([]);
    expect(json.passed).toBe(13);

    const mock = await listening(["replay", trace, "--strict"]);
    const sse = typeof mode === "string" ? [mock.url.replace("/mcp", "/sse")] : [];
    for (const replay of [ours("replay", trace), mock.url, ...sse]) {
      expect(await asHost(replay, sse.includes(replay) ? "legacy" : mode, act)).toEqual(direct);
    }
    expect(await mock.stop()).toMatchObject({ code: 0, stderr: "" });
  });
});
