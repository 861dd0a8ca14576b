import { isObject, type JsonObject, listAt, textAt, valueAt } from "../../../base/json/value.js";
import type { Evidence } from "../../../base/report/problem.js";
import { META } from "../../../wire/protocol/messages.js";
import { type Asked, keyOf, OpenRequests } from "../../../wire/protocol/open-requests.js";
import { readFrame } from "../../../wire/trace/events.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";

const MOST_OPEN = 1000;
const LAST_EVENTS = 4;

export interface Exchange extends Asked {
  request: JsonObject;
  response?: JsonObject;
}

/** What a host and the server have said to each other. */
export class Conversation {
  /** Whether the host tried to reach the server at all. */
  hasBegun = false;
  /** The server's process has ended, and the host has not started another. */
  hasServerEnded = false;
  hostVersion: string | undefined;
  /** The pages of the latest list that the host read. A server may list other tools for another client. */
  list: { tools: JsonObject[]; hasMore: boolean } | undefined;
  lastCall: Exchange | undefined;
  lastEvents: Evidence[] = [];

  #latest: TrafficLog | undefined;

  follow(log: TrafficLog): void {
    this.hasBegun = true;
    this.hasServerEnded = false;
    this.#latest = log;
    const open = new OpenRequests<Exchange>(MOST_OPEN);
    const remember = (label: string, text: string): void => {
      this.lastEvents = [...this.lastEvents, { label, text: log.excerpt(text) }].slice(-LAST_EVENTS);
    };
    log.listen((entry) => {
      if (entry.kind === "exit" && log === this.#latest) this.hasServerEnded = true;
      if (entry.kind === "stderr") remember("stderr", entry.text);
      if (entry.kind === "http-response" && entry.status >= 300) remember("received", `HTTP ${entry.status}`);
      if (entry.kind !== "frame") return;
      remember(entry.from === "client" ? "sent" : "received", entry.text);
      const message = readFrame(entry, log.limits.nesting);
      if (message instanceof Error || !isObject(message) || message.id === undefined) return;
      if (entry.from === "client" && message.method !== undefined) open.add(this.#asked(message));
      const exchange = entry.from === "server" && message.method === undefined && open.answeredBy(message.id);
      if (!exchange) return;
      open.answer(exchange);
      exchange.response = message;
      if (exchange.request.method === "tools/list" && isObject(message.result)) this.#listed(exchange, message.result);
    });
  }

  #asked(request: JsonObject): Exchange {
    const exchange = { key: keyOf(request.id), request };
    const client = valueAt(request, "params", "clientInfo") ?? valueAt(request, "params", "_meta", META.clientInfo);
    this.hostVersion ??= textAt(client, "version");
    if (request.method === "tools/call") this.lastCall = exchange;
    return exchange;
  }

  #listed({ request }: Exchange, page: JsonObject): void {
    const earlier = textAt(request, "params", "cursor") === undefined ? [] : (this.list?.tools ?? []);
    const tools = [...earlier, ...listAt(page, "tools").filter(isObject)];
    this.list = { tools, hasMore: typeof page.nextCursor === "string" };
  }
}
