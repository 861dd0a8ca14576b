import { spawn } from "node:child_process";
import { join } from "node:path";
import { describe, expect, type TestContext, test } from "vitest";
import { ROOT, workbench } from "../support/cli.js";
import { PYTHON_ENV, pythonOverHttp, pythonServer } from "../support/python.js";
import { freePort, listening } from "../support/servers.js";

const SUITE = join(ROOT, "test/fixtures/stock-suite.yaml");
const STOCK = join(ROOT, "test/fixtures/stock-server.mjs");

async function targetOf(context: TestContext, sdk: string, isHttp: boolean): Promise<string[]> {
  if (sdk === "mcp" || sdk === "fastmcp")
    return isHttp
      ? ["--url", await pythonOverHttp(context, sdk, "streamable-http")]
      : ["--", ...pythonServer(context, sdk)];
  if (!isHttp) return ["--", process.execPath, STOCK, sdk];
  const port = await freePort();
  await listening(spawn(process.execPath, [STOCK, sdk, String(port)], { stdio: "ignore" }), port);
  return ["--url", `http://127.0.0.1:${port}/mcp`];
}

describe.for([
  ["TypeScript 1", "1", "2025-11-25", []],
  ["TypeScript 2", "2", "2025-11-25,2026-07-28", []],
  ["Python mcp 1", "mcp", "2025-11-25", ["logging/capability"]],
  ["Python fastmcp", "fastmcp", "2025-11-25", ["logging/capability"]],
] as const)("a stock server on %s", ([name, sdk, revisions, inherited]) => {
  test.for(["stdio", "HTTP"])("passes run and bench over %s", async (transport, context) => {
    const target = await targetOf(context, sdk, transport === "HTTP");
    for (const command of [
      ["run", SUITE, "--protocol-version", revisions],
      ["bench", "--tool", "count_up", "--calls", "40", "--concurrency", "4"],
    ]) {
      const { code, json } = await workbench([...command, "--json", ...target], { env: PYTHON_ENV });
      expect(json.tests.filter(({ status }) => status !== "passed")).toEqual([]);
      expect(json.findings.filter(({ level }) => level === "error")).toEqual([]);
      const excused = json.findings.filter((finding) => finding.inherited);
      expect(excused).toMatchObject(inherited.map((rule) => ({ rule, inherited: expect.arrayContaining([name]) })));
      expect(code).toBe(0);
    }
  });
});
