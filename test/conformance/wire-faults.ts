import { setTimeout as sleep } from "node:timers/promises";
import type { Connection } from "../../src/faces/library/index.js";
import type { RuleId } from "../../src/wire/protocol/rules/index.js";
import {
  acknowledge,
  answering,
  arrival,
  calling,
  cancellingAt,
  DONE,
  failing,
  listenedTo,
  listing,
  log,
  notify,
  progress,
  type Scenario,
  STATELESS,
  type Step,
  tagged,
  toolWith,
} from "./wire-script.js";

/** A server that breaks one rule. */
export interface WireFault extends Scenario {
  rule: RuleId;
  /** A part of the finding's message. */
  says: string;
}

const stateless = { revision: STATELESS } as const;
const stdio = { stdio: true };

const listOf = (name: "resources" | "resourceTemplates" | "prompts") => (server: Connection) => server.list(name);
const reading = (item: object) => ({
  ...answering("resources/read", { contents: [item] }),
  act: (server: Connection) => server.readResource("a:b"),
});
const prompting = (message: object) => ({
  ...answering("prompts/get", { messages: [{ role: "user", ...message }] }),
  act: (server: Connection) => server.getPrompt("p"),
});
const completing = (values: unknown) => ({
  ...answering("completion/complete", { completion: { values } }),
  act: (server: Connection) => server.complete({ type: "ref/prompt", name: "p" }, { name: "a", value: "" }),
});
const refusing = (code: unknown) => calling({ error: { code, message: "No" } });
const returning = (result: object) => answering("tools/call", result);
const asking = (fields: object) => ({
  ...stateless,
  ...returning({ resultType: "input_required", ...fields }),
  act: (server: Connection) => server.requestRaw("tools/call", { name: "work" }),
});
const structured = (value: unknown) => ({
  structuredContent: value,
  content: [{ type: "text", text: JSON.stringify(value) }],
});
const counting = (result: object) => ({
  on: {
    ...listing({ outputSchema: { type: "object", properties: { count: { type: "integer" } } } }).on,
    ...returning(result).on,
  },
});
const request = (method: string, id: unknown = "r"): Step => ({ send: { id, method, params: {} } });

/** A subscription to changes of the tools, on which the server takes these steps. */
const listening = (last: string, ...steps: Step[]) => ({
  ...stateless,
  on: { "subscriptions/listen": steps },
  act: async (server: Connection) => {
    void failing(server.requestRaw("subscriptions/listen", { notifications: { toolsListChanged: true } }));
    await arrival(server, last);
  },
});

const changing = (name: "tools" | "resources" | "prompts", entry: object) => ({
  on: { [`${name}/list 2`]: [{ result: { [name]: [entry] } }] },
  act: async (server: Connection) => {
    await listenedTo(server);
    await server.list(name);
    await server.list(name, { fresh: true });
    await server.ping();
  },
});

const loggingErrors = async (server: Connection) => {
  await server.setLogLevel("error");
  await server.callTool("work");
};

const callingUntil = (text: string) => async (server: Connection) => {
  await server.callTool("work");
  await arrival(server, text);
};

const answeringLate = (step: Step) => ({
  on: { "tools/call": [progress(1)], "resources/list": [{ ...step, for: "tools/call" }, DONE] },
  act: cancellingAt("notifications/progress"),
});

const BASE: WireFault[] = [
  {
    rule: "jsonrpc/version-field",
    says: 'lacks "jsonrpc"',
    ...calling({ raw: '{"id":"$id","result":{"content":[]}}', end: true }),
  },
  ...[false, true].map((stdio) => ({
    rule: "jsonrpc/valid-json" as const,
    says: "not valid JSON",
    stdio,
    ...calling({ raw: '{"jsonrpc":"2.0","id":"$id","result":{"content":[],"mean":NaN}}' }),
  })),
  {
    rule: "jsonrpc/client-readable",
    says: "/content/0/text has half of a character",
    ...returning({ content: [{ type: "text", text: "🛠".slice(0, 1) }] }),
  },
  {
    rule: "jsonrpc/client-readable",
    says: "/tools/0/title",
    revision: "2025-03-26",
    ...listing({ title: null }),
  },
  {
    rule: "http/body-matches-headers",
    says: "Content-Encoding says gzip",
    ...stateless,
    http: { mislabelled: "tools/call" },
  },
  { rule: "jsonrpc/version-field", says: "not a JSON-RPC message", ...calling({ raw: "[DONE]" }, DONE) },
  {
    rule: "jsonrpc/utf8",
    says: "UTF-8",
    ...calling({ raw: '{"jsonrpc":"2.0","id":"$id","result":{"content":[],"note":"\xe9"}}', end: true }),
  },
  {
    rule: "jsonrpc/response-id",
    says: "whose type is not",
    ...calling({ send: { id: "$idAsText", result: {} } }, DONE),
  },
  { rule: "jsonrpc/response-id", says: "no open request", ...calling({ send: { id: 999, result: {} } }, DONE) },
  {
    rule: "jsonrpc/result-xor-error",
    says: "both",
    ...calling({ send: { id: "$id", result: { content: [] }, error: null }, end: true }),
  },
  {
    rule: "jsonrpc/result-object",
    says: '"done", not an object',
    ...calling({ send: { id: "$id", result: "done" }, end: true }),
  },
  { rule: "jsonrpc/error-shape", says: '"E1", not an integer', ...refusing("E1") },
  {
    rule: "jsonrpc/notification-no-id",
    says: 'has an "id"',
    ...calling({ send: { id: null, method: "notifications/custom" } }, DONE),
  },
  { rule: "jsonrpc/server-request-id", says: "used before", ...calling(request("ping"), request("ping"), DONE) },
  {
    rule: "jsonrpc/server-request-id",
    says: "neither a string nor an integer",
    ...calling(request("ping", null), DONE),
  },
  {
    rule: "jsonrpc/result-type",
    says: "/resultType is missing",
    ...stateless,
    ...answering("tools/call", {}, ["resultType"]),
  },
  { rule: "jsonrpc/result-type-known", says: '"partial"', ...stateless, ...returning({ resultType: "partial" }) },
  { rule: "jsonrpc/reserved-codes", says: "-32050", ...stateless, ...refusing(-32050) },
  { rule: "jsonrpc/retired-codes", says: "-32002", ...stateless, ...refusing(-32002) },
  { rule: "jsonrpc/legacy-codes", says: "-32000", ...stateless, ...refusing(-32000) },
  { rule: "jsonrpc/meta-key-format", says: "/_meta/_hidden", ...returning({ _meta: { _hidden: 1 } }) },
  {
    rule: "jsonrpc/trace-context",
    says: "traceparent",
    ...stateless,
    ...calling(notify("custom", { _meta: { traceparent: "abc" } }), DONE),
  },
];

const TRANSPORTS: WireFault[] = [
  {
    rule: "stdio/stdout-only-messages",
    says: "not an MCP message",
    ...stdio,
    ...calling({ raw: "Working" }, { raw: "{ half: 1" }, DONE),
  },
  {
    rule: "stdio/one-line-per-message",
    says: "several lines",
    ...stdio,
    ...calling(
      { raw: JSON.stringify({ jsonrpc: "2.0", method: "notifications/custom", params: { list: [{}] } }, null, 2) },
      DONE,
    ),
  },
  {
    rule: "stdio/one-line-per-message",
    says: "on one line",
    ...stdio,
    ...calling({ raw: '{"jsonrpc":"2.0","method":"notifications/custom"}'.repeat(2) }, DONE),
  },
  { rule: "http/response-content-type", says: "text/plain", http: { plainText: "tools/call" } },
  { rule: "http/notification-accepted", says: "HTTP 200", http: { notificationStatus: 200 } },
  { rule: "http/notification-accepted", says: "with a body", http: { notificationBody: "Accepted" } },
  { rule: "http/stream-has-response", says: "before the response", revision: "2025-06-18", ...calling({ end: true }) },
  {
    rule: "http/stream-ends",
    says: "open after the response",
    ...calling({ ...DONE, end: false }),
    act: async (server) => {
      await server.callTool("work");
      await sleep(300);
      await server.ping();
    },
  },
  { rule: "http/stream-primed", says: "did not begin", http: { unprimed: true } },
  { rule: "http/retry-before-close", says: '"retry"', ...calling({ end: true }) },
  { rule: "http/get-stream-or-405", says: "HTTP 404", http: { getStatus: 404 }, act: listenedTo },
  {
    rule: "http/get-no-responses",
    says: "GET stream",
    ...calling({ ...DONE, onGet: true, end: false }),
    act: async (server) => {
      await listenedTo(server);
      await server.callTool("work");
    },
  },
  {
    rule: "http/no-broadcast",
    says: "two streams",
    ...calling(
      { ...request("ping"), eventId: "a" },
      { ...request("ping"), eventId: "b", onGet: true },
      { ...notify("last"), onGet: true },
      DONE,
    ),
    act: async (server) => {
      await listenedTo(server);
      await callingUntil("notifications/last")(server);
    },
  },
  { rule: "http/event-id-unique", says: '"event-1"', ...calling({ ...DONE, eventId: "event-1" }) },
  { rule: "http/session-id-charset", says: "0x20", http: { sessionId: "two words" } },
  {
    rule: "http/stream-related-only",
    says: "on the stream of tools/call",
    ...stateless,
    ...calling(notify("tools/list_changed"), DONE),
  },
  {
    rule: "http/no-proxy-buffering",
    says: "X-Accel-Buffering",
    ...stateless,
    http: { headers: { "x-accel-buffering": "yes" } },
  },
  {
    rule: "jsonrpc/id-as-float",
    says: "with a fraction",
    ...calling({ raw: '{"jsonrpc":"2.0","id":$idAsText.0,"result":{"content":[]}}', end: true }),
  },
  {
    rule: "tools/result-size",
    says: "about 45000 characters",
    ...returning({ content: [20_000, 25_001].map((length) => ({ type: "text", text: "a".repeat(length) })) }),
  },
  {
    rule: "tools/large-integer",
    says: "/structuredContent/ids/1 is an integer beyond",
    ...calling({
      raw: '{"jsonrpc":"2.0","id":"$id","result":{"content":[],"isError":true,"structuredContent":{"ids":[1,9007199254740993]}}}',
      end: true,
    }),
  },
  { rule: "tools/result-shape", says: "/content", ...returning({ content: "{}", structuredContent: {} }) },
  { rule: "http/redirect", says: "/moved redirects (HTTP 307)", http: { path: "/moved" } },
  { rule: "http/session-expired", says: "ended the session", http: { expiresAtRequest: 2 } },
  {
    rule: "headers/annotation-valid",
    says: '"Ratio" is not on a string',
    ...stateless,
    ...listing({ inputSchema: { type: "object", properties: { ratio: { type: "number", "x-mcp-header": "Ratio" } } } }),
  },
];

const LIFECYCLE: WireFault[] = [
  {
    rule: "lifecycle/initialize-result",
    says: "/serverInfo/version is missing",
    ...answering("initialize", { serverInfo: { name: "a" } }),
  },
  {
    rule: "lifecycle/initialize-result",
    says: "/protocolVersion is missing",
    ...stdio,
    ...answering("initialize", {}, ["protocolVersion"]),
    options: { despiteRefusal: true },
  },
  {
    rule: "lifecycle/quiet-until-initialized",
    says: "roots/list before",
    ...stdio,
    on: { initialize: [request("roots/list"), DONE] },
    options: { capabilities: { roots: {} } },
  },
  {
    rule: "lifecycle/negotiated-capabilities",
    says: 'did not declare "sampling"',
    ...calling(request("sampling/createMessage"), DONE),
  },
  {
    rule: "lifecycle/negotiated-capabilities-early",
    says: 'does not declare "prompts"',
    revision: "2025-03-26",
    capabilities: { tools: {} },
    ...calling(notify("prompts/list_changed"), DONE),
  },
  {
    rule: "lifecycle/other-revision",
    says: "chose 2025-06-18",
    revision: "2025-06-18",
    options: { protocolVersion: "2025-11-25", acceptOtherRevision: true },
  },
  {
    rule: "versioning/extension-ids",
    says: "/capabilities/extensions/tasks",
    ...stateless,
    capabilities: { tools: {}, extensions: { tasks: {} } },
  },
  {
    rule: "discover/result-shape",
    says: "/capabilities is missing",
    ...stateless,
    ...answering("server/discover", {}, ["capabilities"]),
  },
  { rule: "discover/server-info", says: "serverInfo", ...stateless, ...answering("tools/call", {}, ["_meta"]) },
];

const FEATURES: WireFault[] = [
  {
    rule: "tools/list-shape",
    says: '/tools/0/description (the tool "work") is null',
    ...listing({ description: null }),
  },
  { rule: "tools/list-shape", says: 'Entry 2 of tools/list has no "name"', ...listing({}, { name: 7 }) },
  { rule: "tools/input-schema-object", says: "/inputSchema/type", ...listing({ inputSchema: {} }) },
  { rule: "tools/output-schema-object", says: "/structuredContent is an array", ...returning(structured([1])) },
  {
    rule: "tools/schemas-unchecked",
    says: "the dialect",
    ...listing({ inputSchema: { type: "object", $schema: "https://example.invalid/dialect" } }),
  },
  {
    rule: "tools/schemas-valid",
    says: "/inputSchema/properties/a/type",
    ...listing({ inputSchema: { type: "object", properties: { a: { type: "int" } } } }),
  },
  {
    rule: "tools/schemas-valid",
    says: "/inputSchema/properties/a/$ref",
    ...listing({ inputSchema: { type: "object", properties: { a: { $ref: "#/$defs/a" } } } }),
  },
  { rule: "tools/name-format", says: 'the character " "', ...listing({ name: "do work" }) },
  {
    rule: "tools/name-unique",
    says: '"work"',
    on: { "tools/list 1": [{ result: { nextCursor: "2" } }] },
  },
  {
    rule: "tools/result-shape",
    says: "/content/0/text is the number 5",
    ...returning({ content: [{ type: "text", text: 5 }] }),
  },
  {
    rule: "tools/result-shape",
    says: "2025-03-26 does not have",
    revision: "2025-03-26",
    ...returning({ content: [{ type: "resource_link", uri: "a:b", name: "b" }] }),
  },
  { rule: "tools/output-conforms", says: "/structuredContent/count breaks", ...counting(structured({ count: "3" })) },
  {
    rule: "tools/output-unchecked",
    says: "too deep",
    on: {
      ...listing({ outputSchema: { type: "object", allOf: [{ $ref: "#" }] } }).on,
      ...returning(structured({})).on,
    },
  },
  { rule: "tools/output-conforms", says: "no structuredContent", ...counting({}) },
  {
    rule: "tools/structured-also-text",
    says: '"work"',
    ...returning({ structuredContent: { count: 3 }, content: [{ type: "text", text: "Done" }] }),
  },
  {
    rule: "tools/embedded-needs-resources",
    says: "embeds",
    capabilities: { tools: {} },
    ...returning({ content: [{ type: "resource", resource: { uri: "a:b", text: "" } }] }),
  },
  { rule: "tools/list-changed", says: '"new" joined', ...changing("tools", toolWith({ name: "new" })) },
  {
    rule: "resources/list-shape",
    says: "/priority is the number 2",
    ...answering("resources/list", { resources: [{ uri: "a:b", name: "b", annotations: { priority: 2 } }] }),
    act: listOf("resources"),
  },
  {
    rule: "resources/uri-valid",
    says: '" " has to be percent-encoded',
    ...reading({ uri: "file:///my notes", text: "" }),
  },
  {
    rule: "resources/template-shape",
    says: "braces",
    ...answering("resources/templates/list", { resourceTemplates: [{ name: "b", uriTemplate: "a:{b" }] }),
    act: listOf("resourceTemplates"),
  },
  { rule: "resources/read-shape", says: 'neither "text" nor "blob"', ...reading({ uri: "a:b" }) },
  { rule: "resources/blob-base64", says: "not Base64", ...reading({ uri: "a:b", blob: "b'raw'" }) },
  { rule: "resources/list-changed", says: '"a:b" joined', ...changing("resources", { uri: "a:b", name: "b" }) },
  {
    rule: "prompts/list-shape",
    says: "/arguments/0/name is missing",
    ...answering("prompts/list", { prompts: [{ name: "p", arguments: [{}] }] }),
    act: listOf("prompts"),
  },
  {
    rule: "prompts/get-shape",
    says: '"system"',
    ...prompting({ role: "system", content: { type: "text", text: "" } }),
  },
  {
    rule: "prompts/media-encoded",
    says: "not a MIME type",
    ...prompting({ content: { type: "image", data: "AAAA", mimeType: "png" } }),
  },
  {
    rule: "prompts/embedded-complete",
    says: "/mimeType is missing",
    ...prompting({ content: { type: "resource", resource: { uri: "a:b", text: "" } } }),
  },
  { rule: "prompts/list-changed", says: '"p" joined', ...stdio, ...changing("prompts", { name: "p" }) },
  { rule: "completion/result-shape", says: "/values/0 is the number 1", ...completing([1]) },
  { rule: "completion/max-100", says: "101 entries", ...completing(Array(101).fill("a")) },
];

const UTILITIES: WireFault[] = [
  { rule: "logging/capability", says: '"logging"', capabilities: { tools: {} }, ...calling(log("info"), DONE) },
  { rule: "logging/message-shape", says: '"warn"', ...calling(log("warn"), DONE) },
  {
    rule: "logging/level-respected",
    says: "level info came, though error",
    ...calling(log("info"), DONE),
    act: loggingErrors,
  },
  {
    rule: "logging/level-respected",
    says: "level info came, though error",
    ...stateless,
    ...stdio,
    ...calling(log("info"), DONE),
    act: loggingErrors,
  },
  { rule: "logging/only-on-request", says: "names no log level", ...stateless, ...calling(log("info"), DONE) },
  {
    rule: "logging/own-stream",
    says: "on a subscription",
    ...listening("notifications/message", acknowledge, notify("message", { ...tagged, level: "info", data: 1 })),
  },
  { rule: "pagination/cursor-string", says: "/nextCursor is null", ...answering("tools/list", { nextCursor: null }) },
  {
    rule: "progress/known-token",
    says: '"mine"',
    ...calling(notify("progress", { progressToken: "mine", progress: 1 }), DONE),
  },
  { rule: "progress/increasing", says: "from 2 to 2", ...calling(progress(1), progress(2), progress(2), DONE) },
  {
    rule: "progress/stops-at-completion",
    says: "after the answer",
    ...stdio,
    ...calling(DONE, progress(1)),
    act: callingUntil("notifications/progress"),
  },
  { rule: "cancellation/no-response", says: "after it was cancelled", ...stdio, ...answeringLate(DONE) },
  {
    rule: "cancellation/silent-after-cancel",
    says: "after that was cancelled",
    ...stateless,
    ...stdio,
    ...answeringLate(progress(2)),
  },
  {
    rule: "cancellation/server-own-requests",
    says: "never made",
    ...calling(notify("cancelled", { requestId: "$id" }), DONE),
  },
  {
    rule: "cancellation/server-listen-only",
    says: "no subscription",
    ...stateless,
    ...calling(notify("cancelled", { requestId: "$id" }), DONE),
  },
  {
    rule: "subscriptions/updated-if-subscribed",
    says: '"a:b"',
    ...calling(notify("resources/updated", { uri: "a:b" }), DONE),
  },
  {
    rule: "subscriptions/ack-first",
    says: "before the acknowledgment",
    ...listening("acknowledged", notify("tools/list_changed", tagged), acknowledge),
  },
  {
    rule: "subscriptions/id-tag",
    says: "no subscriptionId",
    ...listening("list_changed", acknowledge, notify("tools/list_changed")),
  },
  {
    rule: "subscriptions/id-tag",
    says: "no subscriptionId",
    ...stdio,
    ...listening("list_changed", acknowledge, notify("tools/list_changed")),
  },
  {
    rule: "subscriptions/only-requested",
    says: "did not ask",
    ...listening("list_changed", acknowledge, notify("prompts/list_changed", tagged)),
  },
  {
    rule: "subscriptions/only-requested",
    says: "no subscription asks",
    ...stateless,
    ...stdio,
    ...calling(notify("tools/list_changed"), DONE),
  },
  {
    rule: "subscriptions/graceful-close",
    says: "without answering",
    ...stateless,
    on: { "subscriptions/listen": [acknowledge, { end: true }] },
    act: (server) => failing(server.requestRaw("subscriptions/listen", { notifications: {} })),
  },
  { rule: "mrtr/no-server-requests", says: "roots/list", ...stateless, ...calling(request("roots/list"), DONE) },
  {
    rule: "mrtr/supported-methods",
    says: "prompts/list",
    ...stateless,
    ...answering("prompts/list", { resultType: "input_required", requestState: "s" }),
    act: listOf("prompts"),
  },
  { rule: "mrtr/input-or-state", says: "neither", ...asking({}) },
  {
    rule: "mrtr/request-kinds",
    says: '/inputRequests/a/method is the string "ping"',
    ...asking({ inputRequests: { a: { method: "ping" } } }),
  },
  {
    rule: "mrtr/declared-capabilities",
    says: 'needs "roots"',
    ...asking({ inputRequests: { a: { method: "roots/list" } } }),
  },
  { rule: "caching/hints-present", says: "/ttlMs is missing", ...stateless, ...answering("tools/list", {}, ["ttlMs"]) },
  { rule: "caching/ttl-non-negative", says: "-1", ...stateless, ...answering("tools/list", { ttlMs: -1 }) },
  { rule: "caching/scope-value", says: '"shared"', ...stateless, ...answering("tools/list", { cacheScope: "shared" }) },
  {
    rule: "caching/scope-same-across-pages",
    says: 'from "public" to "private"',
    ...stateless,
    on: { "tools/list 1": [{ result: { tools: [], nextCursor: "2", cacheScope: "public" } }] },
  },
];

const KEY = "made-up-7c1d9e4b2a6f";
const saying = (text: string): Step => ({ result: { content: [{ type: "text", text }], isError: true } });

const SAFETY: WireFault[] = [
  {
    rule: "safety/secret-in-result",
    says: "/content/0/text holds the credential from the header X-Api-Key",
    headers: { "X-Api-Key": KEY },
    ...calling(saying(`${KEY} has expired`)),
  },
  {
    rule: "safety/secret-in-log",
    says: "/data holds the credential from the header Authorization",
    headers: { Authorization: `Bearer ${KEY}` },
    ...calling(notify("message", { level: "info", data: `checking ${KEY}` }), DONE),
  },
  ...[
    "TypeError: no\n    at work (file:///srv/tools.js:3:9)",
    'Traceback (most recent call last):\n  File "/srv/tools.py", line 3, in work',
    "java.lang.IllegalStateException\n\tat org.example.Tools.work(Tools.java:3)",
    "System.Exception: no\n   at Tools.Work() in /srv/Tools.cs:line 3",
    "goroutine 1 [running]:\nmain.work()\n\t/srv/tools.go:3 +0x1d",
  ].map((trace): WireFault => ({ rule: "safety/stack-trace", says: "holds a stack trace", ...calling(saying(trace)) })),
];

export const WIRE_FAULTS: WireFault[] = [...BASE, ...TRANSPORTS, ...LIFECYCLE, ...FEATURES, ...UTILITIES, ...SAFETY];
