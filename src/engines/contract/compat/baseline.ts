import { entriesOf, isObject, type JsonObject } from "../../../base/json/value.js";

// Each field of a tool that an mcp-breakbench baseline records, with its name there. One more would make all drift.
const KEYS = Object.entries({
  name: "name",
  title: "title",
  description: "description",
  inputSchema: "input_schema",
  outputSchema: "output_schema",
  annotations: "annotations",
});

/** A tool as baselines and receipts hold it. */
export type Tool = JsonObject & { name: string };

export function asTool(listed: JsonObject): Tool {
  const tool = Object.fromEntries(KEYS.map(([wire, key]) => [key, listed[wire] ?? null]));
  return { ...tool, ...(isObject(tool.annotations) && { annotations: withoutNulls(tool.annotations) }) } as Tool;
}

/** Converts a baseline's tool back to the form that a server lists. */
export function asListed(tool: JsonObject): JsonObject {
  return withoutNulls(Object.fromEntries(KEYS.map(([wire, key]) => [wire, tool[key]])));
}

function withoutNulls(value: JsonObject): JsonObject {
  return Object.fromEntries(entriesOf(value).filter(([, each]) => each !== null));
}
