import { tryParseJson } from "../../../../base/json/codec.js";
import { valueAt } from "../../../../base/json/value.js";
import type { Check } from "../context.js";
import type { Conversation } from "../conversation.js";
import type { Judge } from "../judge.js";

/** The events of the HTTP+SSE transport. */
export function sseRules(judge: Judge, conversation: Conversation): Check {
  return {
    message(arrival) {
      judge.rule("sse/message-event", arrival);
    },

    http(entry, exchange) {
      if (entry.kind !== "sse" || conversation.transport !== "sse") return;
      const [, name] = /^event: ?(.+)/m.exec(entry.text) ?? [];
      const [, data = ""] = /^data: (.*)/ms.exec(entry.text) ?? [];
      // Keep-alive events are often a ping, which no one waits for.
      const message = tryParseJson(data);
      if (name === undefined || valueAt(message, "jsonrpc") === undefined || valueAt(message, "method") === "ping")
        return;
      const frame = { ...entry, kind: "frame", from: "server", text: data } as const;
      const fault = `A message came in an event named ${judge.show(name)}.`;
      judge.rule("sse/message-event", { revision: conversation.revision, exchange, frame }, fault);
    },
  };
}
