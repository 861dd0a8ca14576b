import { type Json, type JsonObject, listAt, type Steps, setOwn, textAt } from "../../../base/json/value.js";
import { mayNameHost } from "../../../base/schema/generate/addresses.js";
import { validValue } from "../../../base/schema/generate/index.js";
import { isAddressFor } from "../../../base/schema/generate/suggestions.js";
import {
  alternativesOf,
  choicesOf,
  itemSchema,
  propertiesOf,
  requiredOf,
  typesOf,
} from "../../../base/schema/model/resolve.js";
import { kindOfName } from "../../../base/secrets/secret-names.js";
import { wordsOf } from "../../../base/text/words.js";
import { guess, TO_FILL } from "../generate/sample-arguments.js";

/** A text or a number among the arguments that the schema leaves open. */
export interface Slot {
  at: Steps;
  /** The nearest key above it. */
  name: string;
  form: JsonObject;
  description: string;
  value: Json;
}

export interface Plausible {
  args: JsonObject;
  slots: Slot[];
}

export const DATE = "2030-01-15";
export const DATE_TIME = `${DATE}T12:00:00Z`;
const MOST_DEPTH = 5;
const MOST_VALUES = 300;
const EXAMPLE = /\b(?:e\.g\.|such as|for example|one of)[,:]? *["'`]?([\w#+-][\w:+-]*)(?![\w./@:+-]*[./@]\w)/i;

/**
 * Arguments that a server is likely to accept, with the optional properties that `wants` names.
 * Undefined if a required one has no value that is safe to send.
 */
export function plausibleArguments(
  root: JsonObject,
  wants: (name: string, schema: Json) => boolean,
): Plausible | undefined {
  const slots: Slot[] = [];
  let made = 0;
  function build(schema: Json | undefined, at: Steps, name: string, said: string): Json | undefined {
    if (at.length > MOST_DEPTH || ++made > MOST_VALUES) return undefined;
    const forms = alternativesOf(schema, root);
    const form = forms.find((each) => typesOf(each).some((type) => type !== "null")) ?? forms[0] ?? {};
    const type = at.length === 0 ? "object" : typesOf(form).find((each) => each !== "null");
    const description = textAt(schema, "description") ?? textAt(form, "description") ?? said;
    const choices = choicesOf(form);
    if (choices) return choices.find((choice) => !isAddressFor(name, form, choice));
    if (type === "boolean") return false;
    if (type === "array") {
      const length = Math.min(MOST_VALUES, Math.max(1, Number(form.minItems ?? 1)));
      const items = Array.from({ length }, (_, index) =>
        build(itemSchema(form, index), [...at, index], name, description),
      );
      return items.filter((item) => item !== undefined);
    }
    if (type === "object") {
      const object: JsonObject = {};
      for (const [key, child] of propertiesOf(form)) {
        const isRequired = requiredOf(form).includes(key);
        const value = isRequired || wants(key, child) ? build(child, [...at, key], key, "") : undefined;
        if (value !== undefined) setOwn(object, key, value);
        else if (isRequired) return undefined;
      }
      return object;
    }
    const value = scalar(name, form, description);
    if (value !== undefined) slots.push({ at, name, form, description, value });
    return value;
  }
  const args = build(root, [], "", "") as JsonObject | undefined;
  return args && { args, slots };
}

function scalar(name: string, form: JsonObject, description: string): Json | undefined {
  // What a schema suggests for a password may be a real one.
  const isSecret = ["certain", "ambiguous"].includes(kindOfName(name));
  const given = isSecret ? undefined : (form.default ?? listAt(form, "examples")[0]);
  if (given !== undefined && given !== null && !isAddressFor(name, form, given)) return given;
  const guessed = guess(name.toLowerCase(), form);
  if (typeof guessed !== "string") return validValue({ allOf: [form], const: guessed }) ?? validValue(form);
  const date = dateFor(name, form, description);
  if (form.format !== undefined) return (/^date/.test(String(form.format)) ? date : undefined) ?? validValue(form);
  const example = isSecret ? undefined : EXAMPLE.exec(description)?.[1];
  const isSafe = example !== undefined && !mayNameHost(example) && !isAddressFor(name, form, example);
  // Unlike one word for all, its own name does not happen to be the name of something else.
  const text = isSafe ? example : (date ?? (guessed === TO_FILL ? wordsOf(name).join("") || "example" : guessed));
  const safe = isAddressFor(name, form, text) ? "example.invalid" : text;
  return validValue({ allOf: [form], const: safe }) ?? validValue(form);
}

/** In the future, and with an end after its start. */
function dateFor(name: string, { format }: JsonObject, description: string): string | undefined {
  const words = wordsOf(name).join(" ");
  const hint = `${format ?? ""} ${description}`;
  if (!/\b(?:date|due|deadline|at)\b/.test(words) && !/\bdate\b|datetime|YYYY|ISO.?8601/i.test(hint)) return undefined;
  const hasTime = format === undefined ? /time\b|HH:|\bat$/i.test(`${hint} ${words}`) : format !== "date";
  const date = hasTime ? DATE_TIME : DATE;
  return /\b(?:end|ends|to|until|out|checkout|before)\b/.test(words) ? date.replace("-15", "-16") : date;
}
