import { type JsonObject, valueAt } from "../../base/json/value.js";
import { SKILLS_EXTENSION } from "./messages.js";
import { type Revision, STATELESS } from "./revisions.js";

/** The four paged lists, by the key that holds their entries. `key` is the field that identifies an entry. */
export const LISTS = {
  tools: { method: "tools/list", key: "name", shapeRule: "tools/list-shape" },
  resources: { method: "resources/list", key: "uri", shapeRule: "resources/list-shape" },
  resourceTemplates: {
    method: "resources/templates/list",
    key: "uriTemplate",
    shapeRule: "resources/template-shape",
  },
  prompts: { method: "prompts/list", key: "name", shapeRule: "prompts/list-shape" },
} as const;

export type ListName = keyof typeof LISTS;
export const LIST_NAMES = Object.keys(LISTS) as ListName[];

export function listReadBy(method: unknown): ListName | undefined {
  return LIST_NAMES.find((name) => LISTS[name].method === method);
}

/** What each list-changed notification makes stale. */
export const LIST_CHANGES = new Map<string, ListName[]>([
  ["notifications/tools/list_changed", ["tools"]],
  ["notifications/resources/list_changed", ["resources", "resourceTemplates"]],
  ["notifications/prompts/list_changed", ["prompts"]],
]);

/** The requests that open a connection. Only a client sends them, and it never cancels one. */
export const OPENINGS = new Set(["initialize", "server/discover"]);

export const LISTEN = "subscriptions/listen";

/** Requests that run the server's own code, and so may take long, report progress or ask for input. */
export const WORK_METHODS = new Set(["tools/call", "resources/read", "prompts/get"]);

const CAPABILITIES = new Map([
  ["tools/list", "tools"],
  ["tools/call", "tools"],
  ["resources/list", "resources"],
  ["resources/templates/list", "resources"],
  ["resources/read", "resources"],
  ["resources/subscribe", "resources"],
  ["resources/unsubscribe", "resources"],
  ["prompts/list", "prompts"],
  ["prompts/get", "prompts"],
  ["completion/complete", "completions"],
  ["logging/setLevel", "logging"],
]);

/** The capability that a method needs and the server has not declared. */
export function missingCapability(method: string, declared: JsonObject, revision: Revision): string | undefined {
  const capability = CAPABILITIES.get(method);
  // Completion is older than its capability.
  if (capability === undefined || (capability === "completions" && revision < "2025-03-26")) return undefined;
  return declares(declared, capability) ? undefined : capability;
}

export function declares(capabilities: JsonObject, ...path: string[]): boolean {
  const value = valueAt(capabilities, ...path);
  return value !== undefined && value !== null && value !== false;
}

export function offersSkills(capabilities: JsonObject, revision: Revision): boolean {
  return revision === STATELESS && declares(capabilities, "extensions", SKILLS_EXTENSION);
}

/** Whether sending a request twice is harmless. Unknown methods may do anything. */
export function isRepeatable(method: string): boolean {
  if (CAPABILITIES.has(method)) return method !== "tools/call";
  return ["ping", "initialize", "server/discover"].includes(method) || method.startsWith("notifications/");
}

const CLIENT_CAPABILITIES = new Map<string | undefined, string>([
  ["sampling/createMessage", "sampling"],
  ["elicitation/create", "elicitation"],
  ["roots/list", "roots"],
]);

export function clientCapabilityFor(method: string | undefined): string | undefined {
  return CLIENT_CAPABILITIES.get(method);
}

/** The capability that a server's question needs and the client has not declared. */
export function missingClientCapability(
  method: string | undefined,
  params: JsonObject | undefined,
  declared: JsonObject,
): string | undefined {
  const capability = CLIENT_CAPABILITIES.get(method);
  if (capability === undefined || !declares(declared, capability)) return capability;
  const has = (part: string): boolean => declares(declared, capability, part);
  const usesTools = params?.tools !== undefined || params?.toolChoice !== undefined;
  if (capability === "sampling") return usesTools && !has("tools") ? "sampling.tools" : undefined;
  if (capability !== "elicitation") return undefined;
  if (params?.mode === "url") return has("url") ? undefined : "elicitation.url";
  // For backward compatibility, declaring no mode means "form".
  return has("url") && !has("form") ? "elicitation.form" : undefined;
}
