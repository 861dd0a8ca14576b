import { fileURLToPath } from "node:url";
import { vi } from "vitest";
import {
  type Connection,
  type ConnectOptions,
  connect,
  Problem,
  type Revision,
  type Target,
} from "../../src/faces/library/index.js";

const SERVER = new URL("../fixtures/scripted.mjs", import.meta.url);

export const STATELESS = "2026-07-28";

/** One thing that the server does. `"$id"`, `"$idAsText"` and `"$token"` are taken from the request. */
export interface Step {
  /** Laid over the correct result, from which the keys `without` are taken away. */
  result?: object;
  without?: string[];
  error?: unknown;
  /** A whole message, or bytes given as Latin-1. */
  send?: object;
  raw?: string;
  /** Acts for the latest request of this method, in place of the one that has just come. */
  for?: string;
  onGet?: boolean;
  eventId?: string;
  /** Whether to end the request's stream. A result or an error does so by default. */
  end?: boolean;
}

/** A server that departs from the usual, and what a client does with it. */
export interface Scenario {
  /** 2025-11-25 by default. */
  revision?: Revision;
  /** Streamable HTTP by default, which needs no process. */
  stdio?: boolean;
  capabilities?: object;
  /** By method, or by method and turn, as in "tools/list 2". */
  on?: Record<string, Step[]>;
  http?: {
    path?: string;
    headers?: Record<string, string>;
    sessionId?: string;
    unprimed?: boolean;
    getStatus?: number;
    notificationStatus?: number;
    notificationBody?: string;
    /** The method whose answer is labelled text/plain. */
    plainText?: string;
    /** The method whose answer is labelled as gzip, and is not. */
    mislabelled?: string;
    expiresAtRequest?: number;
  };
  /** What the client sends with each HTTP request. */
  headers?: Record<string, string>;
  options?: ConnectOptions;
  /** By default, the tools are listed and "work" is called. */
  act?: (server: Connection) => Promise<unknown>;
}

const CAPABILITIES = {
  tools: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  prompts: { listChanged: true },
  completions: {},
  logging: {},
  tasks: { requests: { tools: { call: {} } } },
};

export const notify = (method: string, params: object = {}): Step => ({
  send: { method: `notifications/${method}`, params },
});
export const progress = (value: unknown): Step => notify("progress", { progressToken: "$token", progress: value });
export const log = (level: string): Step => notify("message", { level, data: "note" });
export const tagged = { _meta: { "io.modelcontextprotocol/subscriptionId": "$id" } };
export const acknowledge = notify("subscriptions/acknowledged", { ...tagged, notifications: {} });
export const DONE: Step = { result: {} };

export const answering = (method: string, result: object, without?: string[]) => ({
  on: { [method]: [{ result, without }] },
});
export const calling = (...steps: Step[]) => ({ on: { "tools/call": steps } });
export const toolWith = (fields: object) => ({ name: "work", inputSchema: { type: "object" }, ...fields });
export const listing = (...tools: object[]) => answering("tools/list", { tools: tools.map(toolWith) });

/** For a request that the fault makes fail. */
export async function failing(attempt: Promise<unknown>): Promise<void> {
  await attempt.catch((error) => {
    if (!(error instanceof Problem)) throw error;
  });
}

/** Resolves once the server has sent a frame with this text. */
export function arrival(server: Connection, text: string): Promise<void> {
  const hasCome = () =>
    server.log.since(0).some((entry) => entry.kind === "frame" && entry.from === "server" && entry.text.includes(text));
  return vi.waitUntil(hasCome, { timeout: 50_000, interval: 5 }).then(() => {});
}

/** Resolves once the server has answered the client's GET, for which connecting waits only briefly. */
export async function listenedTo(server: Connection): Promise<void> {
  const isAnswered = () => {
    const entries = server.log.since(0).filter((entry) => "headers" in entry);
    const get = entries.find((entry) => entry.kind === "http-request" && entry.method === "GET");
    return entries.some((entry) => entry.kind === "http-response" && entry.exchange === get?.exchange);
  };
  if (server.info.transport !== "stdio") await vi.waitUntil(isAnswered, { timeout: 50_000, interval: 5 });
}

/** Calls "work", gives up once the server has sent this text, and then makes two round trips. */
export const cancellingAt = (text: string) => async (server: Connection) => {
  const abort = new AbortController();
  const call = failing(server.callTool("work", {}, { signal: abort.signal }));
  await arrival(server, text);
  const { mark } = server.log;
  abort.abort();
  await call;
  const isDelivered = () =>
    server.log.since(mark).some((entry) => entry.kind === "http-response" && entry.status === 202);
  if (server.info.transport !== "stdio") await vi.waitUntil(isDelivered, { timeout: 50_000, interval: 5 });
  await server.list("prompts");
  await server.list("resources");
};

async function listAndCall(server: Connection): Promise<void> {
  await server.list("tools");
  await failing(server.callTool("work"));
}

/** Starts the server, acts, and returns the closed connection. */
export async function playScenario(scenario: Scenario): Promise<Connection> {
  const { revision = "2025-11-25", capabilities = CAPABILITIES, on, http, act = listAndCall } = scenario;
  const script = { revision, capabilities, on, http };
  const served = scenario.stdio ? undefined : await (await import(SERVER.href)).serveOverHttp(script);
  const target: Target = served
    ? { url: served.url, headers: scenario.headers }
    : { command: process.execPath, args: [fileURLToPath(SERVER), JSON.stringify(script)] };
  try {
    const server = await connect(target, { protocolVersion: revision, ...scenario.options });
    await act(server).finally(() => server.close());
    return server;
  } finally {
    served?.stop();
  }
}
