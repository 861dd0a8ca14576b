import { spawn, spawnSync } from "node:child_process";
import { join } from "node:path";
import type { TestContext } from "vitest";
import { ROOT } from "./cli.js";
import { need } from "./needs.js";
import { freePort, listening } from "./servers.js";

export type Sdk = "mcp" | "fastmcp";

export const PYTHON_ENV = { FASTMCP_CHECK_FOR_UPDATES: "off", PYTHONDONTWRITEBYTECODE: "1" };

/** The command line of test/fixtures/python/server.py on one SDK. It skips the test if that is not installed. */
export function pythonServer(context: TestContext, sdk: Sdk): string[] {
  const python = process.env.MCPWB_PYTHON ?? "python3";
  const probe = spawnSync(python, ["-c", `import importlib.util as u; assert u.find_spec("${sdk}")`]);
  const reason = `${python} has no package ${sdk}. Install it, or set MCPWB_PYTHON to a Python that has it.`;
  return [
    need(context, probe.status === 0 ? python : undefined, reason),
    join(ROOT, "test/fixtures/python/server.py"),
    sdk,
  ];
}

/** The same server on a loopback port. Returns its URL. */
export async function pythonOverHttp(
  context: TestContext,
  sdk: Sdk,
  transport: "streamable-http" | "sse",
): Promise<string> {
  const [python, ...args] = pythonServer(context, sdk);
  const port = await freePort();
  const env = { ...process.env, ...PYTHON_ENV };
  await listening(spawn(python, [...args, transport, String(port)], { env, stdio: "ignore" }), port);
  return `http://127.0.0.1:${port}/${transport === "sse" ? "sse" : "mcp"}`;
}
