import { jsonEqual } from "../../base/json/equal.js";
import type { Json, JsonObject } from "../../base/json/value.js";
import { showValue } from "../../base/schema/model/violation.js";
import { type Change, sentence } from "./change.js";
import type { SubschemaPair } from "./outline.js";
import { INPUT, type Side } from "./sides.js";
import { wordingChanges } from "./wording.js";

/** Changes to a subschema's annotations, which constrain nothing. */
export function annotationChanges(
  { before, after }: SubschemaPair,
  side: Side,
  name: () => string,
  pointer: string,
): Change[] {
  if (before.length === 0 || after.length === 0) return [];
  const changes: Change[] = [];
  const [oldText, newText] = [descriptionOf(before), descriptionOf(after)];
  if (oldText !== newText) {
    changes.push(...wordingChanges(oldText, newText, `the description of ${name()}`, `${pointer}/description`));
  }
  const [oldDefault, newDefault] = [defaultOf(before), defaultOf(after)];
  if (!jsonEqual(oldDefault, newDefault)) {
    const [from, to] = [oldDefault, newDefault].map((value) => (value === undefined ? "none" : showValue(value)));
    changes.push({
      rule: side === INPUT && oldDefault !== undefined ? "default-changed" : "detail-changed",
      message: sentence(`the default of ${name()} changed from ${from} to ${to}`),
      pointer: `${pointer}/default`,
    });
  }
  const isDeprecated = ({ deprecated }: JsonObject): boolean => deprecated === true;
  if (after.some(isDeprecated) && !before.some(isDeprecated)) {
    changes.push({ rule: "detail-changed", message: sentence(`${name()} is now deprecated`), pointer });
  }
  return changes;
}

function descriptionOf(schemas: JsonObject[]): string {
  return [...new Set(schemas.map(({ description }) => description).filter(Boolean))].sort().join(" ");
}

/** pydantic writes a default of null on whatever is optional. */
function defaultOf(schemas: JsonObject[]): Json | undefined {
  return schemas.find((schema) => schema.default !== undefined)?.default ?? undefined;
}
