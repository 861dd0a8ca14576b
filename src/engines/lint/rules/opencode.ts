import { entriesOf, isObject, objectAt } from "../../../base/json/value.js";
import { DISTINCT_NAMES, displaced, type Renaming, toolName } from "../checks/names.js";
import { BOTH_ERAS, lacksHandshake, mistypedFields, refusedBySdk, WELL_FORMED } from "../checks/tool-list.js";
import { rulesOf } from "../rule.js";
import { SOURCES } from "../sources.js";
import { nameOf } from "../subjects.js";

export const opencodeName: Renaming = (name, server) => `${server.name}_${name}`.replace(/[^\w-]/g, "_");

export const OPENCODE_RULES = rulesOf("opencode", [
  {
    id: "opencode/tool-list",
    level: "error",
    effect: "refused",
    stopsList: true,
    statement:
      "opencode drops all of a server's tools if one is malformed, or has a parameter that is just true or false.",
    help: WELL_FORMED,
    source: SOURCES.opencodeRun,
    checkTool: (tool) => [...refusedBySdk(tool, "inputSchema"), ...mistypedFields(tool, { takesNull: false })],
  },
  {
    id: "opencode/handshake",
    level: "warning",
    effect: "refused",
    stopsList: true,
    statement: "opencode connects only to a server that answers initialize.",
    help: BOTH_ERAS,
    source: SOURCES.opencodeRun,
    checkServer: lacksHandshake,
  },
  {
    id: "opencode/name-characters",
    level: "note",
    effect: "changed",
    statement: "opencode turns all but letters, digits and - in <server>_<tool> into _.",
    help: "This matters only where a description or a prompt mentions the tool by name.",
    source: SOURCES.opencodeRun,
    checkTool: toolName({ forbidden: /[^\w-]/gu, longest: Infinity }),
    rewrite: (definition, server) => ({ ...definition, name: opencodeName(nameOf(definition), server) }),
  },
  {
    id: "opencode/name-clash",
    level: "error",
    effect: "refused",
    statement: "Of the tools that get the same name, opencode keeps the last.",
    help: DISTINCT_NAMES,
    source: SOURCES.opencodeRun,
    checkTool: displaced(opencodeName, "last"),
  },
  {
    id: "opencode/closed-root",
    level: "warning",
    effect: "changed",
    statement: "opencode sets additionalProperties to false at the root, so the model sends only declared parameters.",
    help: "Declare each parameter, or move the open object into one.",
    source: SOURCES.opencodeRun,
    checkTool({ input: { root } }) {
      const { additionalProperties: others = false } = root;
      if (others === false) return [];
      // Generators leave an object open without meaning anything by it.
      const level = isObject(others) && entriesOf(others).length > 0 ? undefined : "note";
      return [{ steps: ["inputSchema", "additionalProperties"], detail: "It takes other parameters too.", level }];
    },
    rewrite(definition) {
      const root = objectAt(definition, "inputSchema");
      return { ...definition, inputSchema: { properties: {}, ...root, additionalProperties: false } };
    },
  },
]);
