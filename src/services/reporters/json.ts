import { stringifyJson } from "../../base/json/codec.js";
import { visible } from "../../base/text/escape.js";

/** Two-space JSON. The controls that JSON leaves raw are escaped too, which changes no value. */
export function renderJson(document: unknown): string {
  return `${visible(stringifyJson(document, 2))}\n`;
}
