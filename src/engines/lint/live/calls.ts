// One call through a host: its arguments, and how much of its result reached the model.
import { stringifyJson, tryParseJson } from "../../../base/json/codec.js";
import { jsonEqual } from "../../../base/json/equal.js";
import { leavesOf } from "../../../base/json/leaves.js";
import {
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  objectAt,
  someText,
  textAt,
  valueAt,
} from "../../../base/json/value.js";
import type { ObservedCall } from "../../../base/report/host-matrix.js";
import { validValue } from "../../../base/schema/generate/index.js";
import type { Exchange } from "./conversation.js";

// The keys under which the model APIs hold the text of a tool's result.
const TEXT_KEYS = ["text", "content", "output", "error"];
const RECOGNIZABLE = 40;

/** The simplest that the schema allows, under those that the user gave. */
export function argumentsFor(tool: JsonObject, given: JsonObject | undefined): JsonObject | undefined {
  const simplest = validValue(tool.inputSchema ?? {});
  return isObject(simplest) ? { ...simplest, ...given } : given;
}

/** `exchange` is the call that the host made of it, if any, and `reply` what it told the model. */
export function judgeCall(exchange: Exchange | undefined, reply: Json[]): Pick<ObservedCall, "outcome" | "text"> {
  const text = textsIn(reply).join("\n");
  if (!exchange) return { outcome: "refused", text };
  if (!exchange.response) return { outcome: "unanswered", text };
  const { result, error } = exchange.response;
  // After a question to the user or a task, the result comes by other ways.
  if ((textAt(result, "resultType") ?? "complete") !== "complete" || objectAt(result, "task"))
    return { outcome: "unjudged", text };

  const has = (part: string): boolean => text.includes(part) || text.includes(JSON.stringify(part).slice(1, -1));
  const structured = valueAt(result, "structuredContent");
  const hasStructured = structured !== undefined && holdsValue(text, structured);
  const blocks = listAt(result, "content");
  const texts = [textAt(error, "message"), ...blocks.map(textOf)].flatMap((part) => part?.trim() || []);
  const media = blocks.flatMap((block) => (textAt(block, "data") ? (textAt(block, "type") ?? []) : []));
  const arrived = [
    ...texts.map((part) => has(part) || (hasStructured && jsonEqual(tryParseJson(part), structured))),
    ...media.map((type) =>
      someText(reply, (value) => new RegExp(`^(?:data:)?${type === "audio" ? "audio" : "image"}/`).test(value)),
    ),
    ...(blocks.length === 0 && structured !== undefined ? [hasStructured] : []),
  ];
  if (arrived.every(Boolean)) return { outcome: "whole", text };
  if (hasStructured) return { outcome: "structured", text };
  const parts = [...texts, ...(structured === undefined ? [] : [stringifyJson(structured)])];
  const hasSome =
    arrived.some(Boolean) || parts.some((part) => has(part.slice(0, RECOGNIZABLE)) || has(part.slice(-RECOGNIZABLE)));
  // Claude Code moves a long result to a file, and shows none of it.
  if (hasSome || /\bsaved to\b/i.test(text)) return { outcome: "cut", text };
  // Two of the APIs have no flag for a failed call.
  return { outcome: /\b(?:error|failed|invalid)\b/i.test(stringifyJson(reply)) ? "refused" : "emptied", text };
}

function textOf(block: Json): string | undefined {
  return textAt(block, "text") ?? textAt(block, "resource", "text") ?? textAt(block, "uri");
}

/** Hosts write JSON in their own layout and order. */
function holdsValue(text: string, value: Json): boolean {
  const leaves = [...leavesOf(value)].map((leaf) => leaf.value);
  if (leaves.length === 0) return text.replace(/\s/g, "").includes(stringifyJson(value).slice(0, 2));
  return leaves.every((leaf) => text.includes(stringifyJson(leaf).replace(/^"|"$/g, "")));
}

function textsIn(value: Json, key = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => textsIn(item, key));
  if (isObject(value)) return entriesOf(value).flatMap(([name, child]) => textsIn(child, name));
  return typeof value === "string" && TEXT_KEYS.includes(key) ? [value] : [];
}
