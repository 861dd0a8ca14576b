import {
  compileSchema,
  type Draft,
  draft04,
  draft06,
  draft07,
  draft2019,
  draft2020,
  type JsonError,
  type JsonSchema,
  type Keyword,
  type SchemaNode,
} from "json-schema-library";
import type { Json, JsonObject } from "../../json/value.js";
import { REF_KEYWORDS, type SchemaDocument } from "../document.js";
import { fromPointer } from "../pointer.js";
import type { Violation } from "../violation.js";
import { type Dialect, refHidesSiblings, shapeOf } from "../vocabulary.js";
import { OBJECT_RULES } from "./object-rules.js";
import { errorsOf, type Rule, toKeyword } from "./rule.js";
import { UNEVALUATED_RULES } from "./unevaluated-rules.js";
import { UNION_RULES } from "./union-rules.js";
import { VALUE_RULES } from "./value-rules.js";

const DRAFTS: Record<Dialect, Draft> = {
  "draft-04": draft04,
  "draft-06": draft06,
  "draft-07": draft07,
  "2019-09": draft2019,
  "2020-12": draft2020,
};

// The library's keywords that are used as they are. Each rules file says why it replaces others. `format` is left out
// by design, and `deprecated` because the library counts its warning as a failure inside `not` and `if`.
const LIBRARY_KEYWORDS = ["allOf", "not", "if", "items", "prefixItems", "additionalItems", "contains"];

const NO_MATCHING_ITEM = 'expected an item that matches "contains"';
const MESSAGES = {
  "invalid-data-error": (data: JsonError["data"]): JsonError => {
    const message = data.schema.items === false ? "the array has too many items" : "the schema allows no value here";
    return { type: "error", code: "invalid", message, data };
  },
  "additional-items-error": "the array allows no item at this position",
  "not-error": 'the value matches the schema that "not" forbids',
  "contains-any-error": NO_MATCHING_ITEM,
  "contains-array-error": NO_MATCHING_ITEM,
  "contains-min-error": 'expected {{delta}} more of the items to match "contains"',
  "contains-max-error": 'expected {{delta}} fewer of the items to match "contains"',
};

/** An unbounded validator for a schema that has no faults. */
export function compileDocument(document: SchemaDocument): (schema: Json, value: Json) => Violation[] {
  const { dialect } = document;
  const nodes = new Map<Json, SchemaNode>();
  const nodeOf = (schema: Json): SchemaNode => {
    const node = nodes.get(schema) ?? origin.compileSchema(schema as JsonSchema, "#", "#");
    nodes.set(schema, node);
    return node;
  };
  const targetsOf = (schema: JsonObject): Json[] => document.targetsOf(schema);
  const rules = { ...VALUE_RULES, ...OBJECT_RULES, ...referenceRules(document), ...UNION_RULES, ...UNEVALUATED_RULES };
  const keywords = [
    ...Object.entries(rules).map(([name, rule]) => toKeyword(name, rule, { nodeOf, targetsOf })),
    ...DRAFTS[dialect].keywords.filter(({ keyword }) => LIBRARY_KEYWORDS.includes(keyword)),
  ]
    .filter(({ keyword }) => shapeOf(keyword, dialect))
    .map((keyword) => (keyword.keyword === "if" ? mendIf(keyword, dialect) : keyword));
  const errors = { ...DRAFTS[dialect].errors, ...MESSAGES };
  const origin = compileSchema({}, { drafts: [{ ...DRAFTS[dialect], keywords, errors, formats: {} }] });

  return (schema, value) =>
    nodeOf(schema)
      .validate(value, "")
      .errors.map(({ data, message }) => ({ steps: fromPointer(data.pointer, value), message }));
}

/** The library would compile a reference's target anew for every value that meets it. */
function referenceRules(document: SchemaDocument): Record<string, Rule> {
  const rules = REF_KEYWORDS.map((keyword): [string, Rule] => [
    keyword,
    (_, visit) => {
      const resolution = document.resolve(visit.schema, keyword);
      return resolution && ("target" in resolution ? errorsOf(resolution.target, visit) : resolution.fault);
    },
  ]);
  return Object.fromEntries(rules);
}

/** The library applies `if` even where `$ref` hides it, and copies its whole trail of visits for each item of a list. */
function mendIf(keyword: Keyword, dialect: Dialect): Keyword {
  return {
    ...keyword,
    addValidate: ({ schema }) => schema.if !== undefined && !(refHidesSiblings(dialect) && schema.$ref),
    validate: (visit) => keyword.validate?.({ ...visit, path: [] }),
  };
}
