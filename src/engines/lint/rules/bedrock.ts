import { toolName } from "../checks/names.js";
import { inputNotObject, rootKeywords } from "../checks/schemas.js";
import { hitIf, rulesOf } from "../rule.js";
import { COMBINATORS } from "../schema-tree.js";
import { SOURCES, userReport } from "../sources.js";
import { claudeParameterNames } from "./claude.js";

const rootCombinators = rootKeywords(COMBINATORS);

export const BEDROCK_RULES = rulesOf("bedrock", [
  {
    id: "bedrock/tool-name",
    level: "error",
    effect: "refused",
    statement: "Bedrock's Converse API takes names of 1 to 64 letters, digits, _ and -.",
    help: "Rename the tool.",
    source: SOURCES.bedrockTool,
    checkTool: toolName({ forbidden: /[^\w-]/gu, longest: 64 }),
  },
  {
    id: "bedrock/empty-description",
    level: "error",
    effect: "refused",
    statement: "Bedrock's Converse API takes a tool without a description, but not with an empty one.",
    help: "Describe the tool. Python's SDK sends an empty description for a function without a docstring.",
    source: SOURCES.bedrockTool,
    checkTool: ({ definition }) => hitIf(definition.description === "", ["description"], "The description is empty."),
  },
  {
    id: "bedrock/root",
    level: "error",
    effect: "refused",
    statement: "Bedrock's Converse API takes only an input schema of type object.",
    help: 'Give the root "type": "object".',
    source: SOURCES.bedrockSchema,
    checkTool: inputNotObject,
  },
  {
    id: "bedrock/claude-schema",
    level: "warning",
    effect: "refused",
    statement:
      "With Claude models, Bedrock is reported to refuse the roots and parameter names that the Anthropic API does.",
    help: "Keep anyOf, oneOf and allOf out of the root, and name parameters with up to 64 letters, digits, _, . and -.",
    source: userReport("zereight/gitlab-mcp", 550),
    checkTool: (tool, server) => [...rootCombinators(tool, server), ...claudeParameterNames(tool, server)],
  },
]);

export const BEDROCK_AGENT_RULES = rulesOf("bedrock-agents", [
  {
    id: "bedrock-agents/tool-name",
    level: "error",
    effect: "refused",
    statement: "Bedrock's agent API takes names of up to 64 letters, digits and _ that start with a letter.",
    help: "Rename the tool. Write _ instead of a hyphen.",
    source: SOURCES.bedrockAgentTool,
    checkTool: toolName({ forbidden: /\W/gu, start: /^[A-Za-z]/, longest: 64 }),
  },
]);
