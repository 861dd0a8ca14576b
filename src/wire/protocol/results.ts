import type { Json, JsonObject } from "../../base/json/value.js";

// These describe what the specification promises, for the convenience of tests. Nothing is checked or repaired: a
// result is what arrived, and so may lack any of it.

export type ContentBlock = JsonObject & { type: string; text?: string; data?: string; mimeType?: string; uri?: string };

export type ToolResult = JsonObject & { content: ContentBlock[]; structuredContent?: Json; isError?: boolean };

export type ResourceResult = JsonObject & {
  contents: (JsonObject & { uri: string; mimeType?: string; text?: string; blob?: string })[];
};

export type PromptResult = JsonObject & { description?: string; messages: { role: string; content: ContentBlock }[] };

export type CompletionResult = JsonObject & { completion: { values: string[]; total?: number; hasMore?: boolean } };
