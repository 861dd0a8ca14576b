import { parseTemplate } from "url-template";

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

export function expandTemplate(template: string, values: Record<string, string | string[]>): string {
  // With no prototype, a variable named `constructor` has no value unless it was given one.
  return parseTemplate(template).expand(Object.assign(Object.create(null), values));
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
