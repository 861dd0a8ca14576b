import {
  anyObject,
  boolean,
  list,
  name,
  object,
  oneOf,
  oneOrMore,
  record,
  Shape,
  text,
} from "../../../base/files/shape/shape.js";
import type { Json } from "../../../base/json/value.js";
import type { Fixtures } from "../../../services/client/fixtures.js";
import { LOG_LEVELS } from "../../../wire/protocol/messages.js";
import { PROTOCOL_CHOICES } from "../../../wire/protocol/revisions.js";
import type { ClientSettings } from "../model.js";

const blocks = list(anyObject);
const content = new Shape<Json>({ type: ["object", "array"] }, (value, at) =>
  Array.isArray(value) ? blocks.read(value, at) : anyObject.read(value, at),
);

export const fixturesShape: Shape<Fixtures> = object({
  roots: list(object({ uri: name, name: text.optional() }))
    .describe("The answer to roots/list.")
    .optional(),
  sampling: object({
    role: oneOf(["assistant", "user"]).optional(),
    content,
    model: text.optional(),
    stopReason: text.optional(),
  })
    .describe("The answer to every sampling/createMessage.")
    .optional(),
  elicitation: object({ action: oneOf(["accept", "decline", "cancel"]), content: anyObject.optional() })
    .describe("The answer to every elicitation/create.")
    .optional(),
  replies: record(anyObject)
    .describe("By method, a result to answer with as it is. It overrides the others.")
    .optional(),
}).describe("What the simulated host answers. Each fixture declares its capability.");

const capability = anyObject.optional();

export const clientShape: Shape<ClientSettings> = object({
  protocolVersion: oneOrMore(oneOf(PROTOCOL_CHOICES))
    .map((choices, at) => (choices.length > 0 ? [...new Set(choices)] : at.fail("Name at least one revision.")))
    .describe("With a list, the suite runs once in each revision.")
    .optional(),
  clientInfo: object({ name: text.optional(), version: text.optional(), title: text.optional() }).optional(),
  capabilities: object({
    roots: capability,
    sampling: capability,
    elicitation: capability,
    tasks: capability,
    extensions: capability,
    experimental: capability,
  })
    .describe("Sent as written, instead of what the fixtures imply.")
    .optional(),
  meta: anyObject.describe("Added to the _meta of every request.").optional(),
  apps: boolean.describe("Declare the MCP Apps extension, without which a server may hide tools.").optional(),
  logLevel: oneOf(LOG_LEVELS).describe("Ask the server for log messages from this level up.").optional(),
});
