import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { spawnWorkbench, startWorkbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { eventually } from "../support/traced.js";

export const STATELESS = "2026-07-28";

export const eventsIn = (file: string) =>
  readFileSync(file, "utf8")
    .split("\n")
    .slice(1, -1)
    .map((line) => JSON.parse(line));

/** The command as a host runs it: with its stdin held open. */
export function hosted(args: string[], cwd = scratch().dir, env = {}) {
  const child = spawnWorkbench(args, { cwd, env });
  const chunks: Buffer[] = [];
  const seen = { stderr: "", messages: [] };
  child.stdin.on("error", () => {});
  child.stdout.on("data", (chunk) => chunks.push(chunk));
  child.stderr.on("data", (chunk) => (seen.stderr += chunk));
  createInterface({ input: child.stdout }).on("line", (line) => {
    if (/^\{"jsonrpc".*\}$/.test(line)) seen.messages.push(JSON.parse(line));
  });
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const awaited = (fits) => eventually(() => seen.messages.find(fits) ?? Promise.reject(new Error(seen.stderr)));
  let lastId = 0;
  const ask = (method: string, params?: object) => {
    const id = `live-${++lastId}`;
    send({ id, method, params });
    return awaited((message) => message.id === id && !message.method);
  };
  return { child, seen, send, ask, awaited, stdout: () => Buffer.concat(chunks), done: once(child, "close") };
}

/** Runs `record` or `replay` on a free port. */
export async function listening(args: string[]) {
  const run = startWorkbench([...args, "--listen", "0", "--json"]);
  const { url } = await eventually(() => JSON.parse(run.seen.stdout || run.seen.stderr));
  const stop = () => {
    run.child.kill();
    return run.done;
  };
  return { url: url as string, stop };
}

export const request = (id: unknown, method: string, params?: object) => ({
  from: "client",
  message: { jsonrpc: "2.0", id, method, params },
});
export const told = (method: string, params?: object) => request(undefined, `notifications/${method}`, params);
export const answered = (id: unknown, result: unknown) => ({ from: "client", message: { jsonrpc: "2.0", id, result } });
export const result = (id: unknown, value: unknown) => ({ ...answered(id, value), from: "server" });
export const asked = (id: unknown, method: string, params?: object) => ({
  ...request(id, method, params),
  from: "server",
});
export const notified = (method: string, params?: object) => ({ ...told(method, params), from: "server" });
export const text = (value: string) => ({ content: [{ type: "text", text: value }] });
export const call = (id: unknown, name: string, args?: object, more = {}) =>
  request(id, "tools/call", { name, arguments: args, ...more });
export const called = (id: unknown, name: string, args: object, outcome: object | string) => [
  call(id, name, args),
  result(id, typeof outcome === "string" ? text(outcome) : outcome),
];

export const HELLO = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "host", version: "1" } };
export const OPEN = { kind: "open", target: { transport: "stdio", command: "node", args: ["server.js"] } };
export const handshake = (capabilities = {}) => [
  OPEN,
  request("hello", "initialize", { ...HELLO, capabilities }),
  result("hello", {
    protocolVersion: "2025-11-25",
    capabilities: { tools: {} },
    serverInfo: { name: "server", version: "1" },
  }),
  told("initialized"),
];

/** The text of a trace with these events. One with no kind is a frame. */
export function traceText(events: object[]): string {
  const header = { kind: "header", format: "mcp-workbench-trace", version: 1, startedAt: "2026-08-01T09:30:00.000Z" };
  const lines = events.map((event, index) => ({ kind: "frame", connection: 1, seq: index + 1, timeMs: 0, ...event }));
  return [header, ...lines].map((line) => `${JSON.stringify(line)}\n`).join("");
}

export const traceOf = (events: object[]) => scratch().write("trace.ndjson", traceText(events));
