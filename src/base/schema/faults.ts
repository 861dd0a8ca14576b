import { entriesOf, isNumber, isObject, type Json, type JsonObject, type Steps } from "../json/value.js";
import { messageOf } from "../report/problem.js";
import { closest } from "../text/suggest.js";
import { documentOf, REF_KEYWORDS, type SchemaDocument, subschemasIn } from "./model/document.js";
import { compareNumbers, isInteger } from "./model/numbers.js";
import { compilePattern } from "./model/pattern.js";
import { isTypeName, TYPE_NAMES } from "./model/types.js";
import { expectedGot, showValue, type Violation } from "./model/violation.js";
import { DIALECTS, type Dialect, dialectOf, KEYWORDS, type Shape, shapeOf } from "./model/vocabulary.js";

const EXPECTED: Partial<Record<Shape, [string, (value: Json) => boolean]>> = {
  schemaList: ["an array of one or more schemas", (value) => Array.isArray(value) && value.length > 0],
  schemaOrList: ["a schema, or an array of one or more", (value) => !Array.isArray(value) || value.length > 0],
  schemaMap: ["an object of schemas", isObject],
  patternMap: ["an object of schemas", isObject],
  dependencyMap: ["an object", isObject],
  namesMap: ["an object", isObject],
  object: ["an object", isObject],
  array: ["an array", Array.isArray],
  names: ["an array of distinct property names", isNameList],
  types: ["a type name or an array of distinct ones", isTypeList],
  pattern: ["a string", (value) => typeof value === "string"],
  string: ["a string", (value) => typeof value === "string"],
  boolean: ["true or false", (value) => typeof value === "boolean"],
  number: ["a number", isNumber],
  positive: ["a number above 0", (value) => isNumber(value) && compareNumbers(value, 0) > 0],
  count: ["an integer of 0 or more", (value) => isNumber(value) && isInteger(value) && Number(value) >= 0],
};

// Common extensions that resemble a keyword, but are meant as written.
const EXTENSION = /^(?:x-|example$|enum[A-Z]|markdown[A-Z]|defaultSnippets$|propertyOrder|patternErrorMessage$)/;

const faultsByDocument = new WeakMap<SchemaDocument, Violation[]>();

/** Why a schema is not usable for validation. The steps point into the schema. */
export function findFaults(schema: Json): Violation[] {
  if (typeof schema === "boolean") return [];
  if (!isObject(schema)) return [{ steps: [], message: expectedGot("a schema", schema) }];
  if (!dialectOf(schema)) {
    const message = `the dialect ${JSON.stringify(schema.$schema)} is not supported (only ${DIALECTS.join(", ")} are)`;
    return [{ steps: ["$schema"], message }];
  }
  const document = documentOf(schema);
  const known = faultsByDocument.get(document);
  if (known) return [...known];
  const faults: Violation[] = [];
  for (const { schema: part, steps } of document.places.values()) {
    if (isObject(part)) for (const fault of under(steps, faultsOf(part, document))) faults.push(fault);
  }
  faultsByDocument.set(document, faults);
  return [...faults];
}

/** Unknown keywords that are a near miss of a real one. A validator ignores them, so they would check nothing. */
export function misspeltKeywords(schema: Json): Violation[] {
  return [...documentOf(schema).places].flatMap(([subschema, { steps }]) =>
    Object.keys(subschema).flatMap((key) => {
      const meant = KEYWORDS.has(key) || EXTENSION.test(key) ? undefined : closest(key, KEYWORDS);
      if (meant === undefined) return [];
      return { steps: [...steps, key], message: `${showValue(key)} is not a keyword; did you mean "${meant}"?` };
    }),
  );
}

function faultsOf(schema: JsonObject, document: SchemaDocument): Violation[] {
  const { dialect } = document;
  const faults: Violation[] = [];
  for (const keyword of Object.keys(schema)) {
    const value = schema[keyword];
    if (value === undefined) continue;
    for (const fault of keywordFaults(keyword, value, dialect))
      faults.push({ ...fault, steps: [keyword, ...fault.steps] });
  }
  for (const keyword of REF_KEYWORDS) {
    const resolution = document.resolve(schema, keyword);
    if (resolution && "fault" in resolution) faults.push({ steps: [keyword], message: resolution.fault });
  }
  // A nested `$schema` without `$id` has no effect, and generators that paste schemas together leave many.
  if (schema.$id !== undefined && schema.$schema !== undefined && dialectOf(schema) !== dialect) {
    faults.push({ steps: ["$schema"], message: `a second dialect inside a ${dialect} schema is not supported` });
  }
  return faults;
}

/** Validates one keyword against its dialect's meta-schema, without descending into subschemas. */
export function keywordFaults(keyword: string, value: Json, dialect: Dialect): Violation[] {
  const shape = shapeOf(keyword, dialect);
  if (!shape) return [];
  if (keyword === "items" && shape === "schema" && Array.isArray(value)) {
    return [{ steps: [], message: `in ${dialect} a tuple is written with "prefixItems"; "items" takes one schema` }];
  }
  const mismatches = shapeFaults(value, shape);
  if (mismatches.length > 0) return mismatches;
  if (typeof value !== "object" && !shape.startsWith("schema")) return contentFaults(value, shape);
  const takesBoolean = dialect !== "draft-04" || keyword.startsWith("additional");
  const nonSchemas = subschemasIn(value, shape)
    .filter(([, child]) => !isObject(child) && !(takesBoolean && typeof child === "boolean"))
    .map(([steps, child]) => ({ steps, message: expectedGot("a schema", child) }));
  return [...nonSchemas, ...contentFaults(value, shape)];
}

function shapeFaults(value: Json, shape: Shape): Violation[] {
  const [expected, fits] = EXPECTED[shape] ?? [];
  return expected && !fits?.(value) ? [{ steps: [], message: expectedGot(expected, value) }] : [];
}

function contentFaults(value: Json, shape: Shape): Violation[] {
  if (shape === "pattern") return patternFaults(String(value));
  if (shape === "types") return Array.isArray(value) ? value.flatMap(typeNameFaults) : typeNameFaults(value);
  if (!isObject(value) || shape === "schemaMap") return [];
  return entriesOf(value).flatMap(([key, child]) => {
    if (shape === "patternMap") return under([key], patternFaults(key));
    const holdsNames = shape === "namesMap" || (shape === "dependencyMap" && Array.isArray(child));
    return holdsNames ? under([key], shapeFaults(child, "names")) : [];
  });
}

function typeNameFaults(name: Json): Violation[] {
  if (isTypeName(name)) return [];
  const meant = closest(String(name), TYPE_NAMES);
  const hint = meant ? `did you mean "${meant}"?` : `the types are ${TYPE_NAMES.join(", ")}`;
  return [{ steps: [], message: `${showValue(name)} is not a type; ${hint}` }];
}

function patternFaults(source: string): Violation[] {
  try {
    compilePattern(source);
    return [];
  } catch (error) {
    const reason = messageOf(error).split(": ").at(-1)?.toLowerCase();
    return [{ steps: [], message: `${showValue(source)} is not a regular expression (${reason})` }];
  }
}

function isNameList(value: Json): boolean {
  return (
    Array.isArray(value) && value.every((name) => typeof name === "string") && new Set(value).size === value.length
  );
}

function under(steps: Steps, violations: Violation[]): Violation[] {
  return violations.map((violation) => ({ ...violation, steps: [...steps, ...violation.steps] }));
}

function isTypeList(value: Json): boolean {
  return typeof value === "string" || (Array.isArray(value) && value.length > 0 && isNameList(value));
}
