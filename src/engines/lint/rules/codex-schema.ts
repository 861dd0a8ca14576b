// How Codex transforms an input schema, step by step.
import { unescape as unescapeUri } from "node:querystring";
import { stringifyJson } from "../../../base/json/codec.js";
import {
  childrenOf,
  isObject,
  type Json,
  type JsonObject,
  mapChildren,
  objectAt,
  textAt,
  valueAt,
} from "../../../base/json/value.js";
import { fromPointer } from "../../../base/schema/model/pointer.js";
import { declaredTypes, type TypeName } from "../../../base/schema/model/types.js";
import { isTextList } from "../checks/tool-list.js";
import {
  COMBINATORS,
  DEFINITIONS,
  keywordsIn,
  mapSubschemas,
  type NodeRewrite,
  rewriteInput,
  without,
} from "../schema-tree.js";

export const MOST_BYTES = 5000;
const DEEPEST_STRUCTURE = 3;

const STRUCTURE = ["properties", "items", "additionalProperties", ...COMBINATORS];
export const FOLLOWED = [...STRUCTURE, ...DEFINITIONS];
export const KEPT = new Set([...FOLLOWED, "type", "description", "enum", "minItems", "required", "$ref"]);

const IMPLIED_TYPES: [TypeName, string[]][] = [
  ["object", ["properties", "required", "additionalProperties"]],
  ["array", ["items", "prefixItems"]],
  ["string", ["enum", "const", "format"]],
  ["number", ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]],
];

/** The types that Codex infers for a schema. Undefined if it infers none, and empties the schema. */
export function typesRead(schema: JsonObject): TypeName[] | undefined {
  const declared = declaredTypes(schema);
  if (declared.length > 0 || keywordsIn(schema, ["$ref", ...COMBINATORS]).length > 0) return declared;
  const [implied] = IMPLIED_TYPES.find(([, keywords]) => keywordsIn(schema, keywords).length > 0) ?? [];
  return implied && [implied];
}

const isSchema = (value: Json): boolean => isObject(value) || typeof value === "boolean";
const isSchemaList = (value: Json): boolean => Array.isArray(value) && value.every(isSchema);
const isText = (value: Json): boolean => typeof value === "string";

/** What Codex takes under each keyword that it keeps, besides null. */
const FORMS: [string[], string, (value: Json) => boolean][] = [
  [["items", "additionalProperties"], "one schema", isSchema],
  [
    ["properties", ...DEFINITIONS],
    "an object of schemas",
    (value) => isObject(value) && childrenOf(value).every(isSchema),
  ],
  [COMBINATORS, "a list of schemas", isSchemaList],
  [["required"], "a list of names", isTextList],
  [["enum"], "a list", Array.isArray],
  [["description", "$ref"], "text", isText],
  [["minItems"], "a count", (value) => Number.isInteger(value) && Number(value) >= 0],
];

export function unreadable(schema: JsonObject): string | false {
  for (const [keywords, form, fits] of FORMS) {
    const wrong = keywords.find((keyword) => (schema[keyword] ?? null) !== null && !fits(schema[keyword] ?? null));
    if (wrong) return `Its "${wrong}" is not ${form}.`;
  }
  return false;
}

const booleanAsString = (schema: Json): Json => (typeof schema === "boolean" ? { type: "string" } : schema);

function lowerNode(schema: JsonObject): JsonObject {
  const types = typesRead(schema);
  if (!types) return {};
  const lowered = without(schema, (keyword) => !KEPT.has(keyword));
  if (types.length === 1) lowered.type = types[0];
  if (schema.const !== undefined) lowered.enum = [schema.const];
  if (types.includes("object")) lowered.properties ??= {};
  if (types.includes("array")) lowered.items ??= { type: "string" };
  return mapChildren(lowered, (value, keyword) =>
    keyword !== "additionalProperties" && FOLLOWED.includes(String(keyword))
      ? mapSubschemas(String(keyword), value, booleanAsString)
      : value,
  ) as JsonObject;
}

/** The definition with its input schema in the subset that Codex knows. */
export function lower(definition: JsonObject): JsonObject {
  return withoutUnusedDefinitions(rewriteInput(definition, FOLLOWED, lowerNode));
}

function withoutUnusedDefinitions(definition: JsonObject): JsonObject {
  const root = objectAt(definition, "inputSchema") ?? {};
  const tables = keywordsIn(root, DEFINITIONS);
  if (tables.length === 0) return definition;
  // The set grows while it is walked, until each definition in it has been looked into.
  const used = new Set<Json | undefined>([without(root, (keyword) => tables.includes(keyword))]);
  const addTargets = (value: Json | undefined): void => {
    if (typeof value !== "object" || value === null) return;
    const ref = textAt(value, "$ref");
    if (ref?.startsWith("#")) used.add(valueAt(root, ...fromPointer(unescapeUri(ref.slice(1)), root).slice(0, 2)));
    Object.values(value).forEach(addTargets);
  };
  for (const schema of used) if (schema !== root) addTargets(schema);
  const pruned = tables.map((table) => {
    const kept = without(objectAt(root, table) ?? {}, (name) => !used.has(valueAt(root, table, name)));
    return [table, Object.keys(kept).length > 0 ? kept : undefined];
  });
  return { ...definition, inputSchema: { ...root, ...Object.fromEntries(pruned) } };
}

const emptyIf = (keywords: string[], schema: JsonObject): JsonObject =>
  keywordsIn(schema, keywords).length > 0 ? {} : schema;

/** What is removed, in this order, until the schema fits. */
const REDUCTIONS: [string, NodeRewrite][] = [
  ["descriptions", (schema) => without(schema, (keyword) => keyword === "description")],
  [
    "definitions",
    (schema) =>
      /^#\/(?:\$defs|definitions)\//.test(textAt(schema, "$ref") ?? "")
        ? {}
        : without(schema, (keyword) => DEFINITIONS.includes(keyword)),
  ],
  [
    "deep structure",
    (schema, depth) => (depth >= DEEPEST_STRUCTURE ? emptyIf([...STRUCTURE, "$ref"], schema) : schema),
  ],
  ["unions", (schema) => emptyIf(COMBINATORS, schema)],
];

export function bytesOf({ inputSchema }: JsonObject): number {
  return isObject(inputSchema) ? Buffer.byteLength(stringifyJson(inputSchema)) : 0;
}

/** Takes a definition that has been lowered. */
export function compact(lowered: JsonObject): { definition: JsonObject; lost: string[] } {
  let [definition, bytes] = [lowered, bytesOf(lowered)];
  const lost: string[] = [];
  for (const [what, rewrite] of REDUCTIONS) {
    if (bytes <= MOST_BYTES) break;
    definition = rewriteInput(definition, FOLLOWED, rewrite);
    if (bytesOf(definition) < bytes) lost.push(what);
    bytes = bytesOf(definition);
  }
  return { definition, lost };
}
