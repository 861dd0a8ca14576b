import { useMemo } from "react";
import { stringifyJson } from "../../../../../src/base/json/codec.js";
import { entriesOf, type Json, type JsonObject, objectAt, textAt } from "../../../../../src/base/json/value.js";
import { useStore } from "../../../state/store.js";
import { stored } from "../../../state/stored.js";
import { holdsSecret, looksSecret } from "./secrets.js";

export interface Parameter {
  name: string;
  value: Json;
  /** The address of the server that it came from. MCP Explorer kept none. */
  source?: string;
}

const MOST_PARAMETERS = 200;
const LONGEST_VALUE = 4000;

/** The key and the shape are MCP Explorer's, so the sources are kept apart. */
const values = stored("mcp-explorer:param-store", (value) => objectAt(value) ?? {});
const sources = stored("mcpwb:param-sources", (value) => ({ version: 1, byName: objectAt(value, "byName") ?? {} }));

/** The newest first. */
export function useParameters(): Parameter[] {
  const [byName, { byName: sourceByName }] = [useStore(values), useStore(sources)];
  return useMemo(() => listOf(byName, sourceByName).reverse(), [byName, sourceByName]);
}

export function remember(offered: JsonObject, source: string): void {
  const fresh = entriesOf(offered).filter(([name, value]) => isFit(name, value));
  if (fresh.length === 0) return;
  const older = current().filter(({ name }) => !fresh.some(([other]) => other === name));
  save([...older, ...fresh.map(([name, value]) => ({ name, value, source }))].slice(-MOST_PARAMETERS));
}

/** With no name, all of them. */
export function forget(name?: string): void {
  save(name === undefined ? [] : current().filter((parameter) => parameter.name !== name));
}

function current(): Parameter[] {
  return listOf(values.get(), sources.get().byName);
}

/** MCP Explorer kept passwords too. They are never offered, and go at the next write. */
function listOf(byName: JsonObject, sourceByName: JsonObject): Parameter[] {
  return entriesOf(byName)
    .filter(([name, value]) => !holdsSecret({ [name]: value }, looksSecret))
    .map(([name, value]) => ({ name, value, source: textAt(sourceByName, name) }));
}

function isFit(name: string, value: Json): boolean {
  return name.length + stringifyJson(value).length <= LONGEST_VALUE && !holdsSecret({ [name]: value }, looksSecret);
}

function save(parameters: Parameter[]): void {
  sources.set({ version: 1, byName: Object.fromEntries(parameters.map(({ name, source }) => [name, source])) });
  values.set(Object.fromEntries(parameters.map(({ name, value }) => [name, value])));
}
