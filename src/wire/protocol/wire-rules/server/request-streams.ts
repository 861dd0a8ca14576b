import { RecentMap } from "../../../../base/util/recent-map.js";
import type { Stamp } from "../../../trace/events.js";
import { type Check, type Exchange, mediaTypeOf, type Request } from "../context.js";
import type { Conversation } from "../conversation.js";
import type { Judge } from "../judge.js";

interface Stream {
  exchange: Exchange;
  request: Request;
  /** Decided by its first event. */
  isPrimed?: boolean;
  hasEventId?: boolean;
  hasRetry?: boolean;
  answered?: Stamp;
}

const MOST_STREAMS = 10_000;
// A stream lingers if it stays open this long after its response, and through a whole later request.
const LINGER_MS = 250;

/** How the event stream that answers a POST begins and ends. */
export function requestStreamRules(judge: Judge, conversation: Conversation): Check {
  const streams = new RecentMap<Exchange | undefined, Stream>(MOST_STREAMS);
  let now = 0;

  const sceneOf = ({ request, exchange }: Stream) => ({ revision: conversation.revisionOf(request), exchange });

  function judgeUnended(stream: Stream): void {
    const { answered } = stream;
    if (!answered || now - answered.at < LINGER_MS || !conversation.hasCaughtUpWith(answered.seq)) return;
    streams.delete(stream.exchange);
    judge.rule("http/stream-ends", sceneOf(stream), "The server left a request's stream open after the response.");
  }

  function judgeEnded(stream: Stream): void {
    const { request, answered, hasEventId, hasRetry } = stream;
    if (answered) return void judge.rule("http/stream-ends", sceneOf(stream));
    if (request.isCancelled || request.isAnswered) return;
    const context = { ...sceneOf(stream), request };
    const closed = `The server closed the stream of ${request.method} before the response`;
    // With an event id the stream is only interrupted, since it can be resumed.
    if (hasEventId) judge.rule("http/retry-before-close", context, !hasRetry && `${closed}, and sent no "retry".`);
    else judge.rule("http/stream-has-response", context, `${closed}, with no event id to resume from.`);
  }

  return {
    message({ exchange, frame }) {
      now = frame.at;
      const stream = exchange && streams.get(exchange);
      if (!stream) return;
      stream.isPrimed ??= false;
      stream.hasEventId ||= Boolean(frame.eventId);
    },

    answer({ exchange, frame, request }) {
      const stream = exchange && streams.get(exchange);
      if (stream?.request !== request) return;
      stream.answered = { seq: frame.seq, at: frame.at };
      const context = sceneOf(stream);
      judge.rule("http/stream-has-response", context);
      // The server learns the client's revision only from this request, and older clients choke on an empty event.
      if (request.method === "initialize") return;
      judge.rule(
        "http/stream-primed",
        context,
        !stream.isPrimed && "A request's stream did not begin with an event that has an id and no data.",
      );
    },

    http(entry, exchange) {
      now = entry.at;
      const { request } = exchange;
      if (
        entry.kind === "http-response" &&
        request &&
        entry.status === 200 &&
        mediaTypeOf(exchange) === "text/event-stream"
      ) {
        streams.set(exchange, { exchange, request });
      }
      const stream = streams.get(exchange);
      if (stream && entry.kind === "sse") {
        if (/^id: ?\S/m.test(entry.text)) {
          stream.hasEventId = true;
          stream.isPrimed ??= true;
        }
        stream.hasRetry ||= /^retry: ?\d/m.test(entry.text);
      } else if (stream && entry.kind === "http-end") {
        // We may have cut the stream ourselves.
        (entry.error === undefined ? judgeEnded : judgeUnended)(stream);
        streams.delete(exchange);
      }
    },

    finish() {
      for (const stream of streams.values()) judgeUnended(stream);
    },
  };
}
