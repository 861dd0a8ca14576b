import { type Json, type JsonObject, listAt } from "../../json/value.js";
import { alternativesOf, choicesOf, typesOf } from "../model/resolve.js";
import { TYPE_NAMES, type TypeName } from "../model/types.js";
import { arrayKind } from "./array.js";
import { type Kind, variant } from "./kind.js";
import { numberKind } from "./number.js";
import { objectKind } from "./object.js";
import { stringKind } from "./string.js";

const MOST_FORMS = 256;

/** One way for a value to satisfy a schema, with the generator for such values. */
export interface Form {
  schema: JsonObject;
  type?: TypeName;
  kind: Kind;
}

const KINDS: Record<TypeName, Kind> = {
  string: stringKind,
  number: numberKind(false),
  integer: numberKind(true),
  boolean: choiceKind([false, true], String),
  object: objectKind,
  array: arrayKind,
  null: choiceKind([null], String),
};

/** Null comes last, since it exercises the least. */
export function formsOf(schema: Json, root: Json): Form[] {
  const forms = alternativesOf(schema, root)
    .flatMap((alternative) => eitherCondition(alternative, root))
    .slice(0, MOST_FORMS)
    .flatMap((form): Form[] => {
      const choices = choicesOf(form);
      if (choices) return [{ schema: form, kind: listedKind(form, choices) }];
      const types = typesOf(form);
      return (types.length > 0 ? types : TYPE_NAMES).map((type) => ({ schema: form, type, kind: KINDS[type] }));
    });
  return [...forms.filter(({ type }) => type !== "null"), ...forms.filter(({ type }) => type === "null")];
}

export function takesEveryType(forms: Form[]): boolean {
  return TYPE_NAMES.every((name) => name === "integer" || forms.some(({ type }) => type === name));
}

function eitherCondition(form: JsonObject, root: Json): JsonObject[] {
  if (form.if === undefined) return [form];
  const { if: condition, then: met = true, else: unmet = true, ...rest } = form;
  return alternativesOf({ ...rest, anyOf: [unmet, { allOf: [condition, met] }] }, root);
}

function choiceKind(choices: Json[], describe: (choice: Json) => string): Kind {
  return {
    plain: () => choices,
    variants: () => choices.flatMap((choice) => variant(choice, describe(choice))),
    random: (_form, _children, rng) => rng.pick(choices),
  };
}

function listedKind(form: JsonObject, choices: Json[]): Kind {
  const keyword = form.const === undefined ? "enum" : "const";
  const [first] = choices;
  const numbers = listAt(choices).filter((choice) => typeof choice === "number");
  const outsiders: Json[] =
    typeof first === "boolean"
      ? [!first]
      : numbers.length > 0
        ? [numbers.reduce((a, b) => Math.max(a, b)) + 1]
        : ["unlisted", String(first).toUpperCase()];
  const kind = choiceKind(choices, () => "a listed value");
  return {
    ...kind,
    *variants(...given) {
      yield* outsiders.flatMap((value) => variant(value, "not a listed value", keyword));
      yield* kind.variants(...given);
    },
  };
}
