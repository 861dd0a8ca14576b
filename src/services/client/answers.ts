import { NestingError, stringifyJson } from "../../base/json/codec.js";
import { isObject, type Json, type JsonObject, jsonType, objectAt, valueAt } from "../../base/json/value.js";
import { raiseHint } from "../../base/report/advice.js";
import { messageOf, Problem, type ProblemData } from "../../base/report/problem.js";
import { ERROR_CODES } from "../../wire/protocol/messages.js";
import { INVALID_JSON, nearAnswerId } from "../../wire/protocol/near-answer.js";
import { IN_PRACTICE } from "../../wire/protocol/rules/in-practice.js";
import { type Frame, readFrame } from "../../wire/trace/events.js";
import type { TrafficLog } from "../../wire/trace/traffic-log.js";
import { type Challenge, HttpProblem, httpProblem } from "../../wire/transport/http-problem.js";
import type { HttpOutcome } from "../../wire/transport/transport.js";
import { fixtureHint } from "./fixtures.js";

/** The server answered a request with a JSON-RPC error. */
export class RpcError extends Problem {
  constructor(
    method: string,
    /** As it arrived: `code`, `message` and perhaps `data`. */
    readonly error: JsonObject,
    log: TrafficLog,
    /** The HTTP status, if it came with that of an error. */
    readonly status?: number,
  ) {
    const text = typeof error.message === "string" ? `: ${log.excerpt(error.message, 2000)}` : ".";
    const data = error.data === undefined ? undefined : stringifyJson(log.redactor.json(error.data));
    super({
      code: "rpc-error",
      message: `${method} was answered with error ${stringifyJson(error.code ?? null)}${text}`,
      help: error.code === ERROR_CODES.missingClientCapability ? fixtureHint() : undefined,
      evidence: data === undefined ? undefined : [{ label: "data", text: log.excerpt(data, 1000) }],
    });
  }
}

/** An HTTP exchange ended, and the answer to its request was not in it. */
export class HttpFailure extends HttpProblem {
  constructor(
    data: ProblemData,
    readonly status: number,
    /** A JSON-RPC error in the body that is not addressed to the request. */
    readonly error?: JsonObject,
    challenge?: Challenge,
  ) {
    super(data, challenge);
  }
}

/** The HTTP status behind a failure, whatever its body holds. */
export function httpStatusOf(failure: unknown): number | undefined {
  return failure instanceof RpcError || failure instanceof HttpFailure ? failure.status : undefined;
}

/** The JSON-RPC error behind a failure, however it travelled. */
export function rpcErrorOf(failure: unknown): JsonObject | undefined {
  return failure instanceof RpcError || failure instanceof HttpFailure ? failure.error : undefined;
}

/** A response's result, or the Problem to throw in its place. */
export function readAnswer(method: string, response: JsonObject, log: TrafficLog): JsonObject | Problem {
  const { result, error } = response;
  if (isObject(error)) return new RpcError(method, error, log);
  if (error !== undefined && error !== null) return badResponse(method, "its error is not an object", response, log);
  if (isObject(result)) return result;
  const why =
    result === undefined ? "it has neither result nor error" : `its result is ${jsonType(result)}, not an object`;
  return badResponse(method, why, response, log);
}

export function badResponse(method: string, why: string, response: Json, log: TrafficLog): Problem {
  return new Problem({
    code: "bad-response",
    message: `The answer to ${method} is malformed: ${why}.`,
    evidence: [{ label: "answer", text: log.excerpt(stringifyJson(log.redactor.json(response))) }],
  });
}

// A server that prints a Python dict to stdout may be logging the answer that it sends next.
const AFTER_PRINTED_DICT_MS = 1000;

/** Calls `fail` if the frame is nearly an answer, since waiting for another would only end in a timeout. */
export function onNearAnswer(frame: Frame, log: TrafficLog, fail: (id: Json, problem: Problem) => void): void {
  const { text } = frame;
  const error = readFrame(frame, log.limits.nesting);
  const id = nearAnswerId(text, error);
  if (id === undefined) return;
  // The parser's own message quotes the text, and may cut a secret in half.
  const position = /position (\d+)/.exec(messageOf(error))?.[1];
  const problem = new Problem({
    code: "bad-response",
    message: `${INVALID_JSON}${position ? `, from character ${Number(position) + 1} on` : ""}.`,
    help: IN_PRACTICE["jsonrpc/valid-json"].help,
    evidence: [{ label: "answer", text: log.excerpt(text, 1000) }],
  });
  const settle = (): void => fail(id, problem);
  // Even otherwise it is put off, so that a server that died in the middle of this line is reported for that.
  if (frame.exchange === undefined && /^\s*\{\s*'/.test(text)) setTimeout(settle, AFTER_PRINTED_DICT_MS).unref();
  else queueMicrotask(settle);
}

export function echoed(method: string): Problem {
  return new Problem({
    code: "handshake",
    message: `Our own ${method} request came back instead of an answer.`,
    help: "The program repeats its input, or runs on a terminal that does. With docker run, use -i without -t.",
  });
}

export function tooDeep(error: NestingError): Problem {
  return new Problem({
    code: "limit",
    message: `An answer was refused: ${error.message}.`,
    help: raiseHint("nesting"),
  });
}

/** Says why an exchange that has ended left its request unanswered. An error status may still carry the answer. */
export function explainOutcome(method: string, id: Json | undefined, outcome: HttpOutcome, log: TrafficLog): Problem {
  const { status, stream } = outcome;
  const parsed = outcome.body && readFrame(outcome.body, log.limits.nesting);
  if (parsed instanceof NestingError) return tooDeep(parsed);
  const body = parsed instanceof Error ? undefined : parsed;
  const error = objectAt(body, "error");
  if (status === 404 && outcome.inSession) {
    const { data } = httpProblem(outcome, log, "The server no longer knows the session.");
    return new HttpFailure({ ...data, code: "session-expired", help: undefined }, status);
  }
  const isAboutAccess = status === 401 || status === 403;
  if (error && !isAboutAccess && id !== undefined && valueAt(body, "id") === id)
    return new RpcError(method, error, log, status);
  if (outcome.method === "GET" && !stream && !isAboutAccess) {
    const { data } = httpProblem(outcome, log, `The stream broke before the answer to ${method}, and was not resumed.`);
    const help = "A server that gives its events ids should serve a GET with Last-Event-ID.";
    return new HttpFailure({ ...data, code: "closed", help }, status, error);
  }
  if (status >= 300) {
    const { data, challenge } = httpProblem(outcome, log);
    return new HttpFailure(data, status, error, challenge);
  }
  const detail = stream
    ? `The stream ended before the answer to ${method}${stream.error ? `: ${stream.error}` : ""}.`
    : `It does not hold the answer to ${method}${outcome.body ? "" : ": the body is empty"}.`;
  const { data } = httpProblem(outcome, log, detail);
  return new HttpFailure({ ...data, code: stream ? "closed" : "bad-response" }, status, error);
}
