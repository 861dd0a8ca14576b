import { parseJsonDocument } from "../../../base/files/json-document.js";
import { readText } from "../../../base/files/read-text.js";
import { anyJson, anyObject, list, object, oneOf } from "../../../base/files/shape/shape.js";
import { valueAt } from "../../../base/json/value.js";
import { asciiJson } from "../../../base/text/escape.js";
import type { Tool } from "../../../engines/contract/compat/baseline.js";
import { readWhole } from "../../../engines/suite/compat/json-suite.js";
import { sortedJson } from "./sorted-json.js";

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
  return readWhole(parseJsonDocument(readText(file), file), shape, {}).tools;
}
