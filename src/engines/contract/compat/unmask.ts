// An mcp-breakbench baseline holds less than a snapshot, and its masks hide harmless words: `task_management` is saved
// as `ta[REDACTED]`. Masking the other side alike would make different names equal, so the words are put back instead.

import { jsonEqual } from "../../../base/json/equal.js";
import {
  isObject,
  type Json,
  type JsonObject,
  listAt,
  mapChildren,
  objectAt,
  valueAt,
} from "../../../base/json/value.js";
import { MASK } from "../../../base/secrets/redact.js";
import { pairMasked } from "../../../base/secrets/stored-masks.js";
import type { Contract } from "../contract.js";
import { asListed, asTool } from "./baseline.js";

export const PREFIXED_KEY = /(?:sk|api)[_-][\w-]{8,}/gi;
const MASKED_PHRASE = /bearer\s+\S+|-----BEGIN [^-\n]{1,64}-----[^-]{0,65536}-----END [^-\n]{1,64}-----/gi;

/** The contract as far as it can be compared with `other`, if either is such a baseline. */
export function comparableAsBaseline(contract: Contract, other: Contract): Contract | undefined {
  if (contract.origin !== "breakbench" && other.origin !== "breakbench") return undefined;
  const tools = contract.tools.map(asRecorded);
  return {
    ...contract,
    tools: contract.origin === "breakbench" ? unmaskTools(tools, other.tools.map(asRecorded)) : tools,
  };
}

function asRecorded(tool: JsonObject): JsonObject {
  const { annotations, ...rest } = asListed(asTool(tool));
  return isObject(annotations) && Object.keys(annotations).length > 0 ? { ...rest, annotations } : rest;
}

function unmaskTools(tools: JsonObject[], others: JsonObject[]): JsonObject[] {
  const names = new Set(tools.map(({ name }) => name));
  const byName = new Map(others.map((other) => [other.name, other]));
  const isMasked = ({ name }: JsonObject): boolean => String(name).includes(MASK);
  const free = others.filter((other) => !names.has(other.name) || isMasked(other));
  const twins = pairMasked(tools.filter(isMasked), free, [
    (tool, other) => jsonEqual(unmask(tool, other), other),
    (tool, other) => couldBe(tool.name, other.name) && couldBe(tool.description, other.description),
    (tool, other) => String(other.name).replace(PREFIXED_KEY, MASK) === tool.name,
  ]);
  return tools.map((tool) => unmask(tool, twins.get(tool) ?? byName.get(tool.name)) as JsonObject);
}

function unmask(value: Json, other: Json | undefined): Json {
  if (typeof value === "string") {
    // Under a secret-looking key, the mask also stands for a number or a boolean.
    const isScalar = other !== undefined && !isObject(other) && !Array.isArray(other);
    return isScalar && (typeof other === "string" ? couldBe(value, other) : value === MASK) ? other : value;
  }
  if (Array.isArray(value)) return unmaskList(value, listAt(other));
  // The keys of `properties` were never masked, and say best what `required` meant.
  const declared = Object.keys(objectAt(value, "properties") ?? {});
  return mapChildren(value, (child, key) => {
    if (key !== "required" || !Array.isArray(child)) return unmask(child, valueAt(other, key));
    const likely = declared.filter((name) => name.search(PREFIXED_KEY) >= 0);
    const stillRequired = listAt(other, key).filter((name) => declared.includes(String(name)));
    return unmaskList(child, [
      ...new Set([...stillRequired.filter((name) => likely.includes(String(name))), ...likely, ...stillRequired]),
    ]);
  });
}

/** Order may have changed, so a masked text takes the first candidate that fits and is not in the list yet. */
function unmaskList(items: Json[], candidates: Json[]): Json[] {
  const free = candidates.filter((candidate) => !items.includes(candidate));
  return items.map((item, index) => {
    if (typeof item !== "string") return unmask(item, candidates[index]);
    const found = item.includes(MASK) ? free.findIndex((candidate) => couldBe(item, candidate)) : -1;
    return found < 0 ? item : (free.splice(found, 1)[0] ?? item);
  });
}

/** Whether masking parts of `text` could give `masked`. */
function couldBe(masked: Json | undefined, text: Json | undefined): boolean {
  if (typeof masked !== "string" || typeof text !== "string") return false;
  const [first = "", ...rest] = masked.split(MASK);
  const last = rest.pop();
  if (last === undefined) return masked === text;
  // A mask stands for one word, or it would hide any sentence that a new description adds there.
  if (![text, text.replace(MASKED_PHRASE, MASK)].some((form) => spacesIn(form) === spacesIn(masked))) return false;
  let end = text.startsWith(first) ? first.length : Infinity;
  for (const part of rest) {
    const start = text.indexOf(part, end + 1);
    end = start < 0 ? Infinity : start + part.length;
  }
  return text.endsWith(last) && end < text.length - last.length;
}

function spacesIn(text: string): number {
  return text.match(/\s/g)?.length ?? 0;
}
