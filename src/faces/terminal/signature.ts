import { type Json, type JsonObject, listAt, textAt, valueAt } from "../../base/json/value.js";
import {
  alternativesOf,
  choicesOf,
  itemSchema,
  propertiesOf,
  requiredOf,
  typesOf,
} from "../../base/schema/model/resolve.js";
import { showValue } from "../../base/schema/model/violation.js";

const MOST_CHOICES = 6;

/** Each parameter as `name?: type = default`, read as `call` reads it: through references and unions. */
export function toolParameters(root: Json = true): string[] {
  const alternatives = alternativesOf(root, root);
  const properties = new Map(alternatives.flatMap((alternative) => [...propertiesOf(alternative)]));
  const required = alternatives.map((alternative) => new Set(requiredOf(alternative)));
  return [...properties].map(([name, property]) => {
    const forms = alternativesOf(property, root);
    const types = [...new Set(forms.flatMap((form) => typeNames(form, root)))].join("|");
    const preset = forms.find((form) => form.default !== undefined)?.default;
    const mark = required.every((names) => names.has(name)) ? "" : "?";
    const hint = preset === undefined ? "" : ` = ${showValue(preset)}`;
    return `${name}${mark}${types && `: ${types}`}${hint}`;
  });
}

export function promptParameters(prompt: JsonObject): string[] {
  return listAt(prompt, "arguments").map(
    (argument) => `${textAt(argument, "name") ?? ""}${valueAt(argument, "required") === true ? "" : "?"}`,
  );
}

function typeNames(form: JsonObject, root: Json): string[] {
  const choices = choicesOf(form);
  if (choices && choices.length <= MOST_CHOICES) return choices.map(showValue);
  return typesOf(form).map((type) => {
    if (type !== "array") return type;
    const itemTypes = new Set(alternativesOf(itemSchema(form, 0), root).flatMap(typesOf));
    return itemTypes.size === 1 ? `${[...itemTypes][0]}[]` : type;
  });
}
