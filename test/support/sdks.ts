import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { TestContext } from "vitest";
import { ROOT } from "./cli.js";
import { need } from "./needs.js";
import { PYTHON_ENV, pythonServer } from "./python.js";
import { freePort, listening } from "./servers.js";

export interface StockSdk {
  /** As in the table of inherited findings. */
  name: string;
  newest: string;
  command(built: (path: string) => string, context: TestContext): string[];
  /** The check of Origin, if the SDK leaves it off. */
  originSetting?: string;
  /** Faults that the author can avoid. */
  ownOverHttp?: string[];
}

const [HANDSHAKE, STATELESS] = ["2025-11-25", "2026-07-28"];
const typeScript = (major: string) => () => [process.execPath, join(ROOT, "test/fixtures/stock-server.mjs"), major];
const newPython = (sdk: string) => (built: (path: string) => string) => [
  built("python-mcp2/bin/python"),
  join(ROOT, "test/fixtures/python/server.py"),
  sdk,
];

export const SDKS: StockSdk[] = [
  { name: "TypeScript 1", newest: HANDSHAKE, command: typeScript("1"), originSetting: "enableDnsRebindingProtection" },
  {
    name: "TypeScript 2",
    newest: STATELESS,
    command: typeScript("2"),
    originSetting: "localhostOriginValidation",
    // createMcpHandler keeps no session for the handshake era, and so no log level. The SDK's transport does.
    ownOverHttp: ["logging/level-respected"],
  },
  { name: "Python mcp 1", newest: HANDSHAKE, command: (_, context) => pythonServer(context, "mcp") },
  { name: "Python mcp 2", newest: STATELESS, command: newPython("mcp") },
  {
    name: "Python fastmcp 3",
    newest: HANDSHAKE,
    command: (_, context) => pythonServer(context, "fastmcp"),
    // Version 3.1 has no setting for it, but nothing that exposes data is excused.
    ownOverHttp: ["http/origin-validated"],
  },
  { name: "Python fastmcp 4", newest: STATELESS, command: newPython("fastmcp") },
  { name: "Go", newest: STATELESS, command: (built) => [built("go/orchard")], originSetting: "CrossOriginProtection" },
  {
    name: "Rust",
    newest: STATELESS,
    command: (built) => [built("rust/debug/orchard")],
    originSetting: "enforce_origin_validation",
  },
  {
    name: "Java",
    newest: HANDSHAKE,
    command: (built) => [
      "java",
      "-XX:TieredStopAtLevel=1",
      "-cp",
      `${built("java")}${delimiter}${built("java")}/*`,
      "Orchard",
    ],
    originSetting: "httpHeaderValidator",
  },
];

/** The command line of the stock server over stdio. It skips the test if that has not been built. */
export function stockCommand(context: TestContext, { command }: StockSdk): string[] {
  return command((name) => {
    const path = join(process.env.MCPWB_SDKS ?? join(ROOT, ".cache"), name);
    return need(context, existsSync(path) ? path : undefined, `There is no ${path}. Run test/fixtures/build-sdks.sh.`);
  }, context);
}

/** The same server on a loopback port. Returns its URL. */
export async function stockOverHttp(context: TestContext, sdk: StockSdk, env = {}): Promise<string> {
  const [command, ...args] = stockCommand(context, sdk);
  if (sdk.name.startsWith("Python")) args.push("streamable-http");
  const port = await freePort();
  const options = { env: { ...process.env, ...PYTHON_ENV, ...env }, stdio: "ignore" } as const;
  await listening(spawn(command, [...args, String(port)], options), port);
  return `http://127.0.0.1:${port}/mcp`;
}
