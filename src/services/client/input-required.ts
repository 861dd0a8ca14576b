import { entriesOf, type Json, type JsonObject, objectAt, setOwn, textAt } from "../../base/json/value.js";
import { raiseHint } from "../../base/report/advice.js";
import { Problem } from "../../base/report/problem.js";
import { USER_REJECTED } from "../../wire/protocol/messages.js";
import { badResponse } from "./answers.js";
import type { Call } from "./call.js";
import { fixtureHint } from "./fixtures.js";
import type { Session } from "./session.js";

// A result with only state asks the client to wait and retry.
const STATE_ONLY_PAUSE_MS = 100;

/** Repeats a request with the input that it asks for, until the result is no longer `input_required`. */
export async function completeRounds(
  session: Session,
  method: string,
  call: Call,
  send: (input: JsonObject) => Promise<JsonObject>,
): Promise<JsonObject> {
  let result = await send({});
  for (let round = 1; result.resultType === "input_required"; round++) {
    const { inputRequests, requestState } = result;
    if (inputRequests === undefined && requestState === undefined) {
      throw badResponse(
        method,
        "it is input_required, with neither inputRequests nor requestState",
        result,
        session.log,
      );
    }
    if (round > session.log.limits.rounds) {
      throw new Problem({
        code: "limit",
        message: `${method} still asked for input after ${round - 1} round trips.`,
        help: `The server may not accept the fixture's answer. ${raiseHint("rounds")}`,
      });
    }
    const requests = entriesOf(objectAt(result, "inputRequests") ?? {});
    if (requests.length === 0) await call.sleep(STATE_ONLY_PAUSE_MS);
    else call.touch();
    const inputResponses = requests.length > 0 ? await answerAll(session, requests, call) : undefined;
    result = await send({ inputResponses, requestState });
  }
  return result;
}

export async function answerAll(
  session: Session,
  requests: [key: string, request: Json][],
  call: Call,
): Promise<JsonObject> {
  const responses: JsonObject = {};
  for (const [key, request] of requests) {
    const method = textAt(request, "method") ?? "(no method)";
    const reply = await session.reply({ method, params: objectAt(request, "params") ?? {} }, call);
    if ("error" in reply) {
      throw new Problem({
        code: "input-required",
        message: `The server needs an answer to ${method}. ${reply.error.message}`,
        help: reply.error.code === USER_REJECTED ? undefined : fixtureHint(),
      });
    }
    setOwn(responses, key, reply.result);
  }
  return responses;
}
