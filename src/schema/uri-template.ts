import { parseTemplate } from "url-template";
import { stringifyJson } from "../json/codec.js";
import { entriesOf, isObject, type Json, type JsonObject } from "../json/value.js";
import { usageProblem } from "../report/problem.js";

const EXPRESSION = /\{([^{}]*)\}/g;
const VARIABLE = /^((?:\w|%[\da-f]{2})+(?:\.(?:\w|%[\da-f]{2})+)*)(?:\*|:[1-9]\d{0,3})?$/i;

export interface TemplateVariable {
  name: string;
  /** Query variables and the like drop out when they have no value. Any other would leave a hole. */
  isOptional: boolean;
}

/** Why this is not an RFC 6570 template, if it is not. */
export function templateFault(template: string): string | undefined {
  if (/[{}]/.test(template.replace(EXPRESSION, ""))) return "its braces do not pair up";
  for (const [whole, body = ""] of template.matchAll(EXPRESSION)) {
    if (!specsOf(body).every((spec) => VARIABLE.test(spec))) return `${whole} is not a valid expression`;
  }
  return undefined;
}

export function variablesOf(template: string): TemplateVariable[] {
  return [...template.matchAll(EXPRESSION)].flatMap(([, body = ""]) =>
    specsOf(body).map((spec) => ({ name: VARIABLE.exec(spec)?.[1] ?? spec, isOptional: /^[#./;?&]/.test(body) })),
  );
}

/** The variables as a schema. One that is exploded, as in `{/path*}`, may also be a list. */
export function templateSchema(template: string): JsonObject {
  const variables = variablesOf(template);
  const specs = [...template.matchAll(EXPRESSION)].flatMap(([, body = ""]) => specsOf(body));
  const schemaOf = (name: string): JsonObject =>
    specs.includes(`${name}*`) ? { type: ["string", "array"], items: { type: "string" } } : { type: "string" };
  return {
    type: "object",
    properties: Object.fromEntries(variables.map(({ name }) => [name, schemaOf(name)])),
    required: [...new Set(variables.filter(({ isOptional }) => !isOptional).map(({ name }) => name))],
    additionalProperties: false,
  };
}

/** What a JSON value stands for as a variable: one text, or one for each item. */
export function variableTexts(value: Json): string[] {
  return (Array.isArray(value) ? value : [value]).map((item) =>
    typeof item === "string" ? item : stringifyJson(item),
  );
}

export function expandTemplate(template: string, values: Record<string, string | string[]>): string {
  // With no prototype, a variable named `constructor` has no value unless it was given one.
  return parseTemplate(template).expand(Object.assign(Object.create(null), values));
}

/** `expandTemplate` for what a form holds. It throws a Problem if there is no such URI. */
export function expandWith(template: string, variables: Json): string {
  const fault = templateFault(template);
  if (fault) throw usageProblem(`${template} is not a valid URI template: ${fault}.`);
  if (!isObject(variables)) throw usageProblem("A template's variables must be a JSON object.");
  const values = entriesOf(variables)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => [name, Array.isArray(value) ? variableTexts(value) : variableTexts(value)[0]]);
  try {
    return expandTemplate(template, Object.fromEntries(values));
  } catch (error) {
    if (!(error instanceof URIError)) throw error;
    throw usageProblem("A variable holds half a character, which no URI can.");
  }
}

/** Whether the template could have made this URI, judged by its fixed parts. */
export function couldExpandTo(template: string, uri: string): boolean {
  const [first = "", ...rest] = template.split(/\{[^{}]*\}/);
  const last = rest.pop();
  if (last === undefined) return uri === first;
  let position = first.length;
  for (const part of rest) {
    const found = uri.indexOf(part, position);
    if (found === -1) return false;
    position = found + part.length;
  }
  return uri.startsWith(first) && uri.endsWith(last) && position <= uri.length - last.length;
}

function specsOf(body: string): string[] {
  return body.replace(/^[+#./;?&]/, "").split(",");
}
