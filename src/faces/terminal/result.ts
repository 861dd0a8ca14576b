import { stringifyJson, tryParseJson } from "../../base/json/codec.js";
import { jsonEqual } from "../../base/json/equal.js";
import { entriesOf, type Json, type JsonObject, listAt, textAt, valueAt } from "../../base/json/value.js";
import { printable, printableLine } from "../../services/reporters/common/printable.js";
import type { Style } from "../../services/reporters/terminal/style.js";

// Envelope fields that any result may have, and that are not worth showing.
const ENVELOPE = ["_meta", "resultType", "ttlMs", "cacheScope"];

/** All of a tool's, resource's or prompt's result. A lone text is shown bare, so that it can be piped. */
export function drawResult(result: JsonObject, style: Style): string {
  const contents = listAt(result, "contents");
  const blocks = listAt(result, "content");
  const { structuredContent, description } = result;
  const isRepeated =
    structuredContent !== undefined &&
    blocks.some((block) => jsonEqual(tryParseJson(textAt(block, "text") ?? ""), structuredContent));
  const parts = [
    ...(typeof description === "string" ? [style.dim(printable(description))] : []),
    ...blocks.map((block) => drawBlock(block, style)),
    ...contents.map((item) => drawContents(item, style, contents.length > 1)),
    ...listAt(result, "messages").map((message) => {
      const role = style.bold(`${printableLine(textAt(message, "role") ?? "?", 40)}:`);
      return `${role} ${drawBlock(valueAt(message, "content") ?? null, style)}`;
    }),
    ...(structuredContent === undefined || isRepeated
      ? []
      : [`${style.dim("structuredContent:")} ${drawJson(structuredContent)}`]),
    ...entriesOf(result).flatMap(([key, value]) =>
      isDrawnOrEnvelope(key, value) ? [] : `${style.dim(`${printableLine(key, 100)}:`)} ${drawJson(value)}`,
    ),
  ];
  return parts.length > 0 ? parts.join("\n") : style.dim(style.messages.explore.empty);
}

/** Any other field, or a known one of the wrong type, is shown as JSON so that nothing is hidden. */
function isDrawnOrEnvelope(key: string, value: Json): boolean {
  if (["content", "contents", "messages"].includes(key)) return Array.isArray(value);
  if (key === "description") return typeof value === "string";
  if (key === "isError") return typeof value === "boolean";
  return key === "structuredContent" || ENVELOPE.includes(key);
}

function drawBlock(block: Json, style: Style): string {
  const [type, text, data] = ["type", "text", "data"].map((key) => textAt(block, key));
  if (type === "text" && text !== undefined) return drawText(text, style);
  if ((type === "image" || type === "audio") && data !== undefined) return drawBinary(type, block, data, style);
  if (type === "resource") return drawContents(valueAt(block, "resource") ?? null, style, true);
  if (type !== "resource_link") return drawJson(block);
  return `→ ${style.cyan(printableLine(textAt(block, "uri") ?? "", 2000))}  ${printableLine(textAt(block, "name") ?? "", 200)}`;
}

function drawContents(item: Json, style: Style, hasHeading: boolean): string {
  const [uri = "", text, blob] = ["uri", "text", "blob"].map((key) => textAt(item, key));
  const body =
    text !== undefined
      ? drawText(text, style)
      : blob !== undefined
        ? drawBinary("blob", item, blob, style)
        : drawJson(item);
  return hasHeading ? `${style.cyan(printableLine(uri, 2000))}\n${body}` : body;
}

function drawText(text: string, style: Style): string {
  return text === "" ? style.dim(style.messages.explore.emptyText) : printable(text.replace(/\n$/, ""));
}

function drawBinary(kind: string, holder: Json, base64: string, style: Style): string {
  const type = printableLine(textAt(holder, "mimeType") ?? "?", 100);
  return style.dim(style.messages.explore.binary(kind, type, Buffer.byteLength(base64, "base64")));
}

function drawJson(value: Json): string {
  return printable(stringifyJson(value, 2));
}
