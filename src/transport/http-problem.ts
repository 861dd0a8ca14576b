import { type Evidence, Problem } from "../report/problem.js";
import type { TrafficLog } from "../trace/traffic-log.js";
import type { HttpOutcome } from "./transport.js";

const SHOWN_HEADERS = ["content-type", "content-encoding", "www-authenticate", "allow", "retry-after"];

const HELP: Record<number, string> = {
  401: 'Credentials are missing or were refused. Pass them with --header "Authorization: Bearer …", or headersFromEnv in a suite.',
  403: "The server refused these credentials, or this Host or Origin.",
  404: "Check the URL's path. Many servers use /mcp, and older ones /sse.",
  405: "Check the URL's path, and the transport: older servers speak sse.",
  429: "The server limits the rate of requests. Try again later.",
};

/** An exchange that did not bring what was wanted, with its status, telling headers and body. */
export function httpProblem(outcome: HttpOutcome, log: TrafficLog, detail?: string): Problem {
  const { method, url, status, statusText, headers, body, stream, redirectedFrom } = outcome;
  const evidence: Evidence[] = SHOWN_HEADERS.flatMap((name) =>
    headers[name] === undefined ? [] : [{ label: name, text: log.excerpt(String(headers[name])) }],
  );
  if (redirectedFrom) evidence.unshift({ label: "redirected from", text: redirectedFrom });
  if (body) evidence.push({ label: "body", text: log.excerpt(body.text.trim(), 1000) });
  if (stream?.unfinished) evidence.push({ label: "event with no end", text: log.excerpt(stream.unfinished) });
  const answer = `${method} ${url} was answered with HTTP ${`${status} ${statusText}`.trim()}.`;
  return new Problem({
    code: status === 401 || status === 403 ? "auth" : "http",
    message: detail ? `${answer} ${detail}` : answer,
    help: helpFor(outcome),
    evidence,
  });
}

function helpFor({ status, url, headers, redirectedFrom = url }: HttpOutcome): string | undefined {
  if ((status === 401 || status === 403) && new URL(redirectedFrom).origin !== new URL(url).origin) {
    return "Your headers do not follow a redirect to another origin. If you trust it, use the final URL.";
  }
  if (status >= 500) return "Look in the log of the server, or of a proxy before it.";
  const isPage = /^text\/html/i.test(String(headers["content-type"]));
  return HELP[status] ?? (isPage ? "This is a web page, not an MCP endpoint. Check the URL's path." : undefined);
}
