import { isObject, type JsonObject, objectAt, textAt, valueAt } from "../../../base/json/value.js";
import { requiredOf } from "../../../base/schema/model/resolve.js";
import { declaredTypes } from "../../../base/schema/model/types.js";
import { showChoices } from "../../../base/schema/model/violation.js";
import { nameClash, prefixedLength, type Renaming, SHORTER_NAME, toolName } from "../checks/names.js";
import {
  ADD_ITEMS,
  eachNode,
  FLATTEN_ROOT,
  inputNotObject,
  lostKeywords,
  metaSchemaFaults,
  rootKeywords,
  toolCount,
  typeLists,
} from "../checks/schemas.js";
import { hitIf, rulesOf } from "../rule.js";
import {
  COMBINATORS,
  keywordsIn,
  type NodeRewrite,
  reachedBy,
  rewriteInput,
  type SchemaNode,
  without,
} from "../schema-tree.js";
import { SOURCES } from "../sources.js";
import { nameOf, type Tool } from "../subjects.js";

const FORBIDDEN = /[^\w-]/gu;
const LONGEST_NAME = 64;
const LONGEST_GPT4_TEXT = 1024;
const NOT_AT_ROOT = [...COMBINATORS, "not", "if", "then", "else"];
// Copilot does not look into $defs.
const FOLLOWED = [
  ...NOT_AT_ROOT,
  "properties",
  "patternProperties",
  "additionalProperties",
  "dependencies",
  "items",
  "contains",
];
const NOT_FOR_GPT4 =
  /^(?:(?:min|max)(?:imum|Length|Items|Properties|Contains)|default|format|pattern(?:Properties)?|multipleOf|unevaluated(?:Items|Properties)|propertyNames|contains|uniqueItems)$/;

const prefixed: Renaming = (name, server) =>
  `mcp_${server.name.toLowerCase().slice(0, 13)}_${name}`.replace(FORBIDDEN, "_");
const shortened: Renaming = (name, server) => prefixed(name, server).slice(0, LONGEST_NAME);
const NAME_CHECKS = [
  toolName({ forbidden: FORBIDDEN, longest: Infinity }),
  prefixedLength(prefixed, LONGEST_NAME),
  nameClash(shortened),
];
const forbiddenAtRoot = rootKeywords(NOT_AT_ROOT);

const seenIn = ({ input }: Tool): SchemaNode[] => reachedBy(input.nodes, FOLLOWED);
const eachSeen =
  (rewrite: NodeRewrite) =>
  (definition: JsonObject): JsonObject =>
    rewriteInput(definition, FOLLOWED, rewrite);
const isTuple = ({ type, items }: JsonObject): boolean => type === "array" && Array.isArray(items);

function undeclaredRequired(schema: JsonObject): string[] {
  if (schema.type !== "object" || !isObject(schema.properties)) return [];
  return requiredOf(schema).filter((name) => valueAt(schema, "properties", name) === undefined);
}

export const VSCODE_RULES = rulesOf("vscode", [
  {
    id: "vscode/tool-name",
    level: "warning",
    effect: "changed",
    statement: "VS Code turns all but letters, digits and - in a name into _, and cuts it at 64 with its prefix.",
    help: SHORTER_NAME,
    source: SOURCES.vscode,
    checkTool: (tool, server) => NAME_CHECKS.flatMap((check) => check(tool, server)),
    rewrite: (definition, server) => ({ ...definition, name: shortened(nameOf(definition), server) }),
  },
  {
    id: "vscode/schema-draft-07",
    level: "error",
    effect: "refused",
    statement: "VS Code leaves a tool out if its input schema is not valid as draft-07.",
    help: "Use each keyword in a form that draft-07 and 2020-12 share.",
    source: SOURCES.vscode,
    checkTool: ({ input }) => metaSchemaFaults(input, "draft-07"),
  },
  {
    id: "vscode/array-items",
    level: "error",
    effect: "refused",
    statement: "In VS Code, every Copilot chat request fails while a tool has an array without items.",
    help: ADD_ITEMS,
    source: SOURCES.copilotSchemas,
    checkTool: (tool) =>
      eachNode(seenIn(tool), ({ type, items }) => type === "array" && !items && "The array has no items."),
  },
  {
    id: "vscode/root",
    level: "warning",
    effect: "changed",
    statement: `Copilot empties a root that is no object, and removes ${NOT_AT_ROOT.join(", ")} from one that is.`,
    help: FLATTEN_ROOT,
    source: SOURCES.copilotSchemas,
    checkTool: (tool, server) => [...inputNotObject(tool, server), ...forbiddenAtRoot(tool, server)],
    rewrite(definition) {
      const root = objectAt(definition, "inputSchema");
      const kept =
        root?.type === "object" ? without(root, (keyword) => NOT_AT_ROOT.includes(keyword)) : { type: "object" };
      return { ...definition, inputSchema: kept };
    },
  },
  {
    id: "vscode/placeholder",
    level: "note",
    effect: "changed",
    statement: "VS Code puts a placeholder where a tool has no description or no properties.",
    help: "Describe the tool, and list its parameters under properties.",
    source: SOURCES.vscode,
    checkTool({ description, input: { root } }) {
      // For a tool that takes nothing, empty properties say the same.
      const takesOthers =
        keywordsIn(root, ["$ref", "patternProperties"]).length > 0 || isObject(root.additionalProperties);
      return [
        ...hitIf(description === "", ["description"], "The tool has no description."),
        ...hitIf(takesOthers && root.properties === undefined, ["inputSchema"], "The root has no properties."),
      ];
    },
    rewrite: (definition) => ({
      ...definition,
      description: definition.description || "<empty>",
      inputSchema: { properties: {}, ...objectAt(definition, "inputSchema") },
    }),
  },
  {
    id: "vscode/required",
    level: "note",
    effect: "changed",
    statement: "Copilot takes out of required the names that are not among the properties.",
    help: "Declare the property.",
    source: SOURCES.copilotSchemas,
    checkTool: (tool) =>
      eachNode(seenIn(tool), (schema) => {
        const names = undeclaredRequired(schema);
        return names.length > 0 && `It no longer requires ${showChoices(names)}.`;
      }),
    rewrite: eachSeen((schema) => {
      const names = new Set(undeclaredRequired(schema));
      return names.size > 0 ? { ...schema, required: requiredOf(schema).filter((name) => !names.has(name)) } : schema;
    }),
  },
  {
    id: "vscode/tuple",
    level: "warning",
    effect: "changed",
    statement: "For Claude, GPT-4 and o4, Copilot turns a list of items into anyOf, so their order is lost.",
    help: "Take an object with named fields instead of the tuple.",
    source: SOURCES.copilotSchemas,
    checkTool: (tool) => eachNode(seenIn(tool), (schema) => isTuple(schema) && "It is a tuple."),
    rewrite: eachSeen((schema) => (isTuple(schema) ? { ...schema, items: { anyOf: schema.items } } : schema)),
  },
  {
    id: "vscode/nullable",
    level: "note",
    statement:
      "For Gemini, Copilot rewrites null in a list of types as nullable, and drops it if several types remain.",
    help: "Write the union as anyOf.",
    source: SOURCES.copilotSchemas,
    // With one other type the meaning stays the same.
    checkTool: (tool) =>
      typeLists(
        seenIn(tool).filter(({ schema }) => declaredTypes(schema).length > 2 && declaredTypes(schema).includes("null")),
      ),
  },
  {
    id: "vscode/tool-count",
    level: "warning",
    effect: "refused",
    statement: "Copilot sends at most 128 tools in a request, from all servers together.",
    help: "Split the server, or let users choose groups of tools.",
    source: SOURCES.copilotSettings,
    checkServer: toolCount(128),
  },
]);

export const VSCODE_GPT4_RULES = rulesOf("vscode-gpt4", [
  {
    id: "vscode-gpt4/keywords",
    level: "warning",
    effect: "changed",
    statement:
      "For the GPT-4 family, Copilot removes defaults, formats, patterns and bounds, and cuts a schema's descriptions at 1,024 characters.",
    help: "Say early in the parameter's description whatever the model has to know.",
    source: SOURCES.copilotSchemas,
    checkTool: (tool) => [
      ...lostKeywords(seenIn(tool), (keyword) => NOT_FOR_GPT4.test(keyword)),
      ...eachNode(seenIn(tool), (schema) => {
        const { length } = textAt(schema, "description") ?? "";
        return length > LONGEST_GPT4_TEXT && `The description has ${length} characters.`;
      }),
    ],
    rewrite: eachSeen((schema) => ({
      ...without(schema, (keyword) => NOT_FOR_GPT4.test(keyword)),
      description: textAt(schema, "description")?.slice(0, LONGEST_GPT4_TEXT),
    })),
  },
]);
