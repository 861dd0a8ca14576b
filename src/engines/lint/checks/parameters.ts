import {
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  objectAt,
  valueAt,
} from "../../../base/json/value.js";
import { requiredOf, resolveRef } from "../../../base/schema/model/resolve.js";
import { declaredTypes } from "../../../base/schema/model/types.js";
import { showValue } from "../../../base/schema/model/violation.js";
import type { Hit } from "../rule.js";
import { COMBINATORS, isProperty, keywordsIn } from "../schema-tree.js";
import type { Server, Tool } from "../subjects.js";
import { eachNode } from "./schemas.js";

const MAY_ADMIT_KEYS = [...COMBINATORS, "$ref", "if", "patternProperties", "const", "enum"];

function isClosedAndEmpty(schema: JsonObject): boolean {
  return (
    declaredTypes(schema)
      .filter((type) => type !== "null")
      .join() === "object" &&
    (schema.additionalProperties ?? schema.unevaluatedProperties) === false &&
    entriesOf(objectAt(schema, "properties") ?? {}).length === 0 &&
    keywordsIn(schema, MAY_ADMIT_KEYS).length === 0
  );
}

/** One branch of a wider union may well be empty, so only a union with null counts. */
function isAlwaysEmpty(schema: JsonObject, root: JsonObject): boolean {
  const branches = listAt(schema.anyOf ?? schema.oneOf).filter((branch) => valueAt(branch, "type") !== "null");
  const only: Json | undefined = branches.length === 1 ? branches[0] : schema;
  const target = isObject(only) && (resolveRef(only, root) ?? only);
  return isObject(target) && isClosedAndEmpty(target);
}

export function emptyObjects({ input: { root, nodes } }: Tool): Hit[] {
  return eachNode(
    nodes.filter((node) => isProperty(node) || node.keywords.at(-1) === "items"),
    (schema) => isAlwaysEmpty(schema, root) && "It has no properties, and allows no others.",
  );
}

export function requiredDefaults({ input }: Tool, { beforeCutting }: Server): Hit[] {
  return input.nodes.flatMap(({ schema, steps }) =>
    requiredOf(schema).flatMap((name): Hit[] => {
      const property = objectAt(schema, "properties", name);
      // A union's tag often has both, and only one value.
      const isFixed = property?.const !== undefined || listAt(property?.enum).length === 1;
      if (property?.default === undefined || isFixed) return [];
      const detail = `It is required, yet has the default ${showValue(beforeCutting(property.default))}.`;
      return [{ steps: [...steps, "properties", name], detail }];
    }),
  );
}
