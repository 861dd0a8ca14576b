import type { CallToolResult, ToolAnnotations } from "@modelcontextprotocol/server";

export const READ_ONLY: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };

export function textResult(text: string): CallToolResult {
  return { content: [{ type: "text", text }] };
}

/** Repeats the value as JSON text, for clients from before structured content. */
export function structuredResult<Value extends object>(value: Value): CallToolResult & { structuredContent: Value } {
  return { ...textResult(JSON.stringify(value)), structuredContent: value };
}
