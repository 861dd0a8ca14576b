import { LATEST_HANDSHAKE } from "../revisions.js";
import type { RuleId } from "../rules/index.js";
import { listed } from "./common.js";
import { toolBlock } from "./content.js";
import {
  anyObject,
  flag,
  formatted,
  listOf,
  mapOf,
  object,
  oneOf,
  required,
  type Shape,
  since,
  text,
} from "./shape.js";
import { toolNameFault } from "./syntax.js";

// The TypeScript client takes an array for an object here.
const subschema: Shape = (value, walk) => (walk.asClient && Array.isArray(value) ? undefined : anyObject(value, walk));

function schemaOfObject(rootRule: RuleId): Shape {
  return object({
    type: required(oneOf("object"), rootRule),
    $schema: { ...since("2025-11-25", text), isUnread: true },
    properties: { shape: mapOf(subschema), until: LATEST_HANDSHAKE },
    required: { shape: listOf(text), until: LATEST_HANDSHAKE },
  });
}

export const tool = object({
  ...listed,
  name: required(formatted(toolNameFault, "tools/name-format")),
  inputSchema: required(schemaOfObject("tools/input-schema-object")),
  outputSchema: since("2025-06-18", schemaOfObject("tools/output-schema-object")),
  annotations: since(
    "2025-03-26",
    object({ title: text, readOnlyHint: flag, destructiveHint: flag, idempotentHint: flag, openWorldHint: flag }),
  ),
  execution: {
    shape: object({ taskSupport: oneOf("forbidden", "optional", "required") }),
    since: "2025-11-25",
    until: "2025-11-25",
  },
});

export const toolResult = object({
  content: required(listOf(toolBlock)),
  isError: flag,
  structuredContent: { shape: anyObject, since: "2025-06-18", rule: "tools/output-schema-object" },
});
