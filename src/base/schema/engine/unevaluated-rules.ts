import { isObject, type Json, type JsonObject, listAt, valueAt } from "../../json/value.js";
import { declares, membersOf, propertyErrors } from "./object-rules.js";
import { descend, errorsOf, passes, type Rule, type Visit } from "./rule.js";

/** A failed alternative does not mark a property or an item as evaluated. */
export const UNEVALUATED_RULES: Record<string, Rule> = {
  unevaluatedProperties: (schema, visit) => {
    if (!isObject(visit.value)) return undefined;
    const inner = appliedWithin(visit.schema, visit);
    if (inner.some((other) => other.unevaluatedProperties !== undefined)) return undefined;
    const isEvaluated = (key: string): boolean =>
      [visit.schema, ...inner].some((other) => other.additionalProperties !== undefined || declares(other, key));
    return membersOf(visit).flatMap(([key, value]) =>
      isEvaluated(key) ? [] : propertyErrors(schema, visit, key, value),
    );
  },
  unevaluatedItems: (schema, visit) => {
    if (!Array.isArray(visit.value)) return undefined;
    const inner = appliedWithin(visit.schema, visit);
    if (inner.some((other) => other.unevaluatedItems !== undefined)) return undefined;
    return visit.value.flatMap((value, index) => {
      const item = descend(visit, index, value);
      return [visit.schema, ...inner].some((other) => coversItem(other, index, item)) ? [] : errorsOf(schema, item);
    });
  },
};

/** The subschemas, at any depth, that apply to the same value as `schema` does. */
function appliedWithin(schema: JsonObject, visit: Visit): JsonObject[] {
  const branches = [...listAt(schema, "anyOf"), ...listAt(schema, "oneOf")];
  const applied: (Json | undefined)[] = [
    ...visit.engine.document.targetsOf(schema),
    ...listAt(schema, "allOf"),
    ...branches.filter((branch) => passes(branch, visit)),
    ...membersOf(visit).map(([key]) => valueAt(schema, "dependentSchemas", key)),
  ];
  if (schema.if !== undefined) applied.push(...(passes(schema.if, visit) ? [schema.if, schema.then] : [schema.else]));
  return applied.filter(isObject).flatMap((subschema) => [subschema, ...appliedWithin(subschema, visit)]);
}

function coversItem(
  { items, prefixItems, additionalItems, contains }: JsonObject,
  index: number,
  item: Visit,
): boolean {
  if (Array.isArray(items)) return index < items.length || additionalItems !== undefined;
  return (
    items !== undefined || index < listAt(prefixItems).length || (contains !== undefined && passes(contains, item))
  );
}
