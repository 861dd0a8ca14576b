import { parseJsonDocument } from "../../../base/files/json-document.js";
import { readText } from "../../../base/files/read-text.js";
import { Reading } from "../../../base/files/shape/place.js";
import { anyObject, list, object, oneOf } from "../../../base/files/shape/shape.js";
import { compareText } from "../../../base/json/sort.js";
import { entriesOf, isObject, type JsonObject } from "../../../base/json/value.js";
import { asciiJson } from "../../../base/text/escape.js";
import { BASELINE_KEYS } from "../../../engines/contract/formats.js";
import { sortedJson } from "./sorted-json.js";

export const SCHEMA_VERSION = "1";

/** A tool as baselines and receipts hold it. One key more would make every stored baseline drift. */
export type Tool = JsonObject & { name: string };

export function asTool(listed: JsonObject): Tool {
  const tool = Object.fromEntries(Object.entries(BASELINE_KEYS).map(([wire, key]) => [key, listed[wire] ?? null]));
  if (isObject(listed.annotations))
    tool.annotations = Object.fromEntries(entriesOf(listed.annotations).filter(([, value]) => value !== null));
  return tool as Tool;
}

/** Converts a baseline's tool back to the form that a server lists. */
export function asListed(tool: Tool): JsonObject {
  const fields = Object.entries(BASELINE_KEYS).map(([wire, key]) => [wire, tool[key] ?? null]);
  return Object.fromEntries(fields.filter(([, value]) => value !== null));
}

export function byName(tools: Tool[]): Tool[] {
  return tools.toSorted((a, b) => compareText(a.name, b.name));
}

export function renderBaseline(tools: Tool[]): string {
  return `${asciiJson(sortedJson({ schema_version: SCHEMA_VERSION, tools }))}\n`;
}

const tool = anyObject.map((entry, at) =>
  typeof entry.name === "string" ? (entry as Tool) : at.fail(`${at.name} has no "name" string.`),
);

// A receipt serves as a baseline too, so other keys may be there.
const baselineShape = object({ schema_version: oneOf([SCHEMA_VERSION]).optional(), tools: list(tool) }, () => true);

export function readBaseline(file: string): Tool[] {
  const document = parseJsonDocument(readText(file), file);
  const reading = new Reading(document);
  if (isObject(document.value) && document.value.contractVersion !== undefined)
    reading
      .at("contractVersion")
      .fail("This is a snapshot of mcp-workbench.", "Take one with mcp-breakbench snapshot.");
  const baseline = baselineShape.read(document.value, reading.at());
  reading.finish();
  return baseline.tools;
}
