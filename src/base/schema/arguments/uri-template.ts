import { toText } from "../../json/codec.js";
import { entriesOf, isObject, type Json, type JsonObject, valueAt } from "../../json/value.js";
import { usageProblem } from "../../report/problem.js";

const EXPRESSION = /\{([^{}]*)\}/g;
const VARIABLE = /^((?:\w|%[\da-f]{2})+(?:\.(?:\w|%[\da-f]{2})+)*)(?:\*|:[1-9]\d{0,3})?$/i;

// A character that is already encoded counts as one, however many bytes it has.
const ENCODED_CHARACTER = /%[c-f][\da-f](?:%[89ab][\da-f])+|%[\da-f]{2}|./gisu;

interface Operator {
  first: string;
  separator: string;
  /** Set if values come with their names: what follows the name of an empty one. */
  ifEmpty?: string;
  keepsReserved?: boolean;
}

/** The table of RFC 6570, appendix A. The libraries for it get empty lists, a stray `%` or prefixes wrong. */
const SIMPLE: Operator = { first: "", separator: "," };
const OPERATORS: Record<string, Operator> = {
  "+": { first: "", separator: ",", keepsReserved: true },
  "#": { first: "#", separator: ",", keepsReserved: true },
  ".": { first: ".", separator: "." },
  "/": { first: "/", separator: "/" },
  ";": { first: ";", separator: ";", ifEmpty: "" },
  "?": { first: "?", separator: "&", ifEmpty: "=" },
  "&": { first: "&", separator: "&", ifEmpty: "=" },
};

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

/** The URI that a template gives for these values. It throws a Problem if there is none. */
export function expandTemplate(template: string, variables: Json): string {
  const fault = templateFault(template);
  if (fault) throw usageProblem(`${template} is not a valid URI template: ${fault}.`);
  if (!isObject(variables)) throw usageProblem("A template's variables must be a JSON object.");
  return template.replace(/\{([^{}]*)\}|[^{}]+/g, (literal, body: string | undefined) => {
    if (body === undefined) return encode(literal, true);
    const operator = OPERATORS[body.charAt(0)] ?? SIMPLE;
    const parts = specsOf(body).flatMap((spec) => expandVariable(spec, variables, operator));
    return parts.length > 0 ? operator.first + parts.join(operator.separator) : "";
  });
}

function expandVariable(spec: string, variables: JsonObject, { ifEmpty, keepsReserved }: Operator): string[] {
  const [name = "", prefix] = spec.replace(/\*$/, "").split(":");
  const value = valueAt(variables, name) ?? null;
  const encoded = (each: Json): string => encode(toText(each), keepsReserved);
  const pair = (key: string, text: string): string => (text === "" ? `${key}${ifEmpty ?? "="}` : `${key}=${text}`);
  const named = (text: string): string => (ifEmpty === undefined ? text : pair(name, text));
  if (value === null) return [];
  if (!Array.isArray(value) && !isObject(value)) {
    const characters = toText(value).match(keepsReserved ? ENCODED_CHARACTER : /./gsu) ?? [];
    return [named(encoded(characters.slice(0, prefix ? Number(prefix) : undefined).join("")))];
  }
  const members = (Array.isArray(value) ? value.map((item) => [item]) : entriesOf(value))
    .filter((member) => !member.includes(null))
    .map((member) => member.map(encoded));
  if (members.length === 0) return [];
  if (prefix) throw usageProblem(`{${spec}} takes the start of a text, so "${name}" cannot be a list or an object.`);
  if (!spec.endsWith("*")) return [named(members.flat().join(","))];
  return members.map(([first = "", second]) => (second === undefined ? named(first) : pair(first, second)));
}

function encode(text: string, keepsReserved = false): string {
  if (/\p{Surrogate}/u.test(text)) throw usageProblem("A variable holds half a character, which no URI can.");
  const unsafe = keepsReserved ? /%(?![\dA-Fa-f]{2})|[^\w.~:/?#[\]@!$&'()*+,;=%-]/gu : /[^\w.~-]/gu;
  const triplet = (byte: number): string => `%${byte.toString(16).toUpperCase().padStart(2, "0")}`;
  return text.replace(unsafe, (character) => Array.from(new TextEncoder().encode(character), triplet).join(""));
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
