import { advice } from "../../base/report/advice.js";
import { type Evidence, Problem, type ProblemData } from "../../base/report/problem.js";
import type { TrafficLog } from "../trace/traffic-log.js";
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
}

export class HttpProblem extends Problem {
  constructor(
    data: ProblemData,
    readonly challenge?: Challenge,
  ) {
    super(data);
  }
}

/** The Problem for a failed exchange, with its status, relevant headers and body. */
export function httpProblem(outcome: HttpOutcome, log: TrafficLog, detail?: string): HttpProblem {
  const { method, url, status, statusText, headers, body, stream, redirectedFrom } = outcome;
  const evidence: Evidence[] = SHOWN_HEADERS.flatMap((name) =>
    headers[name] === undefined ? [] : [{ label: name, text: log.excerpt(String(headers[name])) }],
  );
  if (redirectedFrom) evidence.unshift({ label: "redirected from", text: redirectedFrom });
  if (body) evidence.push({ label: "body", text: log.excerpt(body.text.trim(), 1000) });
  if (stream?.unfinished) evidence.push({ label: "event with no end", text: log.excerpt(stream.unfinished) });
  const answer = `${method} ${url} was answered with HTTP ${`${status} ${statusText}`.trim()}.`;
  const isAboutAccess = status === 401 || status === 403;
  const message = detail ? `${answer} ${detail}` : answer;
  // Tokens do not follow a redirect to another origin, so signing in cannot satisfy that origin.
  const canSignIn = isAboutAccess && !hasLeftOrigin(outcome);
  return new HttpProblem(
    { code: isAboutAccess ? "auth" : "http", message, help: helpFor(outcome), evidence },
    canSignIn ? { status, header: String(headers["www-authenticate"] ?? "") } : undefined,
  );
}

function hasLeftOrigin({ url, redirectedFrom = url }: HttpOutcome): boolean {
  return new URL(redirectedFrom).origin !== new URL(url).origin;
}

function helpFor(outcome: HttpOutcome): string | undefined {
  const { status, headers } = outcome;
  if ((status === 401 || status === 403) && hasLeftOrigin(outcome)) {
    return "Your headers do not follow a redirect to another origin. If you trust it, use the final URL.";
  }
  if (status === 403 && /insufficient_scope/.test(String(headers["www-authenticate"]))) {
    return advice`The token lacks a scope. Use one that has it, or {oauth}, which asks for it.`;
  }
  if (status === 401)
    return advice`Credentials are missing or were refused. Sign in with {oauth}, or pass a token with {header "Authorization: Bearer …"}. In a suite: oauth or headersFromEnv.`;
  if (status >= 500) return "Look in the log of the server, or of a proxy before it.";
  const isPage = /^text\/html/i.test(String(headers["content-type"]));
  return HELP[status] ?? (isPage ? "This is a web page, not an MCP endpoint. Check the URL's path." : undefined);
}
