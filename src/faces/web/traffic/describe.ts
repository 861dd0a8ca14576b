import { toText } from "../../../base/json/codec.js";
import { isObject, type Json, type JsonObject, textAt, valueAt } from "../../../base/json/value.js";
import { oneLine } from "../../../base/text/escape.js";
import type { ServerMessage } from "../../../wire/protocol/messages.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";
import type { RowSummary, Topic } from "./summary.js";

const SUBJECT_LENGTH = 140;
/** Masking more than this for a short preview would be too slow under heavy traffic. */
const LONGEST_PREVIEWED = 20_000;

export const HANDSHAKE_METHODS = new Set(["initialize", "server/discover", "notifications/initialized"]);

/** A server's text as a summary quotes it: masked, short and on one line. */
export function brief(text: string, log: TrafficLog): string {
  return log.excerpt(text, SUBJECT_LENGTH).replace(/[\r\n]+/g, " ");
}

export function topicOf({ method, params }: ServerMessage): Topic | undefined {
  if (HANDSHAKE_METHODS.has(method)) return "initialize";
  if (method === "completion/complete") return textAt(params, "ref", "type") === "ref/prompt" ? "prompts" : "resources";
  return /^(?:notifications\/)?(tools|resources|prompts)\//.exec(method)?.[1] as Topic | undefined;
}

/** What a request or notification is about: the thing that it names, and then what else it says. */
export function subjectOf({ method, params }: ServerMessage, frameLength: number, log: TrafficLog): string | undefined {
  const [lead, rest] = gistOf(method, params);
  const isEmpty = rest === undefined || (isObject(rest) && Object.keys(rest).length === 0);
  const masked = isEmpty || frameLength > LONGEST_PREVIEWED ? "" : log.redactor.json(rest);
  return brief(oneLine(`${lead ?? ""} ${toText(masked)}`), log) || undefined;
}

function gistOf(method: string, params: JsonObject): [lead: string | undefined, rest?: Json] {
  if (method === "initialize") return [textAt(params, "protocolVersion")];
  if (method === "notifications/message") return [textAt(params, "level"), params.data];
  if (method === "notifications/progress") {
    const amounts = [params.progress, params.total].filter((amount) => typeof amount === "number");
    return [`${amounts.join("/")}${params.message ? " ·" : ""}`, params.message];
  }
  const named = textAt(params, "name") ?? textAt(params, "uri");
  if (named !== undefined) return [named.slice(0, LONGEST_PREVIEWED), params.arguments];
  const { _meta, ...rest } = params;
  return [undefined, rest];
}

/** The outcome that a response reports. */
export function outcomeOf({ result, error }: JsonObject): Pick<RowSummary, "status" | "code"> {
  if (isObject(error)) return { status: "error", code: typeof error.code === "number" ? error.code : undefined };
  if (!isObject(result) || (error ?? null) !== null) return { status: "malformed" };
  if (result.isError === true) return { status: "toolError" };
  return { status: result.resultType === "input_required" ? "inputRequired" : "ok" };
}

/** The request that a cancellation names, and its reason. */
export function cancellationIn({
  method,
  params,
}: ServerMessage): { id: Json | undefined; reason?: string } | undefined {
  if (method !== "notifications/cancelled") return undefined;
  return { id: valueAt(params, "requestId"), reason: textAt(params, "reason") };
}
