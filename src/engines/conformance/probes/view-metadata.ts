// Faults in the `_meta` of a tool and of its view. Each is the end of a sentence that starts with the view or the tool.
import { createHash } from "node:crypto";
import { entriesOf, isObject, type Json, type JsonObject, objectAt, valueAt } from "../../../base/json/value.js";
import { AUDIENCES, CSP_LISTS, isCspSource, PERMISSIONS } from "../../../wire/protocol/apps.js";
import type { ReadView } from "../traffic/views.js";

/** Quotes a value of the server's. */
export type Show = (value: Json | undefined) => string;

const isAmong = (names: readonly Json[], name: Json): boolean => names.includes(name);
const isSnakeCase = (key: string): boolean => /^(?:connect|resource|frame|base_uri)_domains$/.test(key);

export function visibilityFault(tool: JsonObject, show: Show): string | false {
  const value = valueAt(tool, "_meta", "ui", "visibility");
  if (value === undefined) return false;
  if (!Array.isArray(value)) return `has the visibility ${show(value)}, which is not a list`;
  if (value.length === 0) return "has an empty visibility, so nothing may call it";
  return !value.every((each) => isAmong(AUDIENCES, each)) && `has the visibility ${show(value)}`;
}

export function shapeFaults({ uri, content }: ReadView, show: Show): string[] {
  const ui = valueAt(content, "_meta", "ui");
  const { csp, permissions, domain, prefersBorder } = objectAt(ui) ?? {};
  const wrong = (name: string, value: Json | undefined, isRight: boolean, expected: string): string[] =>
    value === undefined || isRight ? [] : [`has ${show(value)} as ${name}, where hosts expect ${expected}`];
  return [
    ...wrong("the uri of its content", content?.uri, content?.uri === uri, "the one that they asked for"),
    ...wrong("_meta.ui", ui, isObject(ui), "an object"),
    ...wrong("csp", csp, isObject(csp), "an object"),
    ...entriesOf(objectAt(csp) ?? {}).flatMap(([key, list]) => {
      if (!isAmong(CSP_LISTS, key)) return wrong("a key of csp", key, isSnakeCase(key), CSP_LISTS.join(", "));
      if (!Array.isArray(list)) return wrong(`csp.${key}`, list, false, "a list");
      return list.flatMap((source) => wrong(`an entry of csp.${key}`, source, isCspSource(source), "an origin"));
    }),
    ...wrong("permissions", permissions, isObject(permissions), "an object"),
    ...entriesOf(objectAt(permissions) ?? {}).flatMap(([key, value]) =>
      isAmong(PERMISSIONS, key)
        ? wrong(`permissions.${key}`, value, isObject(value), "{}")
        : wrong("a key of permissions", key, false, PERMISSIONS.join(", ")),
    ),
    ...wrong("domain", domain, typeof domain === "string", "text"),
    ...wrong("prefersBorder", prefersBorder, typeof prefersBorder === "boolean", "true or false"),
  ];
}

/** A copy in another place does no harm, so only a CSP that hosts will not find is a fault. */
export function misplacedCsp({ content, definition, answer }: ReadView, listing?: JsonObject): string | false {
  const keys = Object.keys(objectAt(content, "_meta", "ui", "csp") ?? {});
  if (keys.some((key) => isAmong(CSP_LISTS, key))) return false;
  const snake = keys.find(isSnakeCase);
  if (snake) return `spells a key of its csp ${snake}, in snake case`;
  const places: [where: string, owner: JsonObject | undefined][] = [
    ["its content", content],
    ["the result of resources/read, outside contents", answer.result],
    ["its entry in resources/list", listing],
    ["the tool", definition],
  ];
  for (const [where, owner] of places) {
    const path = [["ui", "csp"], ["csp"], ["ui/csp"], ["openai/widgetCSP"]].find((steps) =>
      entriesOf(objectAt(owner, "_meta", ...steps) ?? {}).some(([, list]) => Array.isArray(list) && list.length > 0),
    );
    const isRightPlace = owner === content && path?.length === 2;
    if (path && !isRightPlace) return `has its CSP only in _meta.${path.join(".")} of ${where}`;
  }
  return false;
}

/** No value suits every host. One in Claude's form is a note, unless it is not the one for the server's public URL. */
export function domainFault(domain: string, url: string | undefined, show: Show): { text: string; level?: "note" } {
  const has = `has the domain ${show(domain)}`;
  if (/^https:\/\/[^/]+\/?$/.test(domain)) return { text: `${has}, which suits ChatGPT, but Claude refuses it` };
  if (!/^[\da-f]{32}\.claudemcpcontent\.com$/.test(domain))
    return { text: `${has}, which has the form of neither Claude nor ChatGPT` };
  // Claude reaches a server only over HTTPS, so any other URL is not the one that it hashes.
  const hash = url?.startsWith("https:") && createHash("sha256").update(url).digest("hex").slice(0, 32);
  if (hash && !domain.startsWith(hash))
    return { text: `${has}, but for this URL Claude expects ${hash} before the dot` };
  return { text: `${has}, which is in Claude's form, but not in ChatGPT's`, level: "note" };
}
