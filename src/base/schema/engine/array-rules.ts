import { type Json, listAt } from "../../json/value.js";
import { shapeOf } from "../model/vocabulary.js";
import { descend, errorsOf, type Fault, passes, type Rule, type Visit } from "./rule.js";

/** The keywords that look at items. */
export const ARRAY_RULES: Record<string, Rule> = {
  prefixItems: slotErrors,
  items: (items, visit) => {
    if (Array.isArray(items)) return slotErrors(items, visit);
    const hasPrefix = shapeOf("prefixItems", visit.engine.document.dialect);
    return restErrors(items, hasPrefix ? listAt(visit.schema.prefixItems).length : 0, visit);
  },
  additionalItems: (schema, visit) =>
    Array.isArray(visit.schema.items) ? restErrors(schema, visit.schema.items.length, visit) : undefined,
  contains: (schema, visit) => {
    if (!Array.isArray(visit.value)) return undefined;
    const count = visit.value.filter((item, index) => passes(schema, descend(visit, index, item))).length;
    const hasCounts = shapeOf("minContains", visit.engine.document.dialect);
    const { minContains = 1, maxContains = Infinity } = hasCounts ? visit.schema : {};
    const [short, over] = [Number(minContains) - count, count - Number(maxContains)];
    if (short === 1 && count === 0) return 'expected an item that matches "contains"';
    if (short <= 0 && over <= 0) return undefined;
    return `expected ${short > 0 ? `${short} more` : `${over} fewer`} of the items to match "contains"`;
  },
};

function slotErrors(slots: Json, visit: Visit): Fault[] {
  return listAt(slots).flatMap((slot, index) => {
    const item = listAt(visit.value)[index];
    return item === undefined ? [] : errorsOf(slot, descend(visit, index, item));
  });
}

function restErrors(schema: Json, from: number, visit: Visit): Fault[] | string {
  const items = listAt(visit.value);
  if (schema === false && items.length > from) return "the array has too many items";
  return items.flatMap((item, index) => (index < from ? [] : errorsOf(schema, descend(visit, index, item))));
}
