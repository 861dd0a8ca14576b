import { tryParseJson } from "../../../base/json/codec.js";
import { jsonEqual } from "../../../base/json/equal.js";
import { isNumber, type JsonObject, objectAt, textAt } from "../../../base/json/value.js";
import { requiredOf, resolveRef } from "../../../base/schema/model/resolve.js";
import { showChoices, showValue } from "../../../base/schema/model/violation.js";
import { wordsOf } from "../../../base/text/words.js";
import { invisibleText } from "../checks/invisible.js";
import { eachNode } from "../checks/schemas.js";
import { hitIf, type LintRule } from "../rule.js";
import { isParameter, type SchemaNode } from "../schema-tree.js";
import { duplicateFinder } from "../subjects.js";

// Only a label counts. In "Optional fields to return" or "required if…" the word is about something else.
const SAYS_OPTIONAL = /^optional[.:]|[([]optional[)\]]|\. optional\.?$/i;
const SAYS_REQUIRED = /^required[.:]|[([]required[)\]]|\. required\.?$/i;
// Only a bare number or boolean, since "default: 5 seconds" may well mean 5000.
const STATED_DEFAULT = /\bdefault(?:s to|:| is) (-?\d+(?:\.\d+)?|true|false)(?=\)|\.?$|\. )/i;

function contradiction(node: SchemaNode, root: JsonObject): string | false {
  const { schema, steps } = node;
  const description = textAt(schema, "description");
  if (description === undefined) return false;
  const stated = tryParseJson(STATED_DEFAULT.exec(description)?.[1]?.toLowerCase() ?? "null") ?? null;
  const actual = schema.default;
  if (stated !== null && (isNumber(actual) || typeof actual === "boolean") && !jsonEqual(stated, actual)) {
    return `The description gives the default as ${showValue(stated)}, and the schema as ${showValue(actual)}.`;
  }
  if (!isParameter(node)) return false;
  if (requiredOf(root).includes(String(steps.at(-1)))) {
    return SAYS_OPTIONAL.test(description) && "The description calls it optional, but it is required.";
  }
  const mayBeRequiredElsewhere = (root.allOf ?? root.anyOf ?? root.oneOf ?? root.$ref) !== undefined;
  return (
    !mayBeRequiredElsewhere &&
    SAYS_REQUIRED.test(description) &&
    "The description calls it required, but it is optional."
  );
}

function isDescribed(schema: JsonObject, root: JsonObject): boolean {
  const holders = [schema, resolveRef(schema, root), objectAt(schema, "items"), objectAt(schema, "anyOf", 0)];
  return holders.some((holder) => textAt(holder, "description")?.trim());
}

/** So that `maxDepth` is found in "the max depth", and `id` is not found in "valid". */
function phrase(text: string): string {
  return ` ${wordsOf(text).join(" ")} `;
}

const sameDescription = duplicateFinder(({ description }) => description.trim());

export const WORDING_RULES: LintRule[] = [
  {
    id: "description/missing",
    kind: "quality",
    level: "warning",
    statement: "A model chooses a tool by its description.",
    help: "Say what the tool does, when to use it and what it returns.",
    checkTool: ({ description }) => hitIf(description.trim() === "", ["description"], "The tool has no description."),
  },
  {
    id: "description/duplicate",
    kind: "quality",
    level: "warning",
    statement: "A model cannot tell apart tools that are described alike.",
    help: "Say when to use each.",
    checkTool(tool, server) {
      const twin = tool.description.trim() === "" ? undefined : sameDescription(tool, server);
      return twin ? [{ steps: ["description"], detail: `"${twin.name}" has the same description.` }] : [];
    },
  },
  {
    id: "description/contradicts-schema",
    kind: "quality",
    level: "warning",
    statement: "A parameter's description should agree with its schema.",
    help: "Correct whichever is out of date.",
    checkTool: ({ input }) => eachNode(input.nodes, (_, node) => contradiction(node, input.root)),
  },
  {
    id: "description/parameter-missing",
    kind: "quality",
    level: "note",
    statement: "A model has to guess at a parameter that nothing describes.",
    help: "Describe it in its schema, or in the tool's description.",
    checkTool({ input, description }) {
      const mentioned = phrase(description);
      const names = input.nodes
        .filter((node) => isParameter(node) && !isDescribed(node.schema, input.root))
        .map(({ steps }) => String(steps.at(-1)))
        .filter((name) => (/^[ -~]+$/.test(name) ? !mentioned.includes(phrase(name)) : !description.includes(name)));
      return names.length > 0
        ? [{ steps: ["inputSchema", "properties"], detail: `Not described: ${showChoices(names)}.` }]
        : [];
    },
  },
  {
    id: "description/invisible",
    kind: "quality",
    level: "warning",
    statement: "A model reads characters that a person who reviews the server cannot see.",
    help: "Remove them. In a server that is not yours, they may be hidden instructions.",
    checkTool: ({ definition }) => invisibleText(definition, []),
    checkServer: ({ instructions }) => invisibleText(instructions, ["instructions"]),
  },
];
