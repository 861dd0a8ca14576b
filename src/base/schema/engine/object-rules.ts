import { entriesOf, isObject, type Json, type JsonObject, listAt, objectAt, valueAt } from "../../json/value.js";
import { closest } from "../../text/suggest.js";
import { patternSchemasFor } from "../model/pattern.js";
import { showValue } from "../model/violation.js";
import { complaint, descend, errorsOf, type Fault, type Rule, type Visit } from "./rule.js";

/** The keywords that look at keys. */
export const OBJECT_RULES: Record<string, Rule> = {
  required: (names, visit) =>
    missing(names, visit).map((name) => complaint(visit, `the required property ${showValue(name)} is missing`)),
  properties: (schemas, visit) => memberErrors(visit, (key) => valueAt(schemas, key)),
  patternProperties: (_, visit) =>
    membersOf(visit).flatMap(([key, value]) =>
      patternSchemasFor(visit.schema, key).flatMap((schema) => propertyErrors(schema, visit, key, value)),
    ),
  additionalProperties: (schema, visit) =>
    memberErrors(visit, (key) => (declares(visit.schema, key) ? undefined : schema)),
  propertyNames: (schema, visit) =>
    membersOf(visit).flatMap(([key]) =>
      errorsOf(schema, descend(visit, key, key)).map((error) => ({
        ...error,
        keyword: "propertyNames",
        message: `the property name is not allowed: ${error.message}`,
      })),
    ),
  dependencies: dependencyErrors,
  dependentRequired: dependencyErrors,
  dependentSchemas: dependencyErrors,
};

export function membersOf({ value }: Visit): [string, Json][] {
  return isObject(value) ? entriesOf(value) : [];
}

function memberErrors(visit: Visit, schemaFor: (key: string) => Json | undefined): Fault[] {
  const faults: Fault[] = [];
  if (!isObject(visit.value)) return faults;
  for (const key of Object.keys(visit.value)) {
    const value = visit.value[key];
    if (value === undefined) continue;
    for (const fault of propertyErrors(schemaFor(key) ?? true, visit, key, value)) faults.push(fault);
  }
  return faults;
}

export function declares(schema: JsonObject, key: string): boolean {
  return valueAt(schema, "properties", key) !== undefined || patternSchemasFor(schema, key).length > 0;
}

export function propertyErrors(schema: Json, visit: Visit, key: string, value: Json): Fault[] {
  if (schema === true) return [];
  const member = descend(visit, key, value);
  if (schema !== false) return errorsOf(schema, member);
  const declared = Object.keys(objectAt(visit.schema, "properties") ?? {});
  const unused = declared.filter((name) => valueAt(visit.value, name) === undefined);
  const meant = closest(key, unused);
  const hint = meant === undefined ? "" : `; did you mean ${showValue(meant)}?`;
  return [complaint(member, `the property ${showValue(key)} is not allowed${hint}`)];
}

function missing(names: Json, { value }: Visit): Json[] {
  return isObject(value) ? listAt(names).filter((name) => valueAt(value, String(name)) === undefined) : [];
}

function dependencyErrors(dependencies: Json, visit: Visit): Fault[] {
  return membersOf(visit).flatMap(([key]) => {
    const dependency = valueAt(dependencies, key) ?? [];
    if (!Array.isArray(dependency)) return errorsOf(dependency, visit);
    return missing(dependency, visit).map((name) =>
      complaint(visit, `the property ${showValue(name)} is missing, which ${showValue(key)} requires`),
    );
  });
}
