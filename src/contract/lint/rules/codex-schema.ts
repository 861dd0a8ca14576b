// What Codex makes of an input schema, step by step.
import { unescape as unescapeUri } from "node:querystring";
import { stringifyJson } from "../../../json/codec.js";
import { isObject, type Json, type JsonObject, mapChildren, objectAt, textAt } from "../../../json/value.js";
import { declaredTypes, type TypeName } from "../../../schema/types.js";
import {
  COMBINATORS,
  DEFINITIONS,
  keywordsIn,
  mapSubschemas,
  type NodeRewrite,
  rewriteInput,
  treeOf,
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

/** The types that Codex takes a schema to have. Undefined if it makes nothing of the schema, and empties it. */
export function typesRead(schema: JsonObject): TypeName[] | undefined {
  const declared = declaredTypes(schema);
  if (declared.length > 0 || keywordsIn(schema, ["$ref", ...COMBINATORS]).length > 0) return declared;
  const [implied] = IMPLIED_TYPES.find(([, keywords]) => keywordsIn(schema, keywords).length > 0) ?? [];
  return implied && [implied];
}

const booleanAsString = (schema: Json): Json => (typeof schema === "boolean" ? { type: "string" } : schema);

function lowerNode(schema: JsonObject): JsonObject {
  const types = typesRead(schema);
  if (!types) return {};
  const lowered = { ...without(schema, (keyword) => !KEPT.has(keyword)) };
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
  const ownerOf = ([, table, name]: readonly unknown[]): string =>
    tables.includes(String(table)) ? `${table}/${name}` : "";
  const targets = new Map<string, string[]>();
  for (const { schema, steps } of treeOf(definition, "inputSchema").nodes) {
    const ref = textAt(schema, "$ref");
    if (ref === undefined) continue;
    const owned = targets.get(ownerOf(steps)) ?? [];
    owned.push(
      ownerOf(
        unescapeUri(ref)
          .split("/")
          .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~")),
      ),
    );
    targets.set(ownerOf(steps), owned);
  }
  const used = new Set([""]);
  for (const owner of used) for (const target of targets.get(owner) ?? []) used.add(target);
  const pruned = tables.map((table) => {
    const kept = without(objectAt(root, table) ?? {}, (name) => !used.has(`${table}/${name}`));
    return [table, Object.keys(kept).length > 0 ? kept : undefined];
  });
  return { ...definition, inputSchema: { ...root, ...Object.fromEntries(pruned) } };
}

const emptyIf = (keywords: string[], schema: JsonObject): JsonObject =>
  keywordsIn(schema, keywords).length > 0 ? {} : schema;

/** What is given up, in this order, until the schema fits. */
const SACRIFICES: [string, NodeRewrite][] = [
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
  for (const [what, rewrite] of SACRIFICES) {
    if (bytes <= MOST_BYTES) break;
    definition = rewriteInput(definition, FOLLOWED, rewrite);
    if (bytesOf(definition) < bytes) lost.push(what);
    bytes = bytesOf(definition);
  }
  return { definition, lost };
}
