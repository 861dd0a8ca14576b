import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ROOT, workbench } from "./support/cli.js";
import { startDemoHttp } from "./support/demo.js";
import { scratch } from "./support/scratch.js";
import { everythingOverHttp } from "./support/servers.js";

const sample = (name) => join(ROOT, "test", "fixtures", "samples", name);
const notPassed = (report) => report.tests.filter(({ status }) => status !== "passed");

describe("server-everything", () => {
  test("passes the stdio sample, and again against the snapshots that it wrote", async () => {
    const { dir, read } = scratch();
    for (const env of [{}, { CI: "true" }]) {
      const { code, json } = await workbench(["run", sample("workbench-stdio.yaml"), "--json"], { cwd: dir, env });
      expect(json).toMatchObject({ passed: 16, skipped: 1, failed: 0, errors: 0, total: 17, findings: [] });
      expect(code).toBe(0);
    }
    expect(read(".mcp-workbench/snapshots/echo-quince.json")).toContain("Echo: quince");
  });

  test.for([
    ["streamableHttp", "streamable-http"],
    ["sse", "sse"],
  ])("passes the HTTP sample in mode %s, and its transport is detected", async ([mode, transport]) => {
    const url = await everythingOverHttp(mode);
    const suite = readFileSync(sample("workbench-http.yaml"), "utf8")
      .replace("http://127.0.0.1:3917/mcp", url)
      .replace("transport: streamable-http", `transport: ${transport}`);
    const { dir } = scratch({ "suite.yaml": suite });
    const run = await workbench(["run", "suite.yaml", "--json"], { cwd: dir, env: { ORCHARD_AUTH: "any text" } });
    expect(run.json).toMatchObject({ passed: 2, total: 2, suites: [{ transport }] });
    expect(run.code).toBe(0);
    expect((await workbench(["inspect", "--url", url, "--json"])).json.transport).toBe(transport);
  });
});

describe("the demo server", () => {
  test.for(["stdio", "streamable-http"])("passes the examples in both eras over %s", async (transport) => {
    const http = transport === "stdio" ? undefined : await startDemoHttp();
    const examples = ["demo.yaml", "scenario.yaml"].map((name) => join(ROOT, "examples", name));
    const target = http ? ["--url", http.url] : [];
    const args = [
      "run",
      ...examples,
      "--protocol-version",
      "2025-11-25,2026-07-28",
      "--workers",
      "1",
      "--strict",
      "--json",
    ];
    const { code, json } = await workbench([...args, ...target]).finally(() => http?.stop());
    expect(notPassed(json)).toEqual([]);
    expect(json.suites.map((suite) => [suite.transport, suite.protocolVersion])).toEqual(
      examples.flatMap(() => ["2025-11-25", "2026-07-28"].map((revision) => [transport, revision])),
    );
    expect(code).toBe(0);
  });
});
