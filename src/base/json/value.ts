import { ExactNumber } from "./exact-number.js";

export type Json = null | boolean | number | ExactNumber | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json | undefined };
export type JsonType = "null" | "boolean" | "number" | "string" | "array" | "object";

/** The keys and indexes that lead from a document's root to one value. */
export type Steps = readonly (string | number)[];

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);
}

export function isNumber(value: unknown): value is number | ExactNumber {
  return typeof value === "number" || value instanceof ExactNumber;
}

/** Whether a value is null, "", [] or {}. */
export function isEmpty(value: Json): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isObject(value) ? Object.keys(value).length === 0 : value === null || value === "";
}

export function jsonType(value: Json): JsonType {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  if (isNumber(value)) return "number";
  return typeof value as JsonType;
}

/** Follows own properties only, so that `constructor` and `__proto__` are plain data. */
export function valueAt(root: Json | undefined, ...steps: Steps): Json | undefined {
  let value = root;
  for (const step of steps) {
    if (Array.isArray(value)) value = typeof step === "number" ? value[step] : undefined;
    else if (isObject(value) && Object.hasOwn(value, step)) value = value[step];
    else return undefined;
  }
  return value;
}

export function textAt(root: Json | undefined, ...steps: Steps): string | undefined {
  const value = valueAt(root, ...steps);
  return typeof value === "string" ? value : undefined;
}

export function objectAt(root: Json | undefined, ...steps: Steps): JsonObject | undefined {
  const value = valueAt(root, ...steps);
  return isObject(value) ? value : undefined;
}

/** The array at that place, or an empty one. */
export function listAt(root: Json | undefined, ...steps: Steps): Json[] {
  const value = valueAt(root, ...steps);
  return Array.isArray(value) ? value : [];
}

/** Assigns a key that may be `__proto__`. */
export function setOwn<T>(target: Record<string, T>, key: string, value: T): void {
  if (key !== "__proto__") target[key] = value;
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}

/** Like `{ ...object, [key]: value }`, which is many times slower because V8 gives each copy a new hidden class. */
export function withKey(object: JsonObject | undefined, key: string, value: Json): JsonObject {
  const copy: JsonObject = {};
  for (const each in object) setOwn(copy, each, object[each]);
  setOwn(copy, key, value);
  return copy;
}

export function entriesOf(object: JsonObject): [string, Json][] {
  return Object.entries(object).filter((entry): entry is [string, Json] => entry[1] !== undefined);
}

/** Whether a string anywhere in the value passes the test. */
export function someText(value: Json | undefined, test: (text: string) => boolean): boolean {
  if (typeof value === "string") return test(value);
  if (Array.isArray(value)) {
    for (const item of value) if (someText(item, test)) return true;
  } else if (isObject(value)) {
    for (const key in value) if (someText(value[key], test)) return true;
  }
  return false;
}

/** The items of an array, or the values of an object. */
export function childrenOf(value: Json | undefined): Json[] {
  return isObject(value) ? entriesOf(value).map(([, child]) => child) : listAt(value);
}

/** Maps each child. Unchanged children are shared, and `value` itself is returned if nothing changed. */
export function mapChildren(value: Json, replace: (child: Json, step: string | number) => Json): Json {
  if (Array.isArray(value)) {
    let items: Json[] | undefined;
    for (let index = 0; index < value.length; index++) {
      const replaced = replace(value[index] as Json, index);
      if (replaced === value[index]) continue;
      items ??= value.slice();
      items[index] = replaced;
    }
    return items ?? value;
  }
  if (!isObject(value)) return value;
  let copy: JsonObject | undefined;
  for (const key in value) {
    const child = value[key];
    if (child === undefined) continue;
    const replaced = replace(child, key);
    if (replaced === child) continue;
    copy ??= { ...value };
    setOwn(copy, key, replaced);
  }
  return copy ?? value;
}

/** The same value with plain numbers, for libraries that do not understand ExactNumber. */
export function approximate(value: Json): Json {
  return value instanceof ExactNumber ? Number(value.text) : mapChildren(value, approximate);
}

/** A copy with the value at an existing place replaced. */
export function replacedAt<Root extends Json>(root: Root, [first, ...rest]: Steps, value: Json): Root {
  if (first === undefined) return value as Root;
  return mapChildren(root, (child, step) => (step === first ? replacedAt(child, rest, value) : child)) as Root;
}
