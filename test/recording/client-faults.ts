import { answered, asked, call, called, HELLO, handshake, OPEN, request, result, STATELESS, told } from "./support.js";

const META = "io.modelcontextprotocol";
const ACCEPT = ["Accept", "application/json, text/event-stream"];
const JSON_TYPE = ["Content-Type", "application/json"];
const VERSION = ["MCP-Protocol-Version", "2025-11-25"];
const SESSION = ["Mcp-Session-Id", "s1"];

export const OPEN_HTTP = { kind: "open", target: { transport: "streamable-http", url: "http://127.0.0.1:1/mcp" } };
export const modern = { [`${META}/protocolVersion`]: STATELESS, [`${META}/clientCapabilities`]: {} };
export const complete = { resultType: "complete", _meta: { [`${META}/serverInfo`]: { name: "s", version: "1" } } };

/** One POST. `sent` and `answer` are frames. */
export const post = (exchange: number, headers: string[][], sent: object, answer?: object, back: string[][] = []) => [
  { kind: "http-request", exchange, method: "POST", url: OPEN_HTTP.target.url, headers },
  { ...sent, exchange },
  { kind: "http-response", exchange, status: answer ? 200 : 202, headers: [JSON_TYPE, ...back] },
  ...(answer ? [{ ...answer, exchange }] : []),
  { kind: "http-end", exchange },
];

const [, hello, welcome, confirmation] = handshake();
const session = [
  OPEN_HTTP,
  ...post(1, [ACCEPT], hello, welcome, [SESSION]),
  ...post(2, [ACCEPT, VERSION, SESSION], confirmation),
];
const pingWith = (...headers: string[][]) => [...session, ...post(3, headers, request(1, "ping"), result(1, {}))];
export const modernCall = (name: string, header: string, exchange = 1) =>
  post(
    exchange,
    [ACCEPT, ["MCP-Protocol-Version", STATELESS], ["Mcp-Method", "tools/call"], ["Mcp-Name", header]],
    call(1, name, {}, { _meta: modern }),
    result(1, { ...complete, content: [] }),
  );
const after = (...events: object[]) => [...handshake({ sampling: {} }), ...events];
const sampling = asked(0, "sampling/createMessage", {
  messages: [{ role: "user", content: { type: "text", text: "Hi" } }],
  maxTokens: 9,
});

const FAULTS: [rule: string, says: string, events: object[]][] = [
  ["only-messages", "not a JSON-RPC message", after({ from: "client", text: "Content-Length: 2" })],
  ["only-messages", 'lacks "jsonrpc"', after({ from: "client", message: { method: "notifications/x" } })],
  ["only-messages", "no newline", after({ ...told("x"), unterminated: true })],
  ["only-messages", "a batch", after({ from: "client", message: [told("x").message] })],
  ["request-id", "used before", after(...called(1, "a", {}, "x"), ...called(1, "a", {}, "x"))],
  ["request-id", "of an open request", after(call(1, "a"), call(1, "a"))],
  ["request-id", "the id null", after(request(null, "ping"))],
  ["request-params", "/arguments is the string", after(call(1, "a", "{}"))],
  ["response-id", "no open request", after(sampling, answered("0", {}))],
  ["answer-shape", "/model is missing", after(sampling, answered(0, { role: "assistant", content: {} }))],
  ["initialize-first", "before initialize", [OPEN, ...called(1, "a", {}, "x")]],
  ["waits-for-initialize", "was answered", [OPEN, hello, call(1, "a"), welcome, confirmation]],
  ["initialized-sent", "without sending", [OPEN, hello, welcome, ...called(1, "a", {}, "x")]],
  [
    "initialize-not-cancelled",
    "cancelled",
    [OPEN, request(1, "initialize", HELLO), told("cancelled", { requestId: 1 })],
  ],
  ["declared-capabilities", 'declare "prompts"', after(request(1, "prompts/list"))],
  [
    "declared-capabilities-early",
    'declare "prompts"',
    JSON.parse(JSON.stringify(after(request(1, "prompts/list"))).replaceAll("2025-11-25", "2025-03-26")),
  ],
  [
    "required-meta",
    "clientCapabilities",
    [OPEN, call(1, "a", {}, { _meta: { [`${META}/protocolVersion`]: STATELESS } })],
  ],
  ["accept-header", 'Accept: "application/json"', pingWith(["Accept", "application/json"], VERSION, SESSION)],
  ["version-header", "no MCP-Protocol-Version", pingWith(ACCEPT, SESSION)],
  ["session-header", "no Mcp-Session-Id", pingWith(ACCEPT, VERSION)],
  ["routing-headers", 'Mcp-Name: "b"', [OPEN_HTTP, ...modernCall("a", "b")]],
];

/** Traces in which the client breaks one rule. */
export const CLIENT_FAULTS = FAULTS.map(([rule, says, events]) => ({ rule: `client/${rule}`, says, events }));
