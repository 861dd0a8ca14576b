import { isObject, objectAt, valueAt } from "../../../base/json/value.js";
import { requiredOf } from "../../../base/schema/model/resolve.js";
import { showChoices, showValue } from "../../../base/schema/model/violation.js";
import { dialectOf } from "../../../base/schema/model/vocabulary.js";
import { closest } from "../../../base/text/suggest.js";
import { invalidDefaults } from "../checks/defaults.js";
import { emptyObjects, requiredDefaults } from "../checks/parameters.js";
import { eachNode, patternFaults, rootNotObject, unresolvedRefs } from "../checks/schemas.js";
import type { LintRule } from "../rule.js";
import { COMBINATORS, isParameter, keywordsIn, type SchemaNode } from "../schema-tree.js";
import { SOURCES, userReport } from "../sources.js";

// Keywords whose schemas describe the same object as the schema that holds them.
const IN_PLACE = [...COMBINATORS, "not", "if", "then", "else", "dependentSchemas", "dependencies"];

function unknownRequired({ schema, keywords }: SchemaNode): string | false {
  if (schema.required === undefined || IN_PLACE.includes(keywords.at(-1) ?? "")) return false;
  const mayDeclareElsewhere =
    keywordsIn(schema, [...IN_PLACE, "$ref", "patternProperties"]).length > 0 || isObject(schema.additionalProperties);
  // A definition with no type of its own is a fragment, meant to be combined with others.
  if (mayDeclareElsewhere || (schema.type === undefined && schema.properties === undefined)) return false;
  const unknown = requiredOf(schema).filter((name) => valueAt(schema, "properties", name) === undefined);
  const [first] = unknown;
  if (first === undefined) return false;
  const meant = closest(first, Object.keys(objectAt(schema, "properties") ?? {}));
  return `It requires ${showChoices(unknown)}.${meant ? ` Did you mean ${showValue(meant)}?` : ""}`;
}

export const SCHEMA_RULES: LintRule[] = [
  {
    id: "schema/dangling-ref",
    kind: "invalid",
    level: "error",
    statement: "A $ref must lead to a schema.",
    help: "Copy the definition into this schema's $defs. Each input and output schema stands alone.",
    source: SOURCES.jsonSchema,
    checkTool: (tool) => unresolvedRefs(tool, "local"),
  },
  {
    id: "schema/external-ref",
    kind: "unportable",
    level: "warning",
    statement: "A client cannot be expected to fetch a $ref.",
    help: "Copy the definition into this schema's $defs.",
    checkTool: (tool) => unresolvedRefs(tool, "external"),
  },
  {
    id: "schema/unknown-dialect",
    kind: "unportable",
    level: "warning",
    statement: "A schema in an unknown dialect cannot be checked, here or by most clients.",
    help: "Write it in JSON Schema 2020-12, and leave $schema out.",
    checkTool: ({ input, output }) =>
      eachNode(
        [input, output].flatMap(({ nodes }) => nodes.slice(0, 1)),
        (schema) => !dialectOf(schema) && `It declares ${showValue(schema.$schema ?? null)}.`,
      ),
  },
  {
    id: "schema/pattern",
    kind: "unportable",
    level: "warning",
    statement: "A pattern should be an ECMAScript regular expression, or clients in JavaScript cannot compile it.",
    help: "Avoid the syntax of other languages, such as (?P<name>…) and (?i).",
    source: SOURCES.jsonSchema,
    checkTool: ({ input, output }) => [input, output].flatMap(patternFaults),
  },
  {
    id: "schema/output-sdk-1",
    kind: "unportable",
    level: "warning",
    statement:
      "Clients on version 1 of the TypeScript SDK are reported to refuse the whole tool list if an output schema is not of type object, or has a property that is just true or false.",
    help: "Wrap the result in an object, and write {} for a property that may be anything.",
    source: userReport("opentokenz/mcpx", 28),
    checkTool: (tool) => [
      ...(tool.definition.outputSchema === undefined ? [] : rootNotObject(tool, "outputSchema")),
      ...tool.output.booleans
        .filter(isParameter)
        .map(({ schema, steps }) => ({ steps, detail: `The schema is ${schema}.` })),
    ],
  },
  {
    id: "schema/required-unknown",
    kind: "quality",
    level: "warning",
    statement: "A required name should be among the properties, or a model cannot know what to pass.",
    help: "Declare the property, or take it out of required.",
    checkTool: ({ input, output }) => eachNode([...input.nodes, ...output.nodes], (_, node) => unknownRequired(node)),
  },
  {
    id: "schema/default-invalid",
    kind: "quality",
    level: "warning",
    statement: "A default should satisfy its own schema, since models and forms send it as it is.",
    help: "Change the default or widen the schema. For a default of null, allow null or leave the default out.",
    checkTool: invalidDefaults,
  },
  {
    id: "schema/always-empty",
    kind: "quality",
    level: "warning",
    statement: "A parameter that can only be {} carries nothing, and a model that keeps to the schema leaves it empty.",
    help: 'Declare its properties. For a map, give "additionalProperties" the schema of the values.',
    checkTool: emptyObjects,
  },
  {
    id: "schema/required-default",
    kind: "quality",
    level: "note",
    statement: "The default of a required parameter never applies, so a model has to choose a value.",
    help: 'Take it out of required. With zod 4, convert the schema with io: "input".',
    checkTool: requiredDefaults,
  },
];
