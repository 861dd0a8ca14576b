// Walks two normal schemas side by side, for what containment does not see: names, defaults and descriptions.
import { isObject, type Json, type JsonObject, listAt, objectAt } from "../../base/json/value.js";
import {
  itemLocation,
  otherKeysLocation,
  propertyLocation,
  type ValueLocation,
  WHOLE,
} from "../../base/schema/containment/index.js";
import { addIfNew } from "../../base/util/distinct.js";

const MOST_PLACES = 20_000;
const MOST_DEPTH = 64;

/** One location, and every subschema that may apply there. A side is empty if it does not declare the property. */
export interface SubschemaPair {
  location: ValueLocation;
  before: JsonObject[];
  after: JsonObject[];
}

export function pairSubschemas(oldSchema: Json, newSchema: Json): SubschemaPair[] {
  const places: SubschemaPair[] = [];
  const seen = new Map<JsonObject, Set<JsonObject>>();

  /** A definition that is reused or recursive is reported once. */
  function isNewPair(before: JsonObject[], after: JsonObject[]): boolean {
    let isNew = false;
    for (const old of before.filter(hasChildren)) {
      const partners = seen.get(old) ?? new Set();
      seen.set(old, partners);
      for (const now of after.filter(hasChildren)) isNew = addIfNew(partners, now) || isNew;
    }
    return isNew || !before.some(hasChildren) || !after.some(hasChildren);
  }

  function visit(olds: Json[], news: Json[], location: ValueLocation, depth: number): void {
    const [before, after] = [inPlace(olds), inPlace(news)];
    if (places.length >= MOST_PLACES || before.length + after.length === 0) return;
    places.push({ location, before, after });
    if (before.length === 0 || after.length === 0 || depth > MOST_DEPTH) return;
    if (![...before, ...after].some(hasChildren) || !isNewPair(before, after)) return;
    const [oldKeys, newKeys] = [childrenByKey(before), childrenByKey(after)];
    for (const key of new Set([...oldKeys.keys(), ...newKeys.keys()])) {
      visit(oldKeys.get(key) ?? [], newKeys.get(key) ?? [], propertyLocation(location, key), depth + 1);
    }
    const inBoth = (child: (schema: JsonObject) => Json | undefined, place: ValueLocation): boolean => {
      const [a, b] = [before.map(child).filter(isObject), after.map(child).filter(isObject)];
      if (a.length > 0 && b.length > 0) visit(a, b, place, depth + 1);
      return a.length > 0 && b.length > 0;
    };
    inBoth(({ items }) => items, itemLocation(location));
    inBoth(({ additionalProperties }) => additionalProperties, otherKeysLocation(location));
    let slot = 0;
    while (inBoth(({ prefixItems }) => listAt(prefixItems)[slot], itemLocation(location, slot))) slot++;
  }

  visit([oldSchema], [newSchema], WHOLE, 0);
  return places;
}

function hasChildren({ properties, items, prefixItems, additionalProperties }: JsonObject): boolean {
  return (properties ?? items ?? prefixItems ?? additionalProperties) !== undefined;
}

function inPlace(schemas: Json[]): JsonObject[] {
  const all = new Set(schemas.map((schema) => (schema === true ? {} : schema)).filter(isObject));
  for (const { allOf, anyOf, oneOf, then, else: otherwise } of all) {
    if ((allOf ?? anyOf ?? oneOf ?? then ?? otherwise) === undefined) continue;
    for (const inner of [allOf, anyOf, oneOf, then, otherwise].flat()) if (isObject(inner)) all.add(inner);
  }
  return [...all];
}

function childrenByKey(schemas: JsonObject[]): Map<string, Json[]> {
  const children = new Map<string, Json[]>();
  for (const schema of schemas) {
    for (const [key, child] of Object.entries(objectAt(schema, "properties") ?? {})) {
      children.set(key, [...(children.get(key) ?? []), child ?? true]);
    }
  }
  return children;
}
