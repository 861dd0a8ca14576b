import { anyObject, anything, listOf, mapOf, object, oneOf, required, type Shape, text } from "./shape.js";

const page = object({ cursor: text });
const byUri = object({ uri: required(text) });

/** What a server needs in order to serve a request at all, by method. */
export const REQUEST_PARAMS = new Map<string, Shape>([
  [
    "initialize",
    object({
      protocolVersion: required(text),
      capabilities: required(anyObject),
      clientInfo: required(object({ name: required(text), version: required(text) })),
    }),
  ],
  ["tools/list", page],
  ["resources/list", page],
  ["resources/templates/list", page],
  ["prompts/list", page],
  ["tools/call", object({ name: required(text), arguments: anyObject })],
  ["prompts/get", object({ name: required(text), arguments: mapOf(text) })],
  ["resources/read", byUri],
  ["resources/subscribe", byUri],
  ["resources/unsubscribe", byUri],
  [
    "completion/complete",
    object({ ref: required(anyObject), argument: required(object({ name: required(text), value: required(text) })) }),
  ],
]);

/** The same for the answers to a server's requests. */
export const CLIENT_RESULTS = new Map<string, Shape>([
  ["roots/list", object({ roots: required(listOf(byUri)) })],
  [
    "sampling/createMessage",
    object({ role: required(oneOf("user", "assistant")), content: required(anything), model: required(text) }),
  ],
  ["elicitation/create", object({ action: required(oneOf("accept", "decline", "cancel")), content: anyObject })],
]);
