import { stringifyJson, tryParseJson } from "../../base/json/codec.js";
import { entriesOf, isObject, type Json } from "../../base/json/value.js";
import { MASK, type Redactor } from "../../base/secrets/redact.js";
import { type HttpTarget, urlFault } from "../../wire/target/target.js";
import type { OAuthExchange, TrafficEntry } from "../../wire/trace/events.js";
import { TrafficLog } from "../../wire/trace/traffic-log.js";
import { isSuccess, readResponse } from "../../wire/transport/http-body.js";
import { HttpClient } from "../../wire/transport/http-client.js";
import { refusal } from "./explain.js";

export type OAuthResponse = Omit<OAuthExchange, "kind" | "step">;

// The redactor knows most secrets by name, but these names are ordinary anywhere else.
const SECRET_FIELD = /^(?:code|code_verifier|client_assertion|client_secret|refresh_token)$/;
const LONGEST_BODY = 1024 * 1024;

/** One OAuth request, under the proxy, CA and guard settings of the server. `record` gets each hop. */
export async function exchange(
  target: HttpTarget,
  url: URL,
  init: RequestInit,
  { limits, redactor }: TrafficLog,
  record: (hop: OAuthResponse) => void,
): Promise<Response> {
  const fault = urlFault(url.href);
  if (fault) throw refusal(fault);
  // A log of its own keeps these requests from the wire rules, which are about MCP.
  const log = new TrafficLog({ ...limits, frameBytes: Math.min(limits.frameBytes, LONGEST_BODY) }, redactor);
  const hops: OAuthResponse[] = [];
  const sent =
    init.body instanceof URLSearchParams ? maskedFields(init.body, redactor) : tryParseJson(String(init.body));
  log.listen((entry) => collect(entry, hops, sent));
  const headers = Object.fromEntries(new Headers(init.headers));
  redactor.addEnvironment(headers);
  const client = new HttpClient({ ...target, credentials: undefined }, log);
  const method = init.method === "POST" ? "POST" : "GET";
  try {
    const body = init.body ? String(init.body) : undefined;
    const signal = init.signal ?? undefined;
    // The SDK follows a POST's redirect itself, and only within the origin.
    const response = await client.send({ method, url, headers, body, signal, noRedirects: method === "POST" });
    const outcome = await readResponse(response, log, { frame: () => {} });
    const text = outcome.body?.text;
    const json = tryParseJson(text ?? "");
    if (method === "POST") learnIssued(json ?? text, isSuccess(outcome.status), redactor);
    Object.assign(hops.at(-1) ?? {}, { response: json ?? (text && log.excerpt(text.trim(), 1000)) });
    if (outcome.status > 599) throw refusal(`${url.href} was answered with HTTP ${outcome.status}.`);
    const { location } = outcome.headers;
    return new Response([204, 205, 304].includes(outcome.status) ? null : (withoutNulls(json) ?? text), {
      status: outcome.status,
      headers: typeof location === "string" ? { location } : {},
    });
  } finally {
    await client.close();
    for (const hop of hops) record(hop);
  }
}

/** A form or a query for the log. The redactor learns its secrets, since a server may repeat them. */
export function maskedFields(fields: URLSearchParams, redactor: Redactor): Json {
  const masked = [...fields].map(([name, value]) => {
    if (!SECRET_FIELD.test(name)) return [name, value];
    redactor.addSecret(value);
    return [name, redactor.masks ? MASK : value];
  });
  return Object.fromEntries(masked);
}

function learnIssued(answer: Json | undefined, isGranted: boolean, redactor: Redactor): void {
  redactor.addData(answer);
  // A bare token as the body fails the sign-in, and would then be quoted in the error.
  if (isGranted && typeof answer === "string" && /^[\w.~+/-]+=*$/.test(answer.trim()))
    redactor.addSecret(answer.trim());
}

function collect(entry: TrafficEntry, hops: OAuthResponse[], body: Json | undefined): void {
  const hop = hops.at(-1);
  if (entry.kind === "http-request") hops.push({ method: entry.method, url: entry.url, headers: entry.headers, body });
  else if (hop && entry.kind === "http-response") hop.status = entry.status;
  else if (hop && entry.kind === "http-end") hop.error = entry.error;
}

export function nullFields(json: Json | undefined): string[] {
  return isObject(json) ? Object.keys(json).filter((key) => json[key] === null) : [];
}

/** Many servers write null for a field that they do not have, which the SDK refuses. The log keeps what came. */
function withoutNulls(json: Json | undefined): string | undefined {
  return isObject(json)
    ? stringifyJson(Object.fromEntries(entriesOf(json).filter(([, value]) => value !== null)))
    : undefined;
}
