import { advice } from "../../base/report/advice.js";
import { type Evidence, Problem, type ProblemData } from "../../base/report/problem.js";
import { RENAMED_CHALLENGE_HELP, renamedChallenge } from "../protocol/challenge.js";
import type { TrafficLog } from "../trace/traffic-log.js";
import { supplierHelp } from "./network-problem.js";
import type { HttpOutcome } from "./transport.js";

const SHOWN_HEADERS = ["content-type", "content-encoding", "www-authenticate", "allow", "retry-after"];

const HELP: Record<number, string> = {
  403: "The server refused these credentials, or this Host or Origin.",
  404: "Check the URL's path. Many servers use /mcp, and older ones /sse.",
  405: "Check the URL's path, and the transport: older servers speak sse.",
  429: "The server limits the rate of requests. Try again later.",
};

/** What a 401 or 403 says that the server wants. */
export interface Challenge {
  status: number;
  /** WWW-Authenticate, whole and unmasked. */
  header: string;
  /** What to tell the user, if a gateway has renamed that header. */
  renamed?: string;
}

export class HttpProblem extends Problem {
  constructor(
    data: ProblemData,
    readonly challenge?: Challenge,
  ) {
    super(data);
  }
}

/** The server or a gateway is busy or away, which says nothing about the request. */
export function isBusyStatus(status = 0): boolean {
  return status === 408 || status === 429 || status >= 502;
}

/** The Problem for a failed exchange, with its status, relevant headers and body. */
export function httpProblem(outcome: HttpOutcome, log: TrafficLog, detail?: string): HttpProblem {
  const { method, url, status, statusText, headers, body, stream, redirectedFrom } = outcome;
  const renamed = renamedChallenge(Object.keys(headers));
  const evidence: Evidence[] = [...SHOWN_HEADERS, ...(renamed ? [renamed] : [])].flatMap((name) =>
    headers[name] === undefined ? [] : [{ label: name, text: log.excerpt(String(headers[name])) }],
  );
  if (redirectedFrom) evidence.unshift({ label: "redirected from", text: redirectedFrom });
  if (body) evidence.push({ label: "body", text: log.excerpt(body.text.trim(), 1000) });
  if (stream?.unfinished) evidence.push({ label: "event with no end", text: log.excerpt(stream.unfinished) });
  const answer = `${method} ${url} was answered with HTTP ${`${status} ${statusText}`.trim()}.`;
  const isAboutAccess = status === 401 || (status === 403 && !refusesHost(outcome));
  const message = detail ? `${answer} ${detail}` : answer;
  // Tokens do not follow a redirect to another origin, so signing in cannot satisfy that origin.
  const canSignIn = isAboutAccess && !hasLeftOrigin(outcome);
  return new HttpProblem(
    { code: isAboutAccess ? "auth" : "http", message, help: helpFor(outcome), evidence },
    canSignIn
      ? { status, header: String(headers["www-authenticate"] ?? ""), renamed: renamedHelp(outcome) }
      : undefined,
  );
}

function hasLeftOrigin({ url, redirectedFrom = url }: HttpOutcome): boolean {
  return new URL(redirectedFrom).origin !== new URL(url).origin;
}

function renamedHelp({ status, headers }: HttpOutcome): string | undefined {
  const name = status === 401 || status === 403 ? renamedChallenge(Object.keys(headers)) : undefined;
  return name && `A gateway has renamed the challenge to ${name}, where no client looks. ${RENAMED_CHALLENGE_HELP}`;
}

/** A guard against DNS rebinding, which each SDK and framework words in its own way. */
function refusesHost({ status, body }: HttpOutcome): boolean {
  const words = /\b(?:invalid|disallowed|untrusted) ?host\b|\bhost header|\bhost\b.{0,80}not allowed|allowed_?hosts/i;
  return status === 421 || ((status === 400 || status === 403) && words.test(body?.text.slice(0, 2000) ?? ""));
}

function helpFor(outcome: HttpOutcome): string | undefined {
  const { status, headers, url, redirectedFrom } = outcome;
  if (refusesHost(outcome)) {
    return `The server's check of the Host header refuses ${new URL(url).host}, or the name that a proxy sends in its place. Behind a proxy or a tunnel, add that name to the allowed hosts: allowed_hosts in the Python and Rust SDKs, allowedHosts in TypeScript. Go has DisableLocalhostProtection.`;
  }
  const renamed = renamedHelp(outcome);
  if (renamed) return renamed;
  if (redirectedFrom && (status === 404 || status === 405)) return supplierHelp(`a redirect by ${redirectedFrom}`);
  if ((status === 401 || status === 403) && hasLeftOrigin(outcome)) {
    return "Your headers do not follow a redirect to another origin. If you trust it, use the final URL.";
  }
  if (status === 403 && /insufficient_scope/.test(String(headers["www-authenticate"]))) {
    return advice`The token lacks a scope. Use one that has it, or {oauth}, which asks for it.`;
  }
  if (status === 401)
    return advice`Credentials are missing or were refused. Sign in with {oauth}, or pass a token with {header "Authorization: Bearer …"}. In a suite: oauth or headersFromEnv.`;
  if (status >= 500) return "Look in the log of the server, or of a proxy in front of it.";
  const isPage = /^text\/html/i.test(String(headers["content-type"]));
  return HELP[status] ?? (isPage ? "This is a web page, not an MCP endpoint. Check the URL's path." : undefined);
}
