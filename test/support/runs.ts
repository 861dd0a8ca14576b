import { vi } from "vitest";
import { DEMO } from "./demo.js";
import type { socketTo } from "./ui.js";

export const DEMO_SERVER = ["--", process.execPath, DEMO];

/** A suite for the demo server. Without `settings`, its first test is on line 4. */
export function suiteOf(tests: string, settings = ""): string {
  const server = JSON.stringify({ command: process.execPath, args: [DEMO] });
  return `apiVersion: mcp-workbench.dev/v0alpha1\nserver: ${server}\n${settings}tests:\n${tests}`;
}

/** Starts a run with a procedure of the UI, and gives its last view. */
export async function finished(socket: Awaited<ReturnType<typeof socketTo>>, kind: string, name: string, input) {
  const id = await socket.call(name, input);
  const { events, cancel } = socket.start("runs.watch", {
    kind,
    serverId: kind === "tests" ? undefined : input.serverId,
  });
  const ended = () => events.find((view) => view.id === id && !view.isRunning);
  return vi.waitUntil(ended, { timeout: 100_000, interval: 20 }).finally(cancel);
}
