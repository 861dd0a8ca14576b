import { entriesOf, isObject, type Json, type JsonObject, objectAt, textAt } from "../../../base/json/value.js";
import { kindOfName } from "../../../base/secrets/secret-names.js";
import { isLoopbackName } from "../../target/remote-settings.js";
import {
  all,
  anyObject,
  type Field,
  type Fields,
  flag,
  formatted,
  ifObject,
  listOf,
  mapOf,
  number,
  object,
  oneOf,
  required,
  type Shape,
  since,
  text,
  under,
} from "./shape.js";

const RICHER = "2025-11-25";

const strings = listOf(text);
const titledChoices = listOf(object({ const: required(text), title: required(text) }));
const choices = byKey("anyOf", titledChoices, object({ type: required(oneOf("string")), enum: required(strings) }));

function byKey(key: string, shape: Shape, otherwise: Shape): Shape {
  return (value, walk) => (isObject(value) && key in value ? object({ [key]: shape }) : otherwise)(value, walk);
}

function fieldWith(fields: Fields): Shape {
  return object({ title: text, description: text, ...fields });
}

const numeric = fieldWith({ minimum: number, maximum: number, default: since(RICHER, number) });
const PRIMITIVES = new Map<Json | undefined, Shape>([
  [
    "string",
    fieldWith({
      minLength: number,
      maxLength: number,
      format: oneOf("email", "uri", "date", "date-time"),
      enum: strings,
      enumNames: strings,
      oneOf: since(RICHER, titledChoices),
      default: since(RICHER, text),
    }),
  ],
  ["number", numeric],
  ["integer", numeric],
  ["boolean", fieldWith({ default: flag })],
]);
const multipleChoice = fieldWith({ items: required(choices), minItems: number, maxItems: number, default: strings });
const otherField = object({ type: required(oneOf("string", "number", "integer", "boolean")) });

const field: Shape = (value, walk) => {
  const type = textAt(value, "type");
  if (type !== "array") return (PRIMITIVES.get(type) ?? otherField)(value, walk);
  if (walk.revision >= RICHER) return multipleChoice(value, walk);
  walk.fault(`is a list, which a form of revision ${walk.revision} cannot have`);
};

const flatSchema = object({ type: required(oneOf("object")), properties: required(mapOf(field)), required: strings });

const noSecretFields = ifObject((params, walk) => {
  for (const [name, schema] of fieldsOf(params)) {
    const isFreeText = textAt(schema, "type") === "string" && !["enum", "oneOf"].some((key) => objectAt(schema)?.[key]);
    if (isFreeText && kindOfName(name) === "certain") {
      walk.fault("seems to ask for a credential", [...walk.steps, "requestedSchema", "properties", name]);
    }
  }
});

// A URL that is only mentioned, as in "Deploy to https://…?", is not meant to be clicked.
const LINK = /\]\(https?:|<a\s[^<>]{0,200}href=|\b(?:click|visit|go to)\b[^\n]{0,40}https?:\/\//i;

const noLinks = ifObject((params, walk) => {
  const texts = [params.message, ...fieldsOf(params).map(([, schema]) => textAt(schema, "description"))];
  if (texts.some((each) => typeof each === "string" && LINK.test(each))) walk.fault("is a form with a link to click");
});

function fieldsOf(params: JsonObject): ReturnType<typeof entriesOf> {
  return entriesOf(objectAt(params, "requestedSchema", "properties") ?? {});
}

const form = all(
  object({
    mode: since(RICHER, oneOf("form", "url")),
    message: required(text),
    requestedSchema: required(all(anyObject, ifObject(under("elicitation/flat-schema", flatSchema)))),
  }),
  under("elicitation/no-secrets", noSecretFields),
  under("elicitation/urls", noLinks),
);

/** The complaint does not quote the URL, which may hold a credential. */
function ifUrl(faultOf: (url: URL) => string | false): Shape {
  return (value, walk) => {
    const fault = typeof value === "string" && URL.canParse(value) && faultOf(new URL(value));
    if (fault) walk.fault(fault);
  };
}

const url = all(
  formatted((value) => (URL.canParse(value) ? undefined : "is not a URL")),
  under(
    "elicitation/url-credentials",
    ifUrl(({ password }) => password !== "" && "has a password in it"),
  ),
  under(
    "elicitation/no-secrets",
    ifUrl(({ searchParams }) => {
      const hasSecret = [...searchParams.keys()].some((name) => kindOfName(name) === "certain");
      return hasSecret && "has a parameter that seems to be a credential";
    }),
  ),
  under(
    "elicitation/urls",
    ifUrl(({ protocol, hostname }) => protocol === "http:" && !isLoopbackName(hostname) && "does not use HTTPS"),
  ),
);

const elicitationId: Field = { ...required(text), until: RICHER };
const visit = object({ mode: required(oneOf("url")), message: required(text), url: required(url), elicitationId });

/** The params of `elicitation/create`. */
export const elicitation: Shape = (params, walk) =>
  (textAt(params, "mode") === "url" && walk.revision >= RICHER ? visit : form)(params, walk);

/** The error with which a server of 2025-11-25 sends the user to a URL. */
export const visitsRequired = object({ data: required(object({ elicitations: required(listOf(visit)) })) });

export const elicitationComplete = object({ elicitationId });
