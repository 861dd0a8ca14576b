import {
  entriesOf,
  isNumber,
  isObject,
  type Json,
  type JsonObject,
  objectAt,
  textAt,
  valueAt,
} from "../../base/json/value.js";
import { isHeaderName } from "../target/target.js";

const NAME_FIELDS = new Map([
  ["tools/call", "name"],
  ["prompts/get", "name"],
  ["resources/read", "uri"],
  ["tasks/get", "taskId"],
  ["tasks/update", "taskId"],
  ["tasks/cancel", "taskId"],
]);

/** `Mcp-Method` and `Mcp-Name`, which let a gateway route a 2026-07-28 request without reading its body. */
export function routingHeaders(method: string, params: JsonObject): Record<string, string> {
  const field = NAME_FIELDS.get(method);
  const name = field && textAt(params, field);
  return {
    "Mcp-Method": encodeHeaderValue(method),
    ...(name !== undefined && { "Mcp-Name": encodeHeaderValue(name) }),
  };
}

/** An `Mcp-Param-*` header for each argument that the tool's schema marks with `x-mcp-header`. */
export function parameterHeaders(inputSchema: Json | undefined, values: Json | undefined): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const [key, schema] of entriesOf(objectAt(inputSchema, "properties") ?? {})) {
    const value = valueAt(values, key);
    const name = textAt(schema, "x-mcp-header");
    if (isObject(value)) Object.assign(headers, parameterHeaders(schema, value));
    else if (name && isHeaderName(name) && isPrimitive(value)) {
      headers[`Mcp-Param-${name}`] = encodeHeaderValue(String(value));
    }
  }
  return headers;
}

/** Why a tool's `x-mcp-header` marks are invalid, if they are. Clients on HTTP must then leave the tool out. */
export function headerMarkFault(inputSchema: Json | undefined): string | undefined {
  const seen = new Set<string>();
  for (const { name, type, isReachable } of marksIn(inputSchema, true)) {
    if (typeof name !== "string" || !isHeaderName(name)) return `${JSON.stringify(name)} is not a header name`;
    if (!isReachable) return `"${name}" is not on a property reached through "properties" alone`;
    const types = (Array.isArray(type) ? type : [type]).filter((each) => each !== "null" && each !== undefined);
    const isOnlyNull = type !== undefined && types.length === 0;
    if (isOnlyNull || types.some((each) => each !== "string" && each !== "integer" && each !== "boolean")) {
      return `"${name}" is not on a string, integer or boolean`;
    }
    if (seen.has(name.toLowerCase())) return `"${name}" is used twice`;
    seen.add(name.toLowerCase());
  }
  return undefined;
}

interface Mark {
  name: Json;
  type: Json | undefined;
  isReachable: boolean;
}

const DATA_KEYWORDS = new Set(["default", "const", "enum", "examples"]);

function marksIn(schema: Json | undefined, isReachable: boolean): Mark[] {
  if (Array.isArray(schema)) return schema.flatMap((item) => marksIn(item, false));
  if (!isObject(schema)) return [];
  return entriesOf(schema).flatMap(([keyword, value]): Mark[] => {
    if (keyword === "x-mcp-header") return [{ name: value, type: schema.type, isReachable }];
    if (keyword !== "properties" || !isObject(value)) return DATA_KEYWORDS.has(keyword) ? [] : marksIn(value, false);
    return Object.values(value).flatMap((property) => marksIn(property, isReachable));
  });
}

function isPrimitive(value: Json | undefined): boolean {
  return typeof value === "string" || typeof value === "boolean" || isNumber(value);
}

export function decodeHeaderValue(value: string): string {
  const [, encoded] = /^=\?base64\?(.*)\?=$/.exec(value) ?? [];
  return encoded === undefined ? value : Buffer.from(encoded, "base64").toString();
}

function encodeHeaderValue(value: string): string {
  const isPlain = /^[\x20-\x7e]*$/.test(value) && value === value.trim() && !/^=\?base64\?.*\?=$/.test(value);
  return isPlain ? value : `=?base64?${Buffer.from(value).toString("base64")}?=`;
}
