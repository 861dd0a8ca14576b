import { type ChildProcess, spawn } from "node:child_process";
import { createServer } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { onTestFinished, vi } from "vitest";
import { ROOT } from "./cli.js";
import { scratch } from "./scratch.js";

const KIT = pathToFileURL(join(ROOT, "test", "fixtures", "kit.mjs")).href;

/** The source of a server that can use all that test/fixtures/kit.mjs exports, and `fs`. */
export function kitSource(body: string): string {
  return `import fs from "node:fs";\nimport { SILENCE, ask, notify, rpcError, send, serve, sleep, text } from "${KIT}";\n${body}\n`;
}

/** The command line of such a server. */
export function kitServer(body: string): string[] {
  return [process.execPath, scratch().write("server.mjs", kitSource(body))];
}

export function referenceServer(name: "everything" | "filesystem" | "memory"): string[] {
  return [process.execPath, join(ROOT, "node_modules", "@modelcontextprotocol", `server-${name}`, "dist", "index.js")];
}

export function freePort(): Promise<number> {
  return new Promise((resolve) => {
    const server = createServer().listen(0, "127.0.0.1", () => {
      const { port } = server.address() as { port: number };
      server.close(() => resolve(port));
    });
  });
}

/** Resolves once the child accepts connections on the port. It is stopped when the test ends. */
export async function listening(child: ChildProcess, port: number): Promise<void> {
  onTestFinished(() => void child.kill("SIGKILL"));
  await vi.waitFor(async () => (await fetch(`http://127.0.0.1:${port}/ready`)).arrayBuffer(), {
    timeout: 50_000,
    interval: 100,
  });
}

/** server-everything over HTTP, held to loopback. Returns its URL. */
export async function everythingOverHttp(mode: "streamableHttp" | "sse"): Promise<string> {
  const port = await freePort();
  const loopback = pathToFileURL(join(ROOT, "test", "fixtures", "loopback-only.mjs")).href;
  const args = ["--import", loopback, ...referenceServer("everything").slice(1), mode];
  await listening(
    spawn(process.execPath, args, { env: { ...process.env, PORT: String(port) }, stdio: "ignore" }),
    port,
  );
  return `http://127.0.0.1:${port}/${mode === "sse" ? "sse" : "mcp"}`;
}
