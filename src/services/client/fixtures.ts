import { entriesOf, type Json, type JsonObject, objectAt, valueAt } from "../../base/json/value.js";
import { advice } from "../../base/report/advice.js";
import { ERROR_CODES, type ServerMessage } from "../../wire/protocol/messages.js";
import { declares } from "../../wire/protocol/methods.js";

/** Canned answers that stand in for a host's user and model. They serve both eras alike. */
export interface Fixtures {
  roots?: { uri: string; name?: string }[];
  /** The result of every `sampling/createMessage`. */
  sampling?: JsonObject;
  /** The result of every `elicitation/create`. */
  elicitation?: JsonObject;
  /** For any method, a result to send unchanged. It overrides the other fixtures. */
  replies?: JsonObject;
}

export type Reply = { result: Json } | { error: { code: number; message: string } };

export function fixtureHint(): string {
  return `Give an answer under fixtures in a suite${advice`, or with {root}, {sampling} or {elicit}`}.`;
}

/** A fixture advertises its capability by itself. */
export function impliedCapabilities({ roots, sampling, elicitation, replies = {} }: Fixtures): JsonObject {
  return {
    ...((roots || "roots/list" in replies) && { roots: { listChanged: false } }),
    ...((sampling || "sampling/createMessage" in replies) && { sampling: {} }),
    ...((elicitation || "elicitation/create" in replies) && { elicitation: {} }),
  };
}

export function hasFixtureFor(kind: "sampling" | "elicitation", fixtures: Fixtures): boolean {
  return kind in impliedCapabilities(fixtures);
}

export function replyTo({ method, params }: ServerMessage, fixtures: Fixtures, capabilities: JsonObject): Reply {
  const { roots, sampling, elicitation } = fixtures;
  const literal = valueAt(fixtures.replies, method);
  if (literal !== undefined) return { result: literal };
  if (method === "ping") return { result: {} };
  if (method === "roots/list") return roots ? { result: { roots } } : refuse(ERROR_CODES.methodNotFound, "roots");
  if (method === "sampling/createMessage") {
    if (sampling) return { result: samplingResult(sampling) };
    return refuse(declares(capabilities, "sampling") ? ERROR_CODES.internal : ERROR_CODES.methodNotFound, "sampling");
  }
  if (method === "elicitation/create") {
    if (elicitation) return { result: withDefaults(elicitation, params) };
    if (declares(capabilities, "elicitation")) return { result: { action: "decline" } };
    return refuse(ERROR_CODES.methodNotFound, "elicitation");
  }
  return { error: { code: ERROR_CODES.methodNotFound, message: `The client has no method ${method}.` } };
}

/** Fills in what an answer to `sampling/createMessage` leaves out. */
export function samplingResult(given: JsonObject): JsonObject {
  return { role: "assistant", model: "mcp-workbench", stopReason: "endTurn", ...given };
}

function refuse(code: number, fixture: keyof Fixtures): Reply {
  return { error: { code, message: `The client has no ${fixture} fixture to answer with.` } };
}

/** A host's form comes filled with the defaults, so a user who accepts it sends them. */
function withDefaults(answer: JsonObject, request: JsonObject): JsonObject {
  if (answer.action !== "accept") return answer;
  if (request.mode === "url") return { action: "accept" };
  const fields = entriesOf(objectAt(request, "requestedSchema", "properties") ?? {});
  const defaults = fields.map(([name, field]): [string, Json | undefined] => [name, valueAt(field, "default")]);
  return { ...answer, content: { ...Object.fromEntries(defaults), ...objectAt(answer, "content") } };
}
