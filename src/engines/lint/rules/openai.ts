import { declaredTypes } from "../../../base/schema/model/types.js";
import { toolName } from "../checks/names.js";
import {
  ADD_ITEMS,
  descriptionLength,
  eachNode,
  FLATTEN_ROOT,
  inputNotObject,
  rootKeywords,
  toolCount,
} from "../checks/schemas.js";
import { rulesOf } from "../rule.js";
import { COMBINATORS } from "../schema-tree.js";
import { SOURCES, userReport } from "../sources.js";

const forbiddenAtRoot = rootKeywords([...COMBINATORS, "enum", "not"]);

export const OPENAI_RULES = rulesOf("openai", [
  {
    id: "openai/tool-name",
    level: "error",
    effect: "refused",
    statement: "The OpenAI API refuses a request unless each tool's name is 1 to 64 letters, digits, _ and -.",
    help: "Rename the tool.",
    source: SOURCES.openaiSdk,
    checkTool: toolName({ forbidden: /[^\w-]/gu, longest: 64 }),
  },
  {
    id: "openai/root",
    hosts: ["openai", "codex"],
    level: "warning",
    effect: "refused",
    statement:
      "The OpenAI API is reported to refuse the whole request, from Codex too, unless the root is an object without anyOf, oneOf, allOf, enum or not.",
    help: FLATTEN_ROOT,
    source: userReport("dcc-mcp/dcc-mcp-blender", 64),
    checkTool: (tool, server) => [...inputNotObject(tool, server), ...forbiddenAtRoot(tool, server)],
  },
  {
    id: "openai/array-items",
    level: "warning",
    effect: "refused",
    statement: "The OpenAI API is reported to refuse the whole request if an array has no items.",
    help: ADD_ITEMS,
    source: userReport("digitalocean-labs/mcp-digitalocean", 265),
    checkTool: ({ input }) =>
      eachNode(
        input.nodes,
        (schema) => declaredTypes(schema).includes("array") && schema.items === undefined && "The array has no items.",
      ),
  },
  {
    id: "openai/tool-count",
    level: "warning",
    effect: "refused",
    statement: "The OpenAI API was reported to refuse a request with more than 128 tools.",
    help: "Split the server, or let users choose groups of tools.",
    source: userReport("keinsaasforever/better-chatbot", 197, "2025"),
    checkServer: toolCount(128),
  },
  {
    id: "openai/description-length",
    level: "note",
    effect: "refused",
    statement: "OpenAI and Azure OpenAI were reported to refuse a description of more than 1,024 characters.",
    help: "This may no longer hold. To be safe, move details into parameter descriptions.",
    source: userReport("getsentry/sentry-mcp", 106, "2025-04"),
    checkTool: descriptionLength(1024),
  },
]);
