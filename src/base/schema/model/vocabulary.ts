import { type Json, valueAt } from "../../json/value.js";

export const DIALECTS = ["draft-04", "draft-06", "draft-07", "2019-09", "2020-12"] as const;
export type Dialect = (typeof DIALECTS)[number];
export const DEFAULT_DIALECT: Dialect = "2020-12";

/** What a meta-schema asks of a keyword's value. */
export type Shape =
  | "schema"
  | "schemaList"
  | "schemaMap"
  | "schemaOrList"
  | "patternMap"
  | "dependencyMap"
  | "names"
  | "namesMap"
  | "types"
  | "pattern"
  | "string"
  | "boolean"
  | "number"
  | "positive"
  | "count"
  | "array"
  | "object"
  | "any";

/** A shape, its keywords, and the first and last dialect in which they have it. */
const ROWS: [Shape, string, Dialect?, Dialect?][] = [
  ["schema", "additionalProperties not"],
  ["schema", "additionalItems", "draft-04", "2019-09"],
  ["schema", "contains propertyNames", "draft-06"],
  ["schema", "if then else", "draft-07"],
  ["schema", "unevaluatedItems unevaluatedProperties contentSchema", "2019-09"],
  ["schema", "items", "2020-12"],
  ["schemaOrList", "items", "draft-04", "2019-09"],
  ["schemaList", "allOf anyOf oneOf"],
  ["schemaList", "prefixItems", "2020-12"],
  ["schemaMap", "properties definitions"],
  ["schemaMap", "$defs dependentSchemas", "2019-09"],
  ["patternMap", "patternProperties"],
  ["dependencyMap", "dependencies"],
  ["names", "required"],
  ["namesMap", "dependentRequired", "2019-09"],
  ["types", "type"],
  ["pattern", "pattern"],
  ["string", "$schema $ref title description format"],
  ["string", "id", "draft-04", "draft-04"],
  ["string", "$id", "draft-06"],
  ["string", "$comment contentMediaType contentEncoding", "draft-07"],
  ["string", "$anchor", "2019-09"],
  ["string", "$recursiveRef", "2019-09", "2019-09"],
  ["string", "$dynamicRef $dynamicAnchor", "2020-12"],
  ["boolean", "uniqueItems"],
  ["boolean", "exclusiveMinimum exclusiveMaximum", "draft-04", "draft-04"],
  ["boolean", "readOnly writeOnly", "draft-07"],
  ["boolean", "deprecated", "2019-09"],
  ["boolean", "$recursiveAnchor", "2019-09", "2019-09"],
  ["number", "minimum maximum"],
  ["number", "exclusiveMinimum exclusiveMaximum", "draft-06"],
  ["positive", "multipleOf"],
  ["count", "minLength maxLength minItems maxItems minProperties maxProperties"],
  ["count", "minContains maxContains", "2019-09"],
  ["array", "enum"],
  ["array", "examples", "draft-06"],
  ["object", "$vocabulary", "2019-09"],
  ["any", "default"],
  ["any", "const", "draft-06"],
];

export const KEYWORDS: ReadonlySet<string> = new Set(ROWS.flatMap(([, keywords]) => keywords.split(" ")));

const SHAPES = new Map(DIALECTS.map((dialect) => [dialect, new Map<string, Shape>()]));
for (const [shape, keywords, first = "draft-04", last = "2020-12"] of ROWS) {
  for (const dialect of DIALECTS.slice(DIALECTS.indexOf(first), DIALECTS.indexOf(last) + 1)) {
    for (const keyword of keywords.split(" ")) SHAPES.get(dialect)?.set(keyword, shape);
  }
}

/** Undefined if the dialect has no such keyword. */
export function shapeOf(keyword: string, dialect: Dialect): Shape | undefined {
  return SHAPES.get(dialect)?.get(keyword);
}

/** Undefined if `$schema` names a dialect that is not supported. */
export function dialectOf(schema: Json): Dialect | undefined {
  const uri = valueAt(schema, "$schema");
  if (typeof uri !== "string") return DEFAULT_DIALECT;
  const name = /^https?:\/\/json-schema\.org\/(?:draft\/)?(?:([\w-]+)\/)?schema#?$/.exec(uri);
  // The address without a version stands for the latest one.
  return name ? DIALECTS.find((dialect) => dialect === (name[1] ?? DEFAULT_DIALECT)) : undefined;
}

/** Whether `$ref` replaces the schema that contains it, so that its sibling keywords are ignored. */
export function refHidesSiblings(dialect: Dialect): boolean {
  return dialect.startsWith("draft-");
}
