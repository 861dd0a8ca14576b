import { stringifyJson } from "../../json/codec.js";
import { entriesOf, isObject, type Json, type JsonObject, objectAt, setOwn } from "../../json/value.js";
import { LISTS, type ListName } from "../../protocol/methods.js";

export const CONTRACT_VERSION = 1;

/**
 * What a server promises its clients. An absent part is unknown, and must not be compared. A part that the server
 * does not have is `null` or an empty list.
 */
export interface Contract {
  contractVersion: typeof CONTRACT_VERSION;
  /**
   * Set if it was read from a file that is no snapshot. A `breakbench` baseline knows only the BASELINE_TOOL_FIELDS of
   * each tool, and was masked by that program's rules, which also mangle harmless words such as `task_management`.
   */
  origin?: "inspect" | "breakbench";
  serverName?: string | null;
  /** The revision in which the rest was read. A server may declare other capabilities in another. */
  protocolVersion?: string;
  /** Every revision that the server speaks, newest first. */
  revisions?: string[];
  capabilities?: JsonObject;
  instructions?: string | null;
  /** Entries are as on the wire. Each has its identifying key (`LISTS[list].key`), which a faulty server may repeat. */
  tools: JsonObject[];
  prompts?: JsonObject[];
  resources?: JsonObject[];
  resourceTemplates?: JsonObject[];
}

// What a reviewer wants to see first in an entry. All other keys follow by name.
const LEADING_KEYS = ["name", "uri", "uriTemplate", "title", "description"];

/** The one form in which a contract is kept: entries and keys in order, and nothing that changes by itself. */
export function normalizeContract(contract: Contract): Contract {
  const { origin, serverName, protocolVersion, revisions, capabilities, instructions } = contract;
  const { tools, prompts, resources, resourceTemplates } = contract;
  return {
    contractVersion: CONTRACT_VERSION,
    origin,
    serverName,
    protocolVersion,
    revisions: revisions && [...new Set(revisions)].sort().reverse(),
    capabilities: capabilities && sortObject(capabilities),
    instructions,
    tools: sortEntries("tools", tools),
    prompts: prompts && sortEntries("prompts", prompts),
    resources: resources && sortEntries("resources", resources.map(withoutContentFacts)),
    resourceTemplates:
      resourceTemplates && sortEntries("resourceTemplates", resourceTemplates.map(withoutContentFacts)),
  };
}

/** A resource's size and date describe today's content, and promise nothing. */
function withoutContentFacts(resource: JsonObject): JsonObject {
  const annotations = objectAt(resource, "annotations");
  if (annotations?.lastModified === undefined) return { ...resource, size: undefined };
  const rest = { ...annotations, lastModified: undefined };
  return { ...resource, size: undefined, annotations: entriesOf(rest).length > 0 ? rest : undefined };
}

function sortEntries(list: ListName, entries: JsonObject[]): JsonObject[] {
  const { key } = LISTS[list];
  return entries
    .map((entry) => sortObject(entry, LEADING_KEYS))
    .sort((a, b) => compare(String(a[key]), String(b[key])) || compare(stringifyJson(a), stringifyJson(b)));
}

function sortObject(object: JsonObject, leading: readonly string[] = []): JsonObject {
  const sorted: JsonObject = {};
  for (const key of [...leading, ...Object.keys(object).sort()]) {
    const value = object[key];
    if (value !== undefined && !Object.hasOwn(sorted, key)) setOwn(sorted, key, sortKeys(value));
  }
  return sorted;
}

/** Arrays keep their order, which may mean something: the members of a tuple, the arguments of a prompt. */
function sortKeys(value: Json): Json {
  if (Array.isArray(value)) return value.map(sortKeys);
  return isObject(value) ? sortObject(value) : value;
}

/** By code unit, since the order of `localeCompare` depends on the machine. */
function compare(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
