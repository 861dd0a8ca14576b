import { isNumber, isObject, type JsonObject, listAt, objectAt, textAt, valueAt } from "../../../base/json/value.js";
import { compareNumbers } from "../../../base/schema/model/numbers.js";
import { requiredOf, resolveRef } from "../../../base/schema/model/resolve.js";
import { declaredTypes } from "../../../base/schema/model/types.js";
import { showValue } from "../../../base/schema/model/violation.js";
import { dialectOf } from "../../../base/schema/model/vocabulary.js";
import {
  DISTINCT_NAMES,
  displaced,
  parameterNames,
  prefixedLength,
  type Renaming,
  SHORTER_NAME,
  toolName,
} from "../checks/names.js";
import {
  descriptionLength,
  eachNode,
  FLATTEN_ROOT,
  inputNotObject,
  metaSchemaFaults,
  rootKeywords,
  unresolvedRefs,
} from "../checks/schemas.js";
import { mistypedFields, WELL_TYPED } from "../checks/tool-list.js";
import { hitIf, rulesOf } from "../rule.js";
import { COMBINATORS, isParameter, keywordsIn, without } from "../schema-tree.js";
import { SOURCES, userReport } from "../sources.js";
import { nameOf } from "../subjects.js";

const LONGEST_TEXT = 4096;
const LARGEST_RESULT = 500_000;
const RESULT_SIZE = ["_meta", "anthropic/maxResultSizeChars"];
// A tenth of a context window of 200,000 tokens.
const MOST_TOKENS_LOADED = 20_000;

export const claudeParameterNames = parameterNames({ forbidden: /[^\w.-]/gu, longest: 64 });

export const claudeCodeName: Renaming = (name, server) => `mcp__${server.name}__${name}`.replace(/[^\w-]/g, "_");

function mergeRoot(definition: JsonObject): JsonObject {
  const root = objectAt(definition, "inputSchema") ?? {};
  if (keywordsIn(root, COMBINATORS).length === 0) return definition;
  const branchesOf = (keyword: string): JsonObject[] =>
    listAt(root, keyword)
      .map((branch) => (isObject(branch) && resolveRef(branch, root)) || branch)
      .filter(isObject);
  const parts = [...COMBINATORS.flatMap(branchesOf), root];
  const properties = Object.fromEntries(parts.flatMap((part) => Object.entries(objectAt(part, "properties") ?? {})));
  const required = [...new Set([root, ...branchesOf("allOf")].flatMap(requiredOf))];
  const rest = without(root, (keyword) => COMBINATORS.includes(keyword));
  return { ...definition, inputSchema: { ...rest, type: "object", properties, required } };
}

export const CLAUDE_RULES = rulesOf("claude", [
  {
    id: "claude/tool-name",
    level: "error",
    effect: "refused",
    statement: "The Anthropic API refuses a request unless each tool's name is 1 to 128 letters, digits, _ and -.",
    help: "Rename the tool. Write _ instead of a dot.",
    source: SOURCES.anthropicTools,
    checkTool: toolName({ forbidden: /[^\w-]/gu, longest: 128 }),
  },
  {
    id: "claude/prefixed-name",
    level: "warning",
    effect: "refused",
    statement: "Claude Code leaves a tool out if mcp__<server>__<tool> has more than 128 characters.",
    help: SHORTER_NAME,
    source: SOURCES.claudeCodeRun,
    checkTool: prefixedLength(claudeCodeName, 128),
    rewrite: (definition, server) => ({ ...definition, name: claudeCodeName(nameOf(definition), server) }),
  },
  {
    id: "claude/name-characters",
    level: "note",
    effect: "changed",
    statement: "Claude Code turns all but letters, digits and - in a tool's name into _.",
    help: "This matters only where a description or a prompt mentions the tool by name.",
    source: SOURCES.claudeCodeRun,
    checkTool: toolName({ forbidden: /[^\w-]/gu, longest: Infinity }),
  },
  {
    id: "claude/name-clash",
    level: "error",
    effect: "refused",
    statement: "Of the tools that get the same name, Claude Code keeps the first.",
    help: DISTINCT_NAMES,
    source: SOURCES.claudeCodeRun,
    checkTool: displaced(claudeCodeName, "first"),
  },
  {
    id: "claude/field-type",
    level: "error",
    effect: "refused",
    statement: "Claude Code leaves a tool out if its title, description or a hint has the wrong type.",
    help: WELL_TYPED,
    source: SOURCES.claudeCodeRun,
    checkTool: (tool) => mistypedFields(tool, { takesNull: true }),
  },
  {
    id: "claude/desktop-name",
    level: "warning",
    effect: "refused",
    statement: "Claude Desktop is reported to fail on a tool name of more than 64 characters.",
    help: "Shorten the name.",
    source: userReport("anthropics/claude-code", 34960, "2026-03"),
    checkTool: toolName({ longest: 64 }),
  },
  {
    id: "claude/parameter-name",
    level: "error",
    effect: "refused",
    statement:
      "Unless a parameter's name is 1 to 64 letters, digits, _, . and -, the Anthropic API refuses the whole request and Claude Code leaves the tool out.",
    help: "Rename the parameter.",
    source: SOURCES.claudeCode,
    checkTool: claudeParameterNames,
  },
  {
    id: "claude/root",
    level: "error",
    effect: "refused",
    statement: "The Anthropic API takes only an input schema of type object.",
    help: 'Give the root "type": "object".',
    source: SOURCES.anthropicSdk,
    checkTool: inputNotObject,
  },
  {
    id: "claude/root-combinator",
    level: "error",
    effect: "refused",
    statement: "The Anthropic API refuses the whole request if an input schema has anyOf, oneOf or allOf at its root.",
    help: FLATTEN_ROOT,
    source: SOURCES.claudeCode,
    checkTool: rootKeywords(COMBINATORS),
  },
  {
    id: "claude/root-merged",
    level: "note",
    effect: "changed",
    statement:
      "Claude Code merges the branches of such a root into one object, and turns what each requires into prose.",
    help: FLATTEN_ROOT,
    source: SOURCES.claudeCodeRun,
    checkTool: rootKeywords(COMBINATORS),
    rewrite: mergeRoot,
  },
  {
    id: "claude/schema-2020-12",
    level: "error",
    effect: "refused",
    statement:
      "The Anthropic API refuses the whole request if an input schema is not valid as 2020-12. Claude Code leaves the tool out, unless it declares another dialect.",
    help: "Write the schema in JSON Schema 2020-12.",
    source: SOURCES.claudeCode,
    checkTool: ({ input }) => metaSchemaFaults(input, "2020-12"),
  },
  {
    id: "claude/boolean-schema",
    level: "note",
    effect: "refused",
    statement:
      "Claude Code was reported to drop all of a server's tools if the schema of one parameter is just true. Version 2.1.358 keeps them.",
    help: "Give the parameter a type, or write {}.",
    source: userReport("anthropics/claude-code", 92900, "2026-09"),
    checkTool: ({ input }) =>
      input.booleans.flatMap((node) => hitIf(node.schema && isParameter(node), node.steps, "The schema is true.")),
  },
  {
    id: "claude/unresolved-ref",
    level: "note",
    effect: "refused",
    statement:
      "Claude Code was reported to fail on the whole tool list if it cannot resolve a $ref. Version 2.1.358 does not.",
    help: "Copy the definition into this schema's $defs.",
    source: userReport("anthropics/claude-code", 76040),
    checkTool: (tool) => [...unresolvedRefs(tool, "local"), ...unresolvedRefs(tool, "external")],
  },
  {
    id: "claude/output-dialect",
    level: "warning",
    effect: "refused",
    statement: "Claude Desktop is reported to refuse calls to a tool whose output schema declares draft-07.",
    help: "Declare 2020-12 or leave $schema out. Version 2 of the TypeScript SDK writes 2020-12.",
    source: userReport("anthropics/claude-code", 86142, "2026-09"),
    checkTool: ({ output }) =>
      hitIf(dialectOf(output.root) === "draft-07", ["outputSchema", "$schema"], "The output schema is draft-07."),
  },
  {
    id: "claude/description-length",
    level: "warning",
    effect: "changed",
    statement: "Claude Code cuts a tool's description and a server's instructions at 4,096 characters.",
    help: "Put what matters first, and move the rest into parameter descriptions or a resource.",
    source: SOURCES.claudeCodeRun,
    checkTool: descriptionLength(LONGEST_TEXT),
    checkServer({ instructions, beforeCutting }) {
      if (instructions.length <= LONGEST_TEXT) return [];
      const receives = beforeCutting(instructions).slice(0, LONGEST_TEXT);
      return [
        { steps: ["instructions"], detail: `The instructions have ${instructions.length} characters.`, receives },
      ];
    },
    rewrite: (definition) => ({
      ...definition,
      description: textAt(definition, "description")?.slice(0, LONGEST_TEXT),
    }),
  },
  {
    id: "claude/tool-search",
    level: "note",
    effect: "changed",
    statement:
      "Above a tenth of the context window, Claude Code loads definitions only when the model searches for them.",
    help: "Say in the server's instructions what its tools are for, so that the model looks for them.",
    source: SOURCES.claudeCodeChanges,
    checkServer: ({ tokens }) =>
      hitIf(tokens > MOST_TOKENS_LOADED, ["tools"], `The server takes about ${tokens} tokens.`),
  },
  {
    id: "claude/result-size",
    level: "warning",
    statement: "Claude Code moves a result of over 50,000 characters to a file. A tool can raise that only to 500,000.",
    help: "Ask for a number up to 500000, and page what is longer.",
    source: SOURCES.claudeCode,
    checkTool({ definition }) {
      const size = valueAt(definition, ...RESULT_SIZE);
      if (size === undefined || (typeof size === "number" && size <= LARGEST_RESULT)) return [];
      return [{ steps: RESULT_SIZE, detail: `It asks for ${showValue(size)}.` }];
    },
  },
  {
    id: "claude/large-integers",
    level: "note",
    statement: "Claude Code is reported to round integers above 2^53 in results.",
    help: "Return such a number as a string.",
    source: userReport("anthropics/claude-code", 78762),
    checkTool: ({ output }) =>
      eachNode(output.nodes, (schema) => {
        const { maximum } = schema;
        const isLarge =
          isNumber(maximum) && compareNumbers(maximum, 2 ** 53) > 0 && declaredTypes(schema).includes("integer");
        return isLarge && `It may be as large as ${showValue(maximum)}.`;
      }),
  },
]);
