import { entriesOf, isObject, type Json, type JsonObject, type Steps } from "../../../base/json/value.js";
import { findFaults, keywordFaults } from "../../../base/schema/faults.js";
import { documentOf } from "../../../base/schema/model/document.js";
import { declaredTypes } from "../../../base/schema/model/types.js";
import { showValue } from "../../../base/schema/model/violation.js";
import { type Dialect, dialectOf, shapeOf } from "../../../base/schema/model/vocabulary.js";
import { capitalize, plural } from "../../../base/text/escape.js";
import { type Hit, hitIf, type ToolCheck } from "../rule.js";
import { keywordsIn, type SchemaNode, type SchemaTree } from "../schema-tree.js";
import type { Server, Tool } from "../subjects.js";

export const ADD_ITEMS = 'Add "items", if only {}. A tuple needs it beside "prefixItems".';
export const FLATTEN_ROOT = "Make the root one object with every property, and check the combinations in the tool.";

export function rootNotObject({ definition }: Tool, field = "inputSchema"): Hit[] {
  const schema = definition[field];
  if (!isObject(schema))
    return [{ steps: [field], detail: `The ${field} is ${schema === undefined ? "missing" : "no object"}.` }];
  if (schema.type === "object") return [];
  const type = schema.type === undefined ? "no type" : `the type ${showValue(schema.type)}`;
  return [{ steps: [field], detail: `The ${field} has ${type}.` }];
}

export const inputNotObject: ToolCheck = (tool) => rootNotObject(tool);

export function rootKeywords(keywords: readonly string[]): ToolCheck {
  return ({ input }) => {
    const found = keywordsIn(input.root, keywords);
    return found.length > 0 ? [{ steps: ["inputSchema"], detail: `The root has ${found.join(" and ")}.` }] : [];
  };
}

/** A hit for each node for which `describe` returns a message. */
export function eachNode(
  nodes: SchemaNode[],
  describe: (schema: JsonObject, node: SchemaNode) => string | false,
): Hit[] {
  return nodes.flatMap((node) => {
    const detail = describe(node.schema, node);
    return detail ? [{ steps: node.steps, detail }] : [];
  });
}

/** "It has a, b.", or false if there is nothing to list. */
export function listSentence(things: (string | false)[]): string | false {
  const present = things.filter(Boolean);
  return present.length > 0 && `It has ${present.join(", ")}.`;
}

/** One hit for all the keywords that a host drops, since most tools have some. */
export function lostKeywords(nodes: SchemaNode[], isLost: (keyword: string) => boolean): Hit[] {
  const lost = new Set<string>();
  for (const { schema } of nodes) {
    for (const [keyword, value] of entriesOf(schema))
      if (isLost(keyword) && tellsModel(keyword, value)) lost.add(keyword);
  }
  return hitIf(lost.size > 0, ["inputSchema"], `It loses ${[...lost].sort().join(", ")}.`);
}

/** Generators add these to any integer, optional value or map. */
export function tellsModel(keyword: string, value: Json): boolean {
  if (typeof value === "number") return Math.abs(value) !== Number.MAX_SAFE_INTEGER;
  if (keyword === "propertyNames") return showValue(value) !== '{"type":"string"}';
  return keyword !== "default" || value !== null;
}

export function toolCount(most: number): (server: Server) => Hit[] {
  return ({ tools }) => hitIf(tools.length > most, ["tools"], `The server has ${plural(tools.length, "tool")}.`);
}

export function descriptionLength(longest: number): ToolCheck {
  return ({ description }) =>
    hitIf(description.length > longest, ["description"], `The description has ${description.length} characters.`);
}

const PATTERN_FAULT = / is not a regular expression \(/;

/** Validates a schema against a dialect's meta-schema, by default its own. Patterns are not checked. */
export function metaSchemaFaults(tree: SchemaTree, dialect = dialectOf(tree.root)): Hit[] {
  return faultsIn(tree, dialect).filter(({ detail }) => !PATTERN_FAULT.test(detail));
}

export function patternFaults(tree: SchemaTree): Hit[] {
  return faultsIn(tree, dialectOf(tree.root)).filter(({ detail }) => PATTERN_FAULT.test(detail));
}

function faultsIn({ root, nodes: [top] }: SchemaTree, dialect: Dialect | undefined): Hit[] {
  if (!top || !dialect) return [];
  const { places, dialect: own } = documentOf(root);
  // A schema that is sound in its own dialect can fail another only where the two differ.
  const isSound = findFaults(root).length === 0;
  if (isSound && dialect === own) return [];
  const hits: Hit[] = [];
  for (const [schema, place] of places) {
    for (const keyword of Object.keys(schema)) {
      if (isSound && shapeOf(keyword, dialect) === shapeOf(keyword, own)) continue;
      for (const { steps, message } of keywordFaults(keyword, schema[keyword] ?? null, dialect)) {
        hits.push(sentenceAt([...top.steps, ...place.steps, keyword, ...steps], message));
      }
    }
  }
  return hits;
}

/** The references of both schemas that lead nowhere, either within the schema or out of it. */
export function unresolvedRefs({ input, output }: Tool, reach: "local" | "external"): Hit[] {
  return [input, output].flatMap(({ root, nodes }) =>
    nodes
      .filter(({ schema: { $ref } }) => typeof $ref === "string" && $ref.startsWith("#") === (reach === "local"))
      .flatMap(({ schema, steps }): Hit[] => {
        const document = documentOf(root);
        // What stands under a keyword of another dialect is not a schema, unless something refers to it.
        const resolution = document.places.has(schema) ? document.resolve(schema, "$ref") : undefined;
        return resolution && "fault" in resolution ? [sentenceAt([...steps, "$ref"], resolution.fault)] : [];
      }),
  );
}

function sentenceAt(steps: Steps, clause: string): Hit {
  return { steps, detail: `${capitalize(clause)}${clause.endsWith("?") ? "" : "."}` };
}

export function isOpenObject(schema: JsonObject): boolean {
  return declaredTypes(schema).includes("object") && schema.additionalProperties !== false;
}

export function typeLists(nodes: SchemaNode[]): Hit[] {
  return eachNode(nodes, ({ type }) => Array.isArray(type) && `The type is ${showValue(type)}.`);
}
