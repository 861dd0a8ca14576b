import type { Level, Rule } from "../report/finding.js";
import { LATEST_HANDSHAKE, STATELESS, specUrl } from "./revisions.js";

const current = (page: string): string => specUrl(STATELESS, page);
const handshake = (page: string): string => specUrl(LATEST_HANDSHAKE, page);

/** What any command can notice in passing. An `error` breaks a MUST of the specification. */
const RULES = {
  "stdio/stdout-only-messages": [
    "error",
    "Write logs to stderr. Hosts read every stdout line as a message.",
    current("basic/transports/stdio"),
  ],
  "jsonrpc/utf8": ["error", "Encode every message as UTF-8.", current("basic/transports#messages")],
  "jsonrpc/version-field": ["error", 'Put "jsonrpc": "2.0" in every message.', current("basic#messages")],
  "jsonrpc/response-id": [
    "error",
    "Answer each request once, with its id unchanged in value and type.",
    current("basic#result-responses"),
  ],
  "jsonrpc/result-xor-error": [
    "error",
    'Send either "result" or "error", and leave the other out.',
    current("basic#responses"),
  ],
  "http/notification-accepted": [
    "error",
    "Answer a notification with 202 and no body. Strict hosts end the handshake otherwise.",
    handshake("basic/transports#sending-messages-to-the-server"),
  ],
  "http/get-stream-or-405": [
    "error",
    "Open an event stream, or answer 405 if the server offers none.",
    handshake("basic/transports#listening-for-messages-from-the-server"),
  ],
  "http/redirect": ["warning", "Use the final URL. Hosts may lose the token or the scheme on the way.", undefined],
  "http/session-expired": [
    "note",
    "What the server kept for the old session is gone.",
    handshake("basic/transports#session-management"),
  ],
  "headers/annotation-valid": [
    "error",
    "Clients on Streamable HTTP leave this tool out of the list.",
    current("server/tools#x-mcp-header"),
  ],
  "lifecycle/initialize-result": [
    "error",
    "No host gets any further, and neither does a suite.",
    handshake("basic/lifecycle#initialization"),
  ],
  "lifecycle/other-revision": [
    "warning",
    "The tests ran in the revision that the server chose.",
    handshake("basic/lifecycle#version-negotiation"),
  ],
  "mrtr/no-server-requests": [
    "error",
    "In this revision, return an input_required result in place of sending a request.",
    current("basic/patterns/mrtr"),
  ],
  "tools/list-shape": ["error", "Give every tool a name and an inputSchema.", current("schema#listtoolsresult")],
  "resources/list-shape": ["error", "Give every resource a uri and a name.", current("schema#resource")],
  "resources/template-shape": [
    "error",
    "Give every template a name and an RFC 6570 uriTemplate.",
    current("schema#resourcetemplate"),
  ],
  "prompts/list-shape": ["error", "Give every prompt a name.", current("schema#prompt")],
  "pagination/cursor-string": ["error", "Leave nextCursor out on the last page.", current("schema#cursor")],
} as const satisfies Record<string, [Level, help: string, url: string | undefined]>;

export type WireRuleId = keyof typeof RULES;

export function wireRule(id: WireRuleId): Rule {
  const [level, help, url] = RULES[id];
  return { id, level, help, url };
}
