import { isObject, type Json, type JsonObject, listAt, objectAt, textAt } from "../../../base/json/value.js";
import { requiredOf, resolveRef } from "../../../base/schema/model/resolve.js";
import { eachNode, isOpenObject, listSentence } from "../checks/schemas.js";
import { hitIf, rulesOf } from "../rule.js";
import { DEFINITIONS, isProperty, keywordsIn, type SchemaTree, treeOf } from "../schema-tree.js";
import { SOURCES } from "../sources.js";

const BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength"];
const MOST_OPTIONAL = 24;
const MOST_UNIONS = 16;

/** Whether following references from the root never ends. */
function isRecursive({ root }: SchemaTree): boolean {
  const targetsOf = (schema: JsonObject): JsonObject[] =>
    treeOf({ inputSchema: schema }, "inputSchema")
      .nodes.filter(({ keywords }) => !keywords.some((keyword) => DEFINITIONS.includes(keyword)))
      .map((node) => resolveRef(node.schema, root))
      .filter(isObject);
  // Depth first with a stack of its own, since a chain of references can be longer than the call stack.
  const [open, done] = [new Set([root]), new Set<JsonObject>()];
  const stack = [{ schema: root, targets: targetsOf(root) }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const next = top.targets.pop();
    if (!next) {
      open.delete(top.schema);
      done.add(top.schema);
      stack.pop();
    } else if (open.has(next)) {
      return true;
    } else if (!done.has(next)) {
      open.add(next);
      stack.push({ schema: next, targets: targetsOf(next) });
    }
  }
  return false;
}

function usesAdvancedSyntax(pattern: string): boolean {
  // Escapes and classes are taken whole, so that `\\b` and `[(?=]` are not mistaken.
  const tokens = pattern.match(/\\.|\[(?:\\.|[^\]\\]){0,200}\]|\(\?<?[=!]/g) ?? [];
  return tokens.some((token) => /^(?:\\[bBk1-9]|\(\?)/.test(token));
}

const isComplex = (value: Json): boolean => isObject(value) || Array.isArray(value);

export const CLAUDE_STRICT_RULES = rulesOf("claude-strict", [
  {
    id: "claude-strict/structure",
    level: "error",
    effect: "refused",
    statement:
      "Strict tool use takes only closed objects, and no recursion, external $ref, oneOf, not, enum of objects or arrays, or anyOf beside type or properties.",
    help: 'Set "additionalProperties": false on each object, and write a union as a bare anyOf.',
    source: SOURCES.anthropicStrict,
    checkTool: ({ input }) => [
      ...hitIf(isRecursive(input), ["inputSchema"], "The schema is recursive."),
      ...eachNode(input.nodes, (schema) =>
        listSentence([
          isOpenObject(schema) && 'no "additionalProperties": false',
          ...keywordsIn(schema, ["oneOf", "not"]),
          textAt(schema, "$ref")?.startsWith("#") === false && "an external $ref",
          listAt(schema, "enum").some(isComplex) && "an object or array in enum",
          schema.anyOf !== undefined &&
            (schema.type ?? schema.properties) !== undefined &&
            "anyOf beside type or properties",
        ]),
      ),
    ],
  },
  {
    id: "claude-strict/constraints",
    level: "error",
    effect: "refused",
    statement:
      "Strict tool use takes no numeric bounds, multipleOf or string lengths, no minItems above 1, and no lookaround, backreference or word boundary in a pattern.",
    help: "State the limit in the description, and check it in the tool.",
    source: SOURCES.anthropicStrict,
    checkTool: ({ input }) =>
      eachNode(input.nodes, (schema) =>
        listSentence([
          ...keywordsIn(schema, BOUNDS),
          typeof schema.minItems === "number" && schema.minItems > 1 && "minItems above 1",
          usesAdvancedSyntax(textAt(schema, "pattern") ?? "") && "such a pattern",
        ]),
      ),
  },
  {
    id: "claude-strict/size",
    level: "warning",
    effect: "refused",
    statement: `All strict tools of a request together may have ${MOST_OPTIONAL} optional parameters, and ${MOST_UNIONS} that are unions.`,
    help: "Require more parameters, or make only some of the tools strict.",
    source: SOURCES.anthropicStrictSize,
    checkServer({ tools }) {
      const nodes = tools.flatMap(({ input }) => input.nodes);
      const optional = nodes.flatMap(({ schema }) => {
        const required = new Set(requiredOf(schema));
        return Object.keys(objectAt(schema, "properties") ?? {}).filter((name) => !required.has(name));
      });
      const unions = nodes.filter((node) => isProperty(node) && (node.schema.anyOf || Array.isArray(node.schema.type)));
      return [
        ...hitIf(optional.length > MOST_OPTIONAL, ["tools"], `The tools have ${optional.length} optional parameters.`),
        ...hitIf(unions.length > MOST_UNIONS, ["tools"], `The tools have ${unions.length} parameters that are unions.`),
      ];
    },
  },
]);
