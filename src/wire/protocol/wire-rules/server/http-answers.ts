import { BODY_MISMATCH } from "../../../trace/events.js";
import { type Check, type Exchange, headerIn, mediaTypeOf } from "../context.js";
import type { Conversation } from "../conversation.js";
import type { Judge } from "../judge.js";

// Refusals of credentials, rate limits and a second stream are not about what the endpoint offers.
const EXCUSED_STATUSES = [401, 403, 409, 429];

/** The status and the headers with which each kind of HTTP request is answered. */
export function httpAnswerRules(judge: Judge, conversation: Conversation): Check {
  const judged = new WeakSet<Exchange>();
  let hasListened = false;
  let hasEndedSession = false;

  const contentTypeOf = (exchange: Exchange): string => {
    const type = mediaTypeOf(exchange);
    return type === undefined ? "no content type" : `content type ${judge.show(type)}`;
  };

  function judgeRedirect(exchange: Exchange, status: number): boolean {
    const location = status >= 300 && status < 400 ? headerIn(exchange.headers, "location") : undefined;
    const next = location && URL.canParse(location, exchange.url) ? new URL(location, exchange.url).href : location;
    judge.rule(
      "http/redirect",
      { revision: undefined },
      next !== undefined && `${exchange.url} redirects (HTTP ${status}) to ${next}.`,
    );
    return next !== undefined;
  }

  function judgeGet(exchange: Exchange, status: number): void {
    const sent = (name: string): string | undefined => headerIn(exchange.sentHeaders, name);
    const isOrdinary =
      conversation.isInitialized &&
      !exchange.isResuming &&
      sent("mcp-session-id") === conversation.sessionId &&
      sent("accept")?.includes("text/event-stream") &&
      conversation.agreesWithHeader(conversation.revision, exchange);
    const mayHaveExpired = status === 404 && conversation.sessionId !== undefined && (hasListened || hasEndedSession);
    if (!isOrdinary || mayHaveExpired || EXCUSED_STATUSES.includes(status) || status > 501) return;
    hasListened = true;
    const isRight = status === 405 || (status === 200 && mediaTypeOf(exchange) === "text/event-stream");
    const what = status === 200 ? contentTypeOf(exchange) : `HTTP ${status}`;
    judge.rule(
      "http/get-stream-or-405",
      { revision: conversation.revision, exchange },
      !isRight && `GET on the endpoint was answered with ${what}.`,
    );
  }

  /** This waits for the first message or the end, since the answer to an opening request decides the revision. */
  function judgeHead(exchange: Exchange): void {
    const { request, status = 0 } = exchange;
    const revision = request && conversation.revisionOf(request);
    if (!revision || status < 200 || status >= 300 || judged.has(exchange)) return;
    judged.add(exchange);
    // Omit the request, so that a server-wide fault is not reported once per tool.
    const context = { revision, exchange };
    const type = mediaTypeOf(exchange);
    const isStream = type === "text/event-stream";
    const isLabelled = isStream || type === "application/json" || request.isCancelled;
    judge.rule(
      "http/response-content-type",
      context,
      !isLabelled && `A request was answered with HTTP ${status} and ${contentTypeOf(exchange)}.`,
    );
    if (isStream) {
      const mayBuffer = headerIn(exchange.headers, "x-accel-buffering")?.toLowerCase() !== "no";
      judge.rule(
        "http/no-proxy-buffering",
        context,
        mayBuffer && "An event stream lacks the header X-Accel-Buffering: no.",
      );
    }
    const sessionId = request.method === "initialize" ? headerIn(exchange.headers, "mcp-session-id") : undefined;
    if (sessionId === undefined) return;
    const code = /[^!-~]/.exec(sessionId)?.[0].charCodeAt(0).toString(16).padStart(2, "0");
    judge.rule("http/session-id-charset", context, code !== undefined && `The session id has the byte 0x${code}.`);
  }

  return {
    message({ exchange, body }) {
      if (exchange && (exchange.request?.method !== "initialize" || body.method === undefined)) judgeHead(exchange);
    },

    http(entry, exchange) {
      if (entry.kind === "http-end") {
        const mismatch = entry.error?.startsWith(BODY_MISMATCH) && entry.error;
        judge.rule("http/body-matches-headers", { revision: undefined, exchange }, mismatch);
        return judgeHead(exchange);
      }
      if (entry.kind !== "http-response" || judgeRedirect(exchange, entry.status)) return;
      const { status } = entry;
      if (exchange.method === "DELETE") hasEndedSession = true;
      if (exchange.method === "GET") judgeGet(exchange, status);
      if (exchange.notification === undefined) return;
      const fault = status !== 202 && status < 400 && `${exchange.notification} was answered with HTTP ${status}.`;
      judge.rule("http/notification-accepted", { revision: conversation.revision, exchange }, fault);
    },
  };
}
