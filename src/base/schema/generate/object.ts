import { entriesOf, type Json, type JsonObject, listAt, objectAt, setOwn, valueAt } from "../../json/value.js";
import { isMap, propertiesOf, propertySchema, requiredOf } from "../model/resolve.js";
import { type Children, interleave, type Kind, sizeRange, sizeVariants, take, type Variant, variant } from "./kind.js";
import { suggestsAddress } from "./suggestions.js";

const MOST_KEYS = 1000;
const MOST_RANDOM_DEPTH = 4;
const UNKNOWN_KEY = "unexpected_property";
const UNUSUAL_KEYS = ["", "constructor", "0", "a é😀"];

export const objectKind: Kind = {
  *plain(form, children) {
    const base = ofSize(form, children, sizeRange(form, "Properties")[0]);
    if (base) yield base;
  },
  *variants(form, children, depth) {
    const [least] = sizeRange(form, "Properties");
    const base = ofSize(form, children, least);
    if (!base) return;
    const names = [...propertiesOf(form).keys()];
    const optional = names.filter((name) => valueAt(base, name) === undefined);
    const full = optional.reduce((object, name) => withKeys(form, children, object, [name]) ?? object, base);
    yield* variant(full, "every optional property present");
    for (const name of requiredOf(form)) {
      yield { value: without(base, name), steps: [name], why: "missing", keyword: "required" };
    }
    const keys = [...names, ...(isMap(form) ? unnamedKeys(form, children, 1) : [])];
    yield* interleave([
      shapeVariants(form, children, base, full),
      ...keys.map((key) => memberVariants(form, children, base, key, depth)),
    ]);
  },
  random(form, children, rng, depth) {
    const required = requiredOf(form);
    const odds = depth >= MOST_RANDOM_DEPTH ? 0 : rng.fraction();
    const names = [...propertiesOf(form).keys()].filter((name) => required.includes(name) || rng.chance(odds));
    const wanted = isMap(form) && rng.chance(odds) ? rng.between(1, 3) : 0;
    const extras = unnamedKeys(form, children, Math.max(wanted, sizeRange(form, "Properties")[0] - names.length));
    const object: JsonObject = {};
    for (const key of withDependencies(form, [...names, ...extras])) {
      const value = children.random(propertySchema(form, key) ?? true, rng, depth + 1);
      if (value !== undefined) setOwn(object, key, value);
      else if (required.includes(key)) return undefined;
    }
    return object;
  },
};

function* memberVariants(
  form: JsonObject,
  children: Children,
  base: JsonObject,
  key: string,
  depth: number,
): Iterable<Variant> {
  const holder = withKeys(form, children, base, [key]);
  if (!holder) return;
  if (valueAt(base, key) === undefined) yield { value: holder, steps: [key], why: "present" };
  for (const inner of children.variants(propertySchema(form, key) ?? true, depth + 1)) {
    if (suggestsAddress(key, inner)) continue;
    yield { ...inner, value: { ...holder, [key]: inner.value }, steps: [key, ...inner.steps] };
  }
}

function* shapeVariants(form: JsonObject, children: Children, base: JsonObject, full: JsonObject): Iterable<Variant> {
  for (const keyword of ["additionalProperties", "unevaluatedProperties"].filter((each) => form[each] === false)) {
    yield { value: { ...base, [UNKNOWN_KEY]: "a" }, steps: [UNKNOWN_KEY], why: "not declared", keyword };
  }
  yield* sizeVariants(form, "Properties", (size) => {
    const object = ofSize(form, children, size);
    return object && Object.keys(object).length === size ? object : undefined;
  });
  for (const key of isMap(form) ? UNUSUAL_KEYS : []) {
    const value = withKeys(form, children, base, [key]);
    if (value) yield { value, steps: [key], why: "an unusual key" };
  }
  if (form.propertyNames !== undefined) {
    for (const { value: key, keyword } of children.variants(form.propertyNames, 0)) {
      const value = typeof key === "string" && keyword ? withKeys(form, children, base, [key]) : undefined;
      if (value) yield { value, steps: [String(key)], why: "a name that is not allowed", keyword: "propertyNames" };
    }
  }
  for (const name of Object.keys(full).filter((key) => valueAt(base, key) === undefined)) {
    const isNeeded = Object.keys(full).some((key) => dependenciesOf(form, key).includes(name));
    const keyword = form.dependentRequired ? "dependentRequired" : "dependencies";
    yield { value: without(full, name), steps: [name], why: "absent", keyword: isNeeded ? keyword : undefined };
  }
}

/** The required properties, and as many others as are needed to reach that size. */
function ofSize(form: JsonObject, children: Children, size: number): JsonObject | undefined {
  let object = withKeys(form, children, {}, requiredOf(form));
  if (!object || size > MOST_KEYS) return undefined;
  if (Object.keys(object).length >= size) return object;
  for (const key of [...propertiesOf(form).keys(), ...unnamedKeys(form, children, size)]) {
    if (Object.keys(object).length < size) object = withKeys(form, children, object, [key]) ?? object;
  }
  return object;
}

function withKeys(form: JsonObject, children: Children, base: JsonObject, keys: string[]): JsonObject | undefined {
  const object = { ...base };
  for (const key of withDependencies(form, keys)) {
    if (valueAt(object, key) !== undefined) continue;
    const value = children.plain(propertySchema(form, key) ?? true);
    if (value === undefined) return undefined;
    setOwn(object, key, value);
  }
  return object;
}

function dependenciesOf(form: JsonObject, key: string): string[] {
  const dependency = valueAt(form.dependentRequired ?? form.dependencies ?? form.dependentSchemas, key);
  return listAt(valueAt(dependency, "required") ?? dependency).map(String);
}

function withDependencies(form: JsonObject, keys: string[]): Set<string> {
  const all = new Set(keys);
  for (const key of all) for (const other of dependenciesOf(form, key)) all.add(other);
  return all;
}

function unnamedKeys(form: JsonObject, children: Children, count: number): string[] {
  if (count <= 0 || count > MOST_KEYS) return [];
  const rules: Json[] = entriesOf(objectAt(form, "patternProperties") ?? {}).map(([pattern]) => ({ pattern }));
  if (rules.length === 0 && form.propertyNames === undefined) {
    return Array.from({ length: count }, (_, index) => `key${index + 1}`);
  }
  const sources = (rules.length > 0 ? rules : [true]).map((rule) =>
    children.examples({ type: "string", allOf: [rule, form.propertyNames ?? true] }),
  );
  return take(interleave(sources), count).map(String);
}

function without(object: JsonObject, name: string): JsonObject {
  return Object.fromEntries(entriesOf(object).filter(([key]) => key !== name));
}
