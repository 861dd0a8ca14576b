import { stringifyJson } from "../../json/codec.js";
import { SpelledNumber } from "../../json/exact-number.js";
import { entriesOf, isNumber, isObject, type Json, type JsonObject, mapChildren, setOwn } from "../../json/value.js";
import { truncateJson } from "../../text/escape.js";
import { didYouMean } from "../../text/suggest.js";
import { meantKey } from "./meant-key.js";
import type { Place } from "./place.js";
import { spellingKey } from "./placeholders.js";

/** One definition of a part of a file: it both reads that part and gives its JSON Schema, for editors. */
export class Shape<T> {
  constructor(
    readonly schema: JsonObject,
    private readonly reader: (value: Json, at: Place) => T,
    readonly isOptional = false,
  ) {}

  read(value: Json, at: Place): T {
    return at.reading.defers(value) ? (undefined as T) : this.reader(value, at);
  }

  optional(): Shape<T | undefined> {
    return new Shape(this.schema, this.reader, true);
  }

  describe(description: string): Shape<T> {
    return new Shape({ description, ...this.schema }, this.reader, this.isOptional);
  }

  /** Adds JSON Schema keywords for a rule that `map` enforces, so that editors know it too. */
  constrain(keywords: JsonObject): Shape<T> {
    return new Shape({ ...this.schema, ...keywords }, this.reader, this.isOptional);
  }

  /** Validates or converts the value further. `convert` runs only if the value was read without errors. */
  map<U>(convert: (value: T, at: Place) => U): Shape<U> {
    const reader = (value: Json, at: Place): U => {
      const { unusable } = at.reading;
      const read = this.reader(value, at);
      return at.reading.unusable === unusable ? convert(read, at) : (undefined as U);
    };
    return new Shape(this.schema, reader, this.isOptional);
  }
}

export type Infer<S> = S extends Shape<infer T> ? T : never;

export function mismatch(at: Place, expected: string, value: Json, help?: string): never {
  if (value === null && /:\s+#\S/.test(at.location.lineText ?? "")) {
    return at.fail(`${at.name} is empty, since # starts a comment.`, "Put quotes around the value.");
  }
  const isQuoted =
    typeof value === "string" &&
    /^(?:-?\d+|true|false)$/.test(value) &&
    new RegExp(`["']${value}["']`).test(at.location.lineText ?? "");
  const found = Array.isArray(value)
    ? "a list"
    : isObject(value)
      ? "a mapping"
      : truncateJson(stringifyJson(value), 60);
  return at.fail(
    `${at.name} must be ${expected}, not ${value === null ? "empty" : found}.`,
    help ?? (isQuoted ? "Write it without quotes." : undefined),
  );
}

export const anyJson = new Shape<Json>({}, (value, at) => (at.reading.defers(value, true) ? null : value));

export const anyObject = new Shape<JsonObject>({ type: "object" }, (value, at) =>
  isObject(value) ? (anyJson.read(value, at) as JsonObject) : mismatch(at, "a mapping", value),
);

/** Values for placeholders, which may end up inside text. */
export const variables = anyObject.map((values, at) => withSpellings(values, at) as JsonObject);

function withSpellings(value: Json, at: Place): Json {
  if (!isNumber(value)) {
    const spellings: Record<symbol, string> = {};
    const spelled = mapChildren(value, (child, step) => {
      const place = at.into(step);
      const word = child === null || typeof child === "boolean" ? at.reading.document.plainText(place.steps) : "";
      if (word && /^(?:\w+|~)$/.test(word) && word !== String(child)) spellings[spellingKey(step)] = word;
      return withSpellings(child, place);
    });
    return typeof spelled === "object" && spelled ? Object.assign(spelled, spellings) : spelled;
  }
  const written = at.reading.document.plainText(at.steps) ?? "";
  return /^[\w.+-]+$/.test(written) && written !== String(value) ? new SpelledNumber(String(value), written) : value;
}

/** Text. An unquoted number or boolean is taken as it was written. */
export const text = new Shape<string>({ type: ["string", "number", "boolean"] }, (value, at) => {
  if (typeof value === "string") return value;
  if (value instanceof SpelledNumber) return value.spelling;
  if (!isNumber(value) && typeof value !== "boolean") return mismatch(at, "text", value);
  const written = at.reading.document.plainText(at.steps);
  return written !== undefined && /^[\w.+-]+$/.test(written) ? written : String(value);
});

export const name = text
  .map((value, at) => (value.trim() === "" ? at.fail(`${at.name} must not be empty.`) : value))
  .constrain({ pattern: "\\S" });

export const boolean = new Shape<boolean>({ type: "boolean" }, (value, at) =>
  typeof value === "boolean" ? value : mismatch(at, "true or false", value),
);

export function integer(minimum?: number): Shape<number> {
  return new Shape({ type: "integer", minimum }, (value, at) => {
    const number = isNumber(value) ? Number(String(value)) : Number.NaN;
    if (Number.isSafeInteger(number) && number >= (minimum ?? -Infinity)) return number;
    return mismatch(at, minimum === undefined ? "a whole number" : `a whole number from ${minimum} up`, value);
  });
}

export function oneOf<const Value extends string>(values: readonly Value[]): Shape<Value> {
  return new Shape({ enum: [...values] }, (value, at) => {
    if (values.includes(value as Value)) return value as Value;
    if (typeof value !== "string") return mismatch(at, `one of ${values.join(", ")}`, value);
    return at.fail(`${at.name} cannot be ${truncateJson(stringifyJson(value), 60)}.`, didYouMean(value, values));
  });
}

export function list<T>(item: Shape<T>): Shape<T[]> {
  return new Shape({ type: "array", items: item.schema }, (value, at) => {
    if (Array.isArray(value)) return value.map((each, index) => item.read(each, at.into(index)));
    return mismatch(at, "a list", value, 'Write it as [first, second], or start each item with "- ".');
  });
}

/** A list, or a single item that stands for a list of one. */
export function oneOrMore<T>(item: Shape<T>): Shape<T[]> {
  const many = list(item);
  return new Shape({ anyOf: [item.schema, many.schema] }, (value, at) =>
    Array.isArray(value) ? many.read(value, at) : [item.read(value, at)],
  );
}

export function record<T>(item: Shape<T>): Shape<Record<string, T>> {
  return new Shape({ type: "object", additionalProperties: item.schema }, (value, at) => {
    if (!isObject(value)) return mismatch(at, "a mapping", value);
    const read: Record<string, T> = {};
    for (const [key, each] of entriesOf(value)) setOwn(read, key, item.read(each, at.into(key)));
    return read;
  });
}

export type Fields = Record<string, Shape<unknown>>;
export type Read<F extends Fields> = { [Key in keyof F]: Infer<F[Key]> };

/** The JSON Schema keywords for a mapping that needs at least one of these keys. */
export function needsOneOf(...keys: string[]): JsonObject {
  return { anyOf: keys.map((key) => ({ required: [key] })) };
}

/**
 * A mapping with only these keys, plus any that `isAlsoAllowed` accepts. An optional key with an empty value counts as
 * absent, unless `emptyKeys` says otherwise or null is valid for that key.
 */
export function object<F extends Fields>(
  fields: F,
  isAlsoAllowed?: (key: string, at: Place) => boolean,
  emptyKeys: "absent" | "refused" = "absent",
): Shape<Read<F>> {
  const known = Object.entries(fields);
  const mayBeEmpty = (shape: Shape<unknown>): boolean =>
    emptyKeys === "absent" && shape.isOptional && !acceptsNull(shape);
  const schema = {
    type: "object",
    properties: Object.fromEntries(
      known.map(([key, shape]) => [key, mayBeEmpty(shape) ? orNull(shape) : shape.schema]),
    ),
    required: known.filter(([, shape]) => !shape.isOptional).map(([key]) => key),
    additionalProperties: isAlsoAllowed !== undefined,
  };
  const names = new Set(Object.keys(fields));
  const members = known.map(([key, shape]) => ({ key, shape, isNullAbsent: mayBeEmpty(shape) }));
  return new Shape(schema, (value, at) => {
    if (!isObject(value)) return mismatch(at, "a mapping", value);
    let meantKeys: Set<string | undefined> | undefined;
    for (const key in value) {
      if (names.has(key) || isAlsoAllowed?.(key, at.into(key))) continue;
      meantKeys ??= new Set();
      meantKeys.add(refuseKey(key, [...names], at));
    }
    const read: Record<string, unknown> = {};
    for (const { key, shape, isNullAbsent } of members) {
      const field = value[key];
      if (field !== undefined && (field !== null || !isNullAbsent)) read[key] = shape.read(field, at.into(key));
      // Report a misspelt key once, not also as a missing key.
      else if (!shape.isOptional && !meantKeys?.has(key)) at.fail(`The key "${key}" is missing.`, undefined, "key");
    }
    return read as Read<F>;
  });
}

/** Returns the key that was probably meant. */
function refuseKey(key: string, known: string[], at: Place): string | undefined {
  const meant = meantKey(key, known);
  const help = meant ? `Did you mean "${meant}"?` : didYouMean(key, known, "The keys here are");
  const invisible = key.includes("\u00a0") ? "It holds a no-break space. Replace that with a plain one." : undefined;
  at.into(key).fail(`Unknown key "${key}".`, invisible ?? help, "key");
  return meant;
}

function orNull({ schema: { description, ...schema } }: Shape<unknown>): JsonObject {
  return { description, anyOf: [schema, { type: "null" }] };
}

function acceptsNull({ schema }: Shape<unknown>): boolean {
  return Object.keys(schema).every((keyword) => keyword === "description");
}

/** A mapping whose `tag` key says which shape it has. Each of those shapes lists the key too. */
export function tagged<T>(tag: string, shapes: Record<string, Shape<T>>): Shape<T> {
  const names = oneOf(Object.keys(shapes));
  const schema = {
    type: "object",
    required: [tag],
    properties: { [tag]: names.schema },
    allOf: Object.entries(shapes).map(([value, shape]) => when({ [tag]: { const: value } }, shape)),
  };
  return new Shape(schema, (value, at) => {
    if (!isObject(value)) return mismatch(at, "a mapping", value);
    const chosen = value[tag];
    if (chosen === undefined) {
      const misspelt = Object.keys(value).find((key) => meantKey(key, [tag]));
      if (misspelt) return at.into(misspelt).fail(`Unknown key "${misspelt}".`, `Did you mean "${tag}"?`, "key");
      return at.fail(`The key "${tag}" is missing.`, `It is one of: ${Object.keys(shapes).join(", ")}.`, "key");
    }
    return shapes[names.read(chosen, at.into(tag))]?.read(value, at) as T;
  });
}

/** A JSON Schema that applies `shape` when the properties fit. */
export function when(properties: JsonObject, shape: Shape<unknown>): JsonObject {
  // biome-ignore lint/suspicious/noThenProperty: it is the JSON Schema keyword
  return { if: { properties, required: Object.keys(properties) }, then: shape.schema };
}
