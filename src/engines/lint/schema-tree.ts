// Hosts walk a schema without regard to its dialect, and never follow a reference. So does this.
import { isObject, type Json, type JsonObject, mapChildren, type Steps, setOwn } from "../../base/json/value.js";
import { subschemasIn } from "../../base/schema/model/document.js";
import { KEYWORDS, type Shape, shapeOf } from "../../base/schema/model/vocabulary.js";

const SHAPES = new Map<string, Shape | undefined>(
  [...KEYWORDS].map((keyword) => [keyword, shapeOf(keyword, "2019-09") ?? shapeOf(keyword, "2020-12")]),
);

export const COMBINATORS = ["anyOf", "oneOf", "allOf"];
export const DEFINITIONS = ["$defs", "definitions"];

export interface SchemaNode<Schema = JsonObject> {
  schema: Schema;
  /** From the root of the tool's definition. */
  steps: Steps;
  /** The keywords among those steps, so that a property named `items` is not taken for one. */
  keywords: readonly string[];
}

/** One of a tool's schemas, flattened. */
export interface SchemaTree {
  /** Empty if the tool has no such schema, or it is not an object. */
  root: JsonObject;
  nodes: SchemaNode[];
  /** The subschemas that are just `true` or `false`. */
  booleans: SchemaNode<boolean>[];
}

export function treeOf(definition: JsonObject, field: "inputSchema" | "outputSchema"): SchemaTree {
  const root = definition[field];
  const tree: SchemaTree = { root: isObject(root) ? root : {}, nodes: [], booleans: [] };
  function visit(schema: Json | undefined, steps: Steps, keywords: string[]): void {
    if (typeof schema === "boolean") tree.booleans.push({ schema, steps, keywords });
    if (!isObject(schema)) return;
    tree.nodes.push({ schema, steps, keywords });
    for (const keyword of Object.keys(schema)) {
      const value = schema[keyword];
      if (typeof value !== "object" && typeof value !== "boolean") continue;
      for (const [inner, child] of subschemasIn(value, SHAPES.get(keyword))) {
        visit(child, [...steps, keyword, ...inner], [...keywords, keyword]);
      }
    }
  }
  visit(root, [field], []);
  return tree;
}

/** The nodes that a host finds if it descends only through these keywords. */
export function reachedBy<Node extends SchemaNode<unknown>>(nodes: Node[], followed: readonly string[]): Node[] {
  return nodes.filter(({ keywords }) => keywords.every((keyword) => followed.includes(keyword)));
}

export function isProperty({ keywords }: SchemaNode<unknown>): boolean {
  return keywords.at(-1) === "properties";
}

/** Whether it describes one of the tool's own arguments, and not a part of one. */
export function isParameter(node: SchemaNode<unknown>): boolean {
  return node.keywords.length === 1 && isProperty(node);
}

export type NodeRewrite = (schema: JsonObject, depth: number) => JsonObject;

/** The definition with each of those nodes of its input schema rewritten, the outer ones first. */
export function rewriteInput(definition: JsonObject, followed: readonly string[], rewrite: NodeRewrite): JsonObject {
  function visit(schema: Json, depth: number): Json {
    if (!isObject(schema)) return schema;
    return mapChildren(rewrite(schema, depth), (value, keyword) =>
      followed.includes(String(keyword))
        ? mapSubschemas(String(keyword), value, (child) => visit(child, depth + 1))
        : value,
    );
  }
  return { ...definition, inputSchema: visit(definition.inputSchema ?? {}, 0) };
}

/** The value of a keyword with each schema in it replaced. */
export function mapSubschemas(keyword: string, value: Json, replace: (schema: Json) => Json): Json {
  const holdsSeveral = Array.isArray(value) || SHAPES.get(keyword)?.endsWith("Map");
  return holdsSeveral ? mapChildren(value, replace) : replace(value);
}

export function without(schema: JsonObject, isDropped: (keyword: string) => boolean): JsonObject {
  const kept: JsonObject = {};
  for (const keyword of Object.keys(schema)) if (!isDropped(keyword)) setOwn(kept, keyword, schema[keyword]);
  return kept;
}

export function keywordsIn(schema: JsonObject, keywords: readonly string[]): string[] {
  return keywords.filter((keyword) => schema[keyword] !== undefined);
}
