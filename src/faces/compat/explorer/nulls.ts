import { isObject, type Json, type JsonObject, textAt } from "../../../base/json/value.js";

const ENTRY = ["title", "description", "icons", "_meta"];

/** The optional fields of each kind of object. MCP Explorer's clients find them as null, never absent. */
const OPTIONAL = {
  serverInfo: ["title", "websiteUrl", "icons"],
  capabilities: ["experimental", "logging", "prompts", "resources", "tools", "completions"],
  tools: [...ENTRY, "outputSchema", "annotations"],
  resources: [...ENTRY, "mimeType", "size", "annotations"],
  resourceTemplates: [...ENTRY, "mimeType", "annotations"],
  prompts: [...ENTRY, "arguments"],
  arguments: ["description", "required"],
  toolResult: ["structuredContent", "_meta"],
  resourceResult: ["_meta"],
  promptResult: ["description", "_meta"],
  messages: [],
  content: ["annotations", "_meta"],
  contents: ["mimeType", "_meta"],
};

export type Kind = keyof typeof OPTIONAL;

/** The field of each kind that holds objects of another kind, which has that field's name. */
const INNER: Partial<Record<Kind, Kind>> = {
  prompts: "arguments",
  toolResult: "content",
  resourceResult: "contents",
  promptResult: "messages",
  messages: "content",
};

export function withNulls(kind: Kind, value: Json | undefined): Json {
  if (Array.isArray(value)) return value.map((item) => withNulls(kind, item));
  if (!isObject(value)) return value ?? null;
  const filled: JsonObject = { ...value };
  const isLink = kind === "content" && textAt(value, "type") === "resource_link";
  for (const field of OPTIONAL[isLink ? "resources" : kind]) filled[field] ??= null;
  const inner = INNER[kind];
  if (inner) filled[inner] = withNulls(inner, value[inner]);
  if (kind === "content" && value.resource) filled.resource = withNulls("contents", value.resource);
  if (kind === "toolResult") filled.isError ??= false;
  return filled;
}
