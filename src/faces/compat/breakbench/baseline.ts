import { readJsonDocument } from "../../../base/files/json-document.js";
import { anyJson, anyObject, list, object, oneOf } from "../../../base/files/shape/shape.js";
import { stringifyJson } from "../../../base/json/codec.js";
import { compareText } from "../../../base/json/sort.js";
import { entriesOf, isObject, type Json, valueAt } from "../../../base/json/value.js";
import { asciiJson } from "../../../base/text/escape.js";
import type { Tool } from "../../../engines/contract/compat/baseline.js";
import { readWhole } from "../../../engines/suite/compat/json-suite.js";

export const SCHEMA_VERSION = "1";

export function renderBaseline(tools: Tool[]): string {
  return `${asciiJson(sortedJson({ schema_version: SCHEMA_VERSION, tools }))}\n`;
}

const tool = anyObject.map((entry, at) =>
  typeof entry.name === "string" ? (entry as Tool) : at.fail(`${at.name} has no "name" string.`),
);

// A receipt serves as a baseline too, so other keys may be there.
const baselineShape = object({ schema_version: oneOf([SCHEMA_VERSION]).optional(), tools: list(tool) }, () => true);

export function readBaseline(file: string): Tool[] {
  const shape = anyJson.map((value, at) => {
    if (valueAt(value, "contractVersion") !== undefined)
      at.child("contractVersion").fail(
        "This is a snapshot of mcp-workbench.",
        "Take one with mcp-breakbench snapshot.",
      );
    return baselineShape.read(value, at);
  });
  return readWhole(readJsonDocument(file), shape, {}).tools;
}

/** Two-space JSON with its keys sorted as text. No object can hold that order: it puts "9" before "10". */
export function sortedJson(value: Json, margin = ""): string {
  const inner = `${margin}  `;
  const block = (open: string, lines: string[], close: string): string =>
    lines.length === 0 ? open + close : `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${margin}${close}`;
  if (Array.isArray(value))
    return block(
      "[",
      value.map((item) => sortedJson(item, inner)),
      "]",
    );
  if (!isObject(value)) return stringifyJson(value);
  const entries = entriesOf(value).sort(([a], [b]) => compareText(a, b));
  return block(
    "{",
    entries.map(([key, item]) => `${stringifyJson(key)}: ${sortedJson(item, inner)}`),
    "}",
  );
}
