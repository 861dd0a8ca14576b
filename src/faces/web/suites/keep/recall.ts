import { parseJson, stringifyJson } from "../../../../base/json/codec.js";
import { jsonEqual } from "../../../../base/json/equal.js";
import { leavesOf } from "../../../../base/json/leaves.js";
import { type Json, type JsonObject, mapChildren, objectAt, valueAt } from "../../../../base/json/value.js";
import { usageProblem } from "../../../../base/report/problem.js";
import { passwordFields } from "../../../../base/schema/arguments/password-fields.js";
import { MASK, type Redactor } from "../../../../base/secrets/redact.js";
import { keyOfRequest, normalizedParams, type RecordedCall } from "../../../../engines/recording/calls.js";
import { Pairing } from "../../../../engines/recording/pairing.js";
import { endingKey, type Repeats } from "../../../../engines/recording/suite/drafts.js";
import { type Operation, operationsOf } from "../../../../engines/recording/suite/operations.js";
import { messagesIn } from "../../../../wire/protocol/messages.js";
import { readFrame } from "../../../../wire/trace/events.js";
import type { Server } from "../../servers/server.js";

/** A request and its answer, as a view shows them. */
export interface AnsweredRequest {
  method: string;
  params?: JsonObject;
  result?: JsonObject;
  error?: JsonObject;
}

export interface RecalledCall {
  repeats: Repeats;
  /** The connection's calls before it. */
  earlier: Operation[];
  /** The values that were masked in the request. The redactor cannot find a very short one where it is repeated. */
  secrets: string[];
}

/**
 * The call, masked, plus what only the connection's log knows: what the server asked during it, and earlier identical
 * calls, which show what varies.
 */
export async function recall(
  server: Server,
  { method, params: sent = {}, result, error }: AnsweredRequest,
  redactor: Redactor,
): Promise<RecalledCall> {
  redactor.addData(sent);
  const { inputResponses: _answers, requestState: _state, task: _task, ...essence } = normalizedParams(method, sent);
  const marked = redactor.masks && method === "tools/call" ? await passwordsOf(server, sent.name) : [];
  const masked = (given: JsonObject): JsonObject =>
    redactor.data({
      ...given,
      ...(given.arguments !== undefined && { arguments: maskNamed(given.arguments, marked) }),
    });
  const params = masked(essence);
  // The log is read with `1.0` as `1`, and the test must send what was typed.
  const key = keyOfRequest(method, parseJson(stringifyJson(params)), false);
  const all = loggedOperations(server);
  const unmasked = all.filter(
    (operation) => operation.outcome && keyOfRequest(operation.method, masked(operation.params), false) === key,
  );
  const alike = unmasked.map((operation) => redactor.data(operation));
  const shown = redactor.data<JsonObject>(result ? { result } : { error });
  const logged = alike.findLast(({ outcome }) =>
    jsonEqual(outcome?.result ?? outcome?.error, shown.result ?? shown.error),
  );
  // A request for input or a task handle is not the final answer that a test would see.
  const isInterim = ["input_required", "task"].includes(String(result?.resultType)) || objectAt(result, "task");
  const unlogged = { line: 0, method, params, key, outcome: shown, questions: [], hasProgress: false, durationMs: 0 };
  const operation = isInterim ? alike.at(-1) : (logged ?? unlogged);
  if (!operation) throw usageProblem("This is not the call's final answer.", "Let the call finish, and try again.");
  const secrets = [essence, ...unmasked.map((each) => each.params)].flatMap((given) =>
    [...leavesOf(given)].flatMap(({ steps, value }) => (valueAt(params, ...steps) === MASK ? String(value) : [])),
  );
  const others = alike.filter((other) => other !== operation && endingKey(other) === endingKey(operation));
  const own = unmasked[alike.indexOf(operation)];
  const earlier = await Promise.all(
    all.slice(0, own ? all.indexOf(own) : 0).map(async (each): Promise<Operation> => {
      const names = redactor.masks && each.method === "tools/call" ? await passwordsOf(server, each.params.name) : [];
      return redactor.data({
        ...each,
        params: { ...each.params, arguments: maskNamed(each.params.arguments ?? {}, names) },
      });
    }),
  );
  return { repeats: [{ ...operation, params }, ...others], earlier, secrets };
}

/** The redactor knows nothing about a schema, and so misses a short value in a field such as `pin`. */
async function passwordsOf(server: Server, tool: Json | undefined): Promise<string[]> {
  const { items } = await server.list("tools");
  return items.filter(({ name }) => name === tool).flatMap(({ inputSchema = null }) => passwordFields(inputSchema));
}

function maskNamed(value: Json, names: string[]): Json {
  return mapChildren(value, (child, step) =>
    typeof child === "string" && typeof step === "string" && names.includes(step) ? MASK : maskNamed(child, names),
  );
}

function loggedOperations(server: Server): Operation[] {
  if (server.view.state !== "connected") return [];
  const { log } = server.connection;
  const calls = new Set<RecordedCall>();
  const pairing = new Pairing(server.target, calls);
  for (const entry of log.since(0)) {
    if (entry.kind !== "frame") continue;
    const value = readFrame(entry, log.limits.nesting);
    for (const message of value instanceof Error ? [] : messagesIn(value)) {
      if (entry.from === "client") pairing.fromClient(message, entry);
      else pairing.fromServer(message, entry);
    }
  }
  return operationsOf([...calls]);
}
