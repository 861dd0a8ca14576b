import { MASK } from "../../../../base/secrets/redact.js";
import { decodeHeaderValue, routingHeaders } from "../../headers.js";
import { STATELESS } from "../../revisions.js";
import { type Check, headerIn, namedRevisionIn } from "../context.js";
import type { Conversation } from "../conversation.js";
import type { Judge } from "../judge.js";

/** The headers with which a client POSTs a request to a Streamable HTTP server. */
export function clientHeaderRules(judge: Judge, conversation: Conversation): Check {
  return {
    clientMessage(message, sent) {
      const { exchange, revision } = sent;
      if (!exchange || message.kind !== "request") return;
      const { method, params } = message;
      const header = (name: string): string | undefined => headerIn(exchange.sentHeaders, name.toLowerCase());
      const unlike = (name: string, expected: string): string => {
        const found = header(name);
        const what = found === undefined ? `no ${name} header` : `${name}: ${judge.show(found)}`;
        return `The client sent ${what}. Expected ${expected}.`;
      };

      const accepted = header("Accept")?.toLowerCase() ?? "";
      const acceptsBoth = accepted.includes("application/json") && accepted.includes("text/event-stream");
      const both = "both application/json and text/event-stream";
      judge.rule("client/accept-header", sent, !acceptsBoth && unlike("Accept", both));
      if (method === "initialize") return;

      // In the handshake era the header MUST be there, but only SHOULD be the revision that was agreed.
      const named = namedRevisionIn(params);
      const version = header("MCP-Protocol-Version");
      const isWrong = version === undefined || (named !== undefined && version !== named);
      judge.rule(
        "client/version-header",
        sent,
        isWrong && unlike("MCP-Protocol-Version", judge.show(named ?? revision)),
      );

      if (conversation.sessionId !== undefined) {
        const fault = unlike("Mcp-Session-Id", "the id that came with the answer to initialize");
        judge.rule("client/session-header", sent, header("Mcp-Session-Id") === undefined && fault);
      }
      if (revision !== STATELESS) return;
      for (const [name, encoded] of Object.entries(routingHeaders(method, params))) {
        const [found, expected] = [header(name), decodeHeaderValue(encoded)];
        const fits = found !== undefined && (decodeHeaderValue(found) === expected || expected.includes(MASK));
        judge.rule("client/routing-headers", sent, !fits && unlike(name, judge.show(expected)));
      }
    },
  };
}
