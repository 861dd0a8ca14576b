import "./without-eval.js";
import * as sdk from "@modelcontextprotocol/ext-apps/app-bridge";
import { z } from "zod";
import { isObject, type Json } from "../../../src/base/json/value.js";

const withParams = (shape: z.ZodRawShape): z.ZodType => z.object({ params: z.object(shape) });
const ANY = z.unknown();

/** All that a view may send, with the SDK's additions to the specification. */
const SCHEMAS = new Map<string, z.ZodType>([
  ...[
    sdk.McpUiInitializeRequestSchema,
    sdk.McpUiInitializedNotificationSchema,
    sdk.McpUiSizeChangedNotificationSchema,
    sdk.McpUiRequestDisplayModeRequestSchema,
    sdk.McpUiOpenLinkRequestSchema,
    sdk.McpUiMessageRequestSchema,
    sdk.McpUiUpdateModelContextRequestSchema,
    sdk.McpUiDownloadFileRequestSchema,
    sdk.McpUiSetViewStateRequestSchema,
    sdk.McpUiRequestTeardownNotificationSchema,
  ].map((schema): [string, z.ZodType] => [schema.shape.method.value, schema]),
  ["tools/call", withParams({ name: z.string(), arguments: z.record(z.string(), ANY).optional() })],
  ["resources/read", withParams({ uri: z.string() })],
  ["notifications/message", withParams({ level: z.string() })],
  ...`ping tools/list resources/list resources/templates/list prompts/list sampling/createMessage
    notifications/cancelled notifications/progress notifications/tools/list_changed`
    .split(/\s+/)
    .map((method): [string, z.ZodType] => [method, ANY]),
]);

export const NOT_JSON_RPC = "it is not JSON-RPC 2.0";

/** Why a message of the view is not valid, if it is not. */
export function faultOf(message: Json): string | undefined {
  if (!isObject(message) || message.jsonrpc !== "2.0") return NOT_JSON_RPC;
  if (typeof message.method !== "string") return "result" in message || "error" in message ? undefined : NOT_JSON_RPC;
  if (message.method === "ui/initialize" && message.id === undefined) return "it has no id";
  const schema = SCHEMAS.get(message.method);
  if (!schema) return "no host knows this method";
  const [issue] = schema.safeParse({ params: {}, ...message }).error?.issues ?? [];
  return issue && `${issue.path.join(".")}: ${issue.message}`;
}

const text = z.string().max(1_000_000);

const STATE = z.object({
  text: z.string(),
  isPainted: z.boolean(),
  markup: z.number(),
  colors: text,
  illegible: z.array(text),
  frameHeight: z.number(),
  contentHeight: z.number(),
  followsFrame: z.boolean(),
});

/** The view shares the proxy's origin, so it could have sent these too. */
export const OBSERVATION = z.union([
  z.object({ kind: z.literal("console"), text }),
  z.object({ kind: z.literal("exception"), text }),
  z.object({ kind: z.literal("blocked"), directive: text, url: text }),
  z.object({ kind: z.literal("load-failed"), element: text, url: text }),
  z.object({ kind: z.literal("early"), method: text }),
  z.object({ kind: z.literal("openai") }),
  z.object({ kind: z.literal("state"), state: STATE }),
]);

export const WAITED = z.object({ id: z.number(), waitedMs: z.number().optional(), state: STATE });
