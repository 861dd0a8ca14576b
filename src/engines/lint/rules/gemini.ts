import { isObject, type Json, type JsonObject, mapChildren, objectAt, valueAt } from "../../../base/json/value.js";
import {
  DISTINCT_NAMES,
  displaced,
  parameterNames,
  prefixedLength,
  type Renaming,
  SHORTER_NAME,
  toolName,
} from "../checks/names.js";
import { eachNode, inputNotObject, listSentence, toolCount, typeLists } from "../checks/schemas.js";
import { BOTH_ERAS, lacksHandshake, mistypedFields, refusedBySdk, WELL_FORMED } from "../checks/tool-list.js";
import { hitIf, rulesOf } from "../rule.js";
import { keywordsIn } from "../schema-tree.js";
import { SOURCES, userReport } from "../sources.js";
import { nameOf, perServer } from "../subjects.js";

const FORBIDDEN = /[^\w.:-]/gu;
const START = /^[A-Za-z_]/;
const LONGEST_CLI_NAME = 63;
const MOST_ITEMS = 960;
const NOT_OPENAPI = ["$schema", "additionalProperties", "const", "propertyNames", "exclusiveMinimum"];

const OWN_PARAMETER = "wait_for_previous";

export const geminiName: Renaming = (name, server) =>
  `${server.name}_${name}`.replace(/^(?!mcp_)/, "mcp_").replace(/[^\w.:-]/g, "_");
const shortened: Renaming = (name, server) => {
  const whole = geminiName(name, server);
  return whole.length > LONGEST_CLI_NAME ? `${whole.slice(0, 30)}...${whole.slice(-30)}` : whole;
};
const CLI_NAME_CHECKS = [
  toolName({ forbidden: FORBIDDEN, longest: Infinity }),
  prefixedLength(geminiName, LONGEST_CLI_NAME),
];

const laterPages = perServer(({ contract }) => new Set(contract.tools.slice(contract.firstPage ?? Infinity)));

/** The other type, of a list of it and null. */
function nullableType({ type }: JsonObject): Json | undefined {
  const others = Array.isArray(type) && type.length === 2 ? type.filter((each) => each !== "null") : [];
  return others.length === 1 ? others[0] : undefined;
}

function withNullable(value: Json): Json {
  const type = isObject(value) ? nullableType(value) : undefined;
  return mapChildren(isObject(value) && type ? { ...value, type, nullable: true } : value, withNullable);
}

export const GEMINI_RULES = rulesOf("gemini", [
  {
    id: "gemini/tool-name",
    level: "error",
    effect: "refused",
    statement: "The Gemini API takes names of up to 128 letters, digits, _, ., : and - that start with a letter or _.",
    help: "Rename the tool.",
    source: SOURCES.geminiSdk,
    checkTool: toolName({ forbidden: FORBIDDEN, start: START, longest: 128 }),
  },
  {
    id: "gemini/older-tool-name",
    level: "note",
    effect: "refused",
    statement: "Older references of Vertex AI allow a name only 64 characters, and no colon.",
    help: "Rename the tool if it has to work on older endpoints.",
    source: SOURCES.geminiReference,
    checkTool: toolName({ forbidden: /:/g, longest: 64 }),
  },
  {
    id: "gemini/cli-name",
    level: "warning",
    effect: "changed",
    statement:
      "Gemini CLI turns other characters of mcp_<server>_<tool> into _, and above 63 keeps only 30 at each end.",
    help: SHORTER_NAME,
    source: SOURCES.geminiCliRun,
    checkTool: (tool, server) => CLI_NAME_CHECKS.flatMap((check) => check(tool, server)),
    rewrite: (definition, server) => ({ ...definition, name: shortened(nameOf(definition), server) }),
  },
  {
    id: "gemini/name-clash",
    level: "error",
    effect: "refused",
    statement: "Of the tools that get the same name, Gemini CLI keeps the last.",
    help: DISTINCT_NAMES,
    source: SOURCES.geminiCliRun,
    checkTool: displaced(shortened, "last"),
  },
  {
    id: "gemini/tool-list",
    level: "error",
    effect: "refused",
    stopsList: true,
    statement:
      "Gemini CLI drops all of a server's tools if one is malformed, or has a parameter or result field that is just true or false.",
    help: WELL_FORMED,
    source: SOURCES.geminiCliRun,
    checkTool: (tool) => [
      ...refusedBySdk(tool, "inputSchema"),
      ...refusedBySdk(tool, "outputSchema"),
      ...mistypedFields(tool, { takesNull: false }),
    ],
  },
  {
    id: "gemini/handshake",
    level: "warning",
    effect: "refused",
    stopsList: true,
    statement: "Gemini CLI connects only to a server that answers initialize.",
    help: BOTH_ERAS,
    source: SOURCES.geminiCliRun,
    checkServer: lacksHandshake,
  },
  {
    id: "gemini/first-page",
    level: "warning",
    effect: "refused",
    statement: "Gemini CLI reads only the first page of tools/list.",
    help: "List all the tools on one page.",
    source: SOURCES.geminiCliRun,
    checkTool: ({ definition }, server) => hitIf(laterPages(server).has(definition), [], "It is on a later page."),
  },
  {
    id: "gemini/nullable",
    level: "note",
    effect: "changed",
    statement: "Gemini CLI rewrites a list of one type and null as that type with nullable.",
    help: "The meaning stays, so there is nothing to fix.",
    source: SOURCES.geminiCliRun,
    checkTool: ({ input }) => typeLists(input.nodes.filter(({ schema }) => nullableType(schema))),
    rewrite: withNullable as (definition: JsonObject) => JsonObject,
  },
  {
    id: "gemini/own-parameter",
    level: "warning",
    effect: "changed",
    statement: `Gemini CLI gives every tool a boolean ${OWN_PARAMETER}, in place of a parameter of that name.`,
    help: "Rename the parameter.",
    source: SOURCES.geminiCliRun,
    checkTool: ({ input }) =>
      hitIf(
        valueAt(input.root, "properties", OWN_PARAMETER) !== undefined,
        ["inputSchema", "properties", OWN_PARAMETER],
        "The parameter is overwritten.",
      ),
    rewrite(definition) {
      const root = objectAt(definition, "inputSchema");
      const properties = { ...objectAt(root, "properties"), [OWN_PARAMETER]: { type: "boolean" } };
      return { ...definition, inputSchema: { ...root, properties } };
    },
  },
  {
    id: "gemini/server-name",
    level: "note",
    statement: "In Gemini CLI, a user's policy rules may not apply to a server with _ in its name.",
    help: "In your set-up instructions, name the server with hyphens.",
    source: SOURCES.geminiCliGuide,
    checkServer: ({ name }) => hitIf(name.includes("_"), [], `The server is named "${name}".`),
  },
  {
    id: "gemini/root",
    level: "error",
    effect: "refused",
    statement: "The Gemini API takes only a schema that describes an object.",
    help: 'Give the root "type": "object".',
    source: SOURCES.geminiSdk,
    checkTool: inputNotObject,
  },
  {
    id: "gemini/max-items",
    level: "warning",
    effect: "refused",
    statement: `One user reports that the Gemini API refuses a tool whose maxItems add up to more than about ${MOST_ITEMS}.`,
    help: "Leave a large maxItems out, and check it in the tool.",
    source: userReport("googleapis/python-genai", 2170),
    checkTool({ input }) {
      const sum = input.nodes.reduce((total, { schema }) => total + (Number(schema.maxItems) || 0), 0);
      return hitIf(sum > MOST_ITEMS, ["inputSchema"], `They add up to ${sum}.`);
    },
  },
  {
    id: "gemini/tool-count",
    level: "warning",
    effect: "refused",
    statement: "The Gemini API takes 512 tools in a request.",
    help: "Split the server, or let users choose groups of tools.",
    source: SOURCES.geminiSdk,
    checkServer: toolCount(512),
  },
]);

export const GEMINI_OPENAPI_RULES = rulesOf("gemini-openapi", [
  {
    id: "gemini-openapi/parameter-name",
    level: "warning",
    effect: "refused",
    statement: "Gemini's parameters field takes names of up to 64 letters, digits and _ that start with a letter or _.",
    help: "Rename the parameter.",
    source: SOURCES.geminiReference,
    checkTool: parameterNames({ forbidden: /\W/gu, start: START, longest: 64 }),
  },
  {
    id: "gemini-openapi/keywords",
    level: "warning",
    effect: "refused",
    statement: `Gemini's parameters field is reported to refuse the whole request over any of ${NOT_OPENAPI.join(", ")}.`,
    help: "Leave them out, or have the client send the schema as parametersJsonSchema.",
    source: userReport("zed-industries/zed", 45552),
    checkTool: ({ input }) => eachNode(input.nodes, (schema) => listSentence(keywordsIn(schema, NOT_OPENAPI))),
  },
  {
    id: "gemini-openapi/type-list",
    level: "warning",
    effect: "refused",
    statement: "Gemini's parameters field is reported to refuse the whole request if a type is a list.",
    help: "Write one type, or an anyOf.",
    source: userReport("n8n-io/n8n", 15553),
    checkTool: ({ input }) => typeLists(input.nodes),
  },
]);
