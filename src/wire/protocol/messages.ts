import { isNumber, isObject, type Json, type JsonObject } from "../../base/json/value.js";

export const ERROR_CODES = {
  parseError: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  headerMismatch: -32020,
  missingClientCapability: -32021,
  unsupportedVersion: -32022,
} as const;

/** An error code of 2025-11-25 alone. */
export const URL_ELICITATION_REQUIRED = -32042;
/** The error code with which a client says that its user refused a sampling request. */
export const USER_REJECTED = -1;

export const META = {
  protocolVersion: "io.modelcontextprotocol/protocolVersion",
  clientInfo: "io.modelcontextprotocol/clientInfo",
  clientCapabilities: "io.modelcontextprotocol/clientCapabilities",
  logLevel: "io.modelcontextprotocol/logLevel",
  serverInfo: "io.modelcontextprotocol/serverInfo",
  subscriptionId: "io.modelcontextprotocol/subscriptionId",
} as const;

export const TASKS_EXTENSION = "io.modelcontextprotocol/tasks";
export const SKILLS_EXTENSION = "io.modelcontextprotocol/skills";

export const LOG_LEVELS = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** A request or notification from the server, without its envelope. */
export type ServerMessage = { method: string; params: JsonObject };

export type Message =
  | ({ kind: "request"; id: Json } & ServerMessage)
  | ({ kind: "notification" } & ServerMessage)
  | { kind: "response"; id: Json | undefined; body: JsonObject };

/** The JSON-RPC messages in a frame, which may be a batch. It is lenient: wire rules judge the details. */
export function messagesIn(value: Json): Message[] {
  if (Array.isArray(value)) return value.flatMap((item) => messageIn(item) ?? []);
  const message = messageIn(value);
  return message ? [message] : [];
}

export function messageIn(body: Json): Message | undefined {
  if (!isObject(body)) return undefined;
  const { id, method } = body;
  // A JSON log line may well have `method` or `error`, but it has neither `jsonrpc` nor an id beside them.
  const isEnvelope = body.jsonrpc !== undefined;
  const hasId = typeof id === "string" || isNumber(id);
  const hasOutcome = body.result !== undefined || body.error !== undefined;
  if (typeof method === "string" && !hasOutcome) {
    const params = isObject(body.params) ? body.params : {};
    if (hasId && (isEnvelope || body.params !== undefined)) return { kind: "request", id, method, params };
    return isEnvelope || method.startsWith("notifications/") ? { kind: "notification", method, params } : undefined;
  }
  return isEnvelope || (hasId && hasOutcome) ? { kind: "response", id, body } : undefined;
}
