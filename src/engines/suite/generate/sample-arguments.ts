import { approximate, type Json, type JsonObject, setOwn, valueAt } from "../../../base/json/value.js";
import { isAddressFor } from "../../../base/schema/generate/suggestions.js";
import { alternativesOf, choicesOf, propertiesOf, requiredOf, typesOf } from "../../../base/schema/model/resolve.js";
import { wordsOf } from "../../../base/text/words.js";

export const TO_FILL = "TODO";

/** The first of these that is part of a parameter's name gives its value. */
const NUMBERS: [RegExp, number][] = [
  [/limit|count/, 10],
  [/page/, 1],
  [/offset/, 0],
  [/per_minute/, 100],
  [/timeout/, 5000],
];
const TEXTS: [RegExp, string][] = [
  [/(?:host|domain)[_-]?name/, "example.invalid"],
  [/city/, "Seoul"],
  [/query|search|text/, "test"],
  [/name|title/, "example"],
  [/url/, "https://example.invalid"],
  [/email/, "user@example.invalid"],
  [/path/, "./example"],
  [/file/, "example.txt"],
  [/description/, "An example description"],
  [/message/, "hello"],
  [/content/, "Example content"],
];
// A value for one of these has to name something that exists, which a made-up one will not.
const REFERENCES = new Set(["path", "filepath", "file", "filename", "url", "uri", "hostname", "id"]);

export interface Sample {
  args: JsonObject;
  /** Parameters for which no value could be inferred. */
  unknown: string[];
  /** Parameters whose value is well-formed but names nothing real. */
  madeUp: string[];
}

/** Plausible arguments: all parameters if there are at most three, else the required ones. */
export function sampleArguments(inputSchema: Json | undefined): Sample {
  const root = inputSchema ?? {};
  const [schema = {}] = alternativesOf(root, root);
  const properties = propertiesOf(schema);
  const sample: Sample = { args: {}, unknown: [], madeUp: [] };
  for (const name of properties.size <= 3 ? properties.keys() : requiredOf(schema)) {
    const forms = alternativesOf(properties.get(name), root);
    const form = forms.find((each) => typesOf(each).some((type) => type !== "null")) ?? forms[0] ?? {};
    const preset = [valueAt(properties.get(name), "default"), form.default].find((each) => each !== undefined);
    const isAddress = preset !== undefined && isAddressFor(name, form, preset);
    const choices = choicesOf(form);
    const choice = choices?.find((each) => !isAddressFor(name, form, each));
    const given = preset === undefined || isAddress ? choice : preset;
    const value = given !== undefined ? given : choices ? TO_FILL : guess(name.toLowerCase(), form);
    setOwn(sample.args, name, value);
    const isGuess = given === undefined && typeof value !== "object" && typeof value !== "boolean";
    if (value === TO_FILL) sample.unknown.push(name);
    else if (isAddress || (isGuess && REFERENCES.has(wordsOf(name).at(-1) ?? ""))) sample.madeUp.push(name);
  }
  return sample;
}

/** A value by type and name, or TO_FILL. `name` is in lower case. */
export function guess(name: string, schema: JsonObject): Json {
  const type = typesOf(schema).find((each) => each !== "null");
  if (type === "boolean") return true;
  if (type === "array") return [];
  if (type === "object") return {};
  if (type !== "number" && type !== "integer") return TEXTS.find(([part]) => part.test(name))?.[1] ?? TO_FILL;
  const bound = (keyword: string, step: number, otherwise: number): number => {
    const value = approximate(schema[keyword] ?? null);
    return typeof value === "number" ? value + step : otherwise;
  };
  const lowest = bound("minimum", 0, bound("exclusiveMinimum", 1, -Infinity));
  const highest = bound("maximum", 0, bound("exclusiveMaximum", -1, Infinity));
  return Math.min(highest, Math.max(lowest, NUMBERS.find(([part]) => part.test(name))?.[1] ?? 1));
}
