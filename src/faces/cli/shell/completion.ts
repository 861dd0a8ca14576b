import { toText } from "../../../base/json/codec.js";
import { jsonInside } from "../../../base/json/leaves.js";
import { isObject, type Json, type JsonObject, listAt, textAt } from "../../../base/json/value.js";
import { promptSchema } from "../../../base/schema/arguments/prompt.js";
import { variablesOf } from "../../../base/schema/arguments/uri-template.js";
import { alternativesOf, choicesOf, propertiesOf, typesOf } from "../../../base/schema/model/resolve.js";
import { joinWords, splitWords } from "../../../base/text/command-words.js";
import type { Connection } from "../../../services/client/connection.js";
import { printableLine } from "../../../services/reporters/common/printable.js";
import { declares, LISTS, type ListName } from "../../../wire/protocol/methods.js";
import type { Completions } from "./input.js";
import type { Variables } from "./variables.js";

const LISTS_OF = new Map<string, ListName[]>([
  ["call", ["tools"]],
  ["tools", ["tools"]],
  ["prompt", ["prompts"]],
  ["read", ["resources", "resourceTemplates"]],
]);
const SUGGESTION_MS = 2000;

/** What the last word of a line may become: a command, a name, a parameter, one of its values, or a variable. */
export async function complete(
  line: string,
  commands: string[],
  connection: Connection,
  variables: Variables,
): Promise<Completions> {
  const typed = /\S*$/.exec(line)?.[0] ?? "";
  const reference = /\$[\w.[\]]*$/.exec(typed)?.[0];
  const before = splitWords(line.slice(0, line.length - typed.length)) ?? [];
  const candidates = reference
    ? references(reference, variables)
    : before.length === 0
      ? commands.map((command) => `${command} `)
      : await afterCommand(before, typed, connection);
  const start = reference ?? typed;
  // A server's text must not reach the terminal as control characters.
  const fits = (word: string): boolean => word.startsWith(start) && printableLine(word, 1000).trim() === word.trim();
  return [[...new Set(candidates)].filter(fits), start];
}

function references(typed: string, variables: Variables): string[] {
  const parent = /^(.+)\.\w*$/.exec(typed)?.[1];
  if (!parent) return variables.names.map((name) => `$${name}`);
  const objects = variables.find(parent).map(({ value }) => jsonInside(value) ?? value);
  return Object.keys(objects.find(isObject) ?? {}).map((key) => `${parent}.${key}`);
}

async function afterCommand(
  [command = "", name, ...given]: string[],
  typed: string,
  connection: Connection,
): Promise<string[]> {
  const entries = new Map<string, JsonObject>();
  for (const list of LISTS_OF.get(command) ?? [])
    for (const item of (await connection.list(list)).items) entries.set(String(item[LISTS[list].key]), item);
  if (name === undefined) return [...entries.keys()].map((each) => `${joinWords([each])} `);
  const entry = entries.get(name) ?? [...entries.values()].find((item) => item.name === name);
  if (!entry || command === "tools") return [];
  const root = schemaOf(command, entry);
  const properties = new Map(alternativesOf(root, root).flatMap((form) => [...propertiesOf(form)]));
  const [key = "", value] = typed.split(/=(.*)/s);
  if (value === undefined)
    return [...properties.keys()]
      .map((each) => `${each}=`)
      .filter((each) => !given.some((word) => word.startsWith(each)));
  const values =
    command === "call"
      ? alternativesOf(properties.get(key) ?? false, root).flatMap(valuesOf)
      : await suggested(entry, { name: key, value }, connection);
  return values.map((each) => `${key}=${joinWords([toText(each)])} `);
}

function schemaOf(command: string, entry: JsonObject): Json {
  if (command !== "read") return command === "call" ? (entry.inputSchema ?? true) : promptSchema(entry);
  const names = variablesOf(textAt(entry, "uriTemplate") ?? "").map(({ name }) => [name, {}]);
  return { type: "object", properties: Object.fromEntries(names) };
}

function valuesOf(form: JsonObject): Json[] {
  return choicesOf(form) ?? (typesOf(form).includes("boolean") ? [true, false] : []);
}

/** What the server itself suggests for an argument of a prompt or a template. */
async function suggested(
  entry: JsonObject,
  argument: { name: string; value: string },
  connection: Connection,
): Promise<Json[]> {
  if (!declares(connection.info.serverCapabilities, "completions")) return [];
  const { uriTemplate: uri, name } = entry;
  const ref = uri === undefined ? { type: "ref/prompt", name } : { type: "ref/resource", uri };
  return listAt(await connection.complete(ref, argument, { timeoutMs: SUGGESTION_MS }), "completion", "values");
}
